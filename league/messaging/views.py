"""A member's own page for messages, and the page behind the link at the foot of a letter."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required, login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from league.messaging.contacts import change_contact, link_code, stop_token_owner, unlink_telegram
from league.messaging.outbox import channel_for, contact_of, current_services, language_of
from league.players.admin_base import actor


class ContactForm(forms.Form):
    wanted = forms.BooleanField(label=gettext_lazy("Send me the club's messages"), required=False)
    language = forms.ChoiceField(label=gettext_lazy("Language of messages"), choices=settings.LANGUAGES)


@never_cache
@login_required
def own_messages(request: HttpRequest) -> HttpResponse:
    login = actor(request)
    player = login.player
    if player is None or not player.is_member:
        return redirect("/")
    contact, services = contact_of(player), current_services()
    initial = {"wanted": not contact.stopped, "language": language_of(player)}
    form = ContactForm(request.POST if request.method == "POST" else None, initial=initial)
    if "unlink" in request.POST:
        unlink_telegram(player, by=login)
        return redirect("messaging:own")
    if form.is_valid():
        chosen = form.cleaned_data
        change_contact(player, by=login, language=chosen["language"], stopped=not chosen["wanted"])
        messages.success(request, _("Your choice is saved."))
        return redirect("messaging:own")
    context = {
        "form": form,
        "contact": contact,
        "services": services,
        "channel": channel_for(player, services),
    }
    return render(request, "messaging/own.html", context | {"code": link_code(player)})


@csrf_exempt
@login_not_required
def stop(request: HttpRequest, token: str) -> HttpResponse:
    """A mail program's own button posts here, with no cookie. The page names nobody."""
    player = stop_token_owner(token)
    if player is None:
        raise Http404
    if request.method == "POST":
        change_contact(player, by=None, stopped="resume" not in request.POST)
    return render(request, "messaging/stop.html", {"stopped": contact_of(player).stopped})
