from django.contrib import auth
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import include, path
from django.utils import timezone

from league.live import alarms
from league.live.changes import changed
from league.players.models import Club, Player, User


def page(request):
    feeds = [f"sample_{name}" for name in request.GET.getlist("feed") or ["notice"]]
    return render(request, "sample/page.html", {"feeds": feeds})


@transaction.atomic
def announce(request, text):
    Club.objects.update_or_create(pk=1, defaults={"name": text, "time_zone": "Asia/Omsk"})
    changed("notice:1")
    alarms.wake("celery.accumulate", 1, timezone.now())
    return HttpResponse()


def sign_in(request, name):
    player = Player.objects.create(name=name, label=name)
    auth.login(
        request,
        User.objects.create(username=name, player=player),
    )
    return HttpResponse(str(player.pk))


def sign_out(request):
    auth.logout(request)
    return HttpResponse()


urlpatterns = [
    path("page/", page),
    path("elsewhere/", page),
    path("announce/<text>/", announce),
    path("as/<name>/", sign_in),
    path("out/", sign_out),
    path("", include("league.site.urls")),
]
