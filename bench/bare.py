"""The floor: a view that locks a row, updates it and inserts one, behind Django's usual middleware.

`python -m bench.bare PORT` serves it with Trikon's uvicorn, on the database of the same environment. `/stock`
goes through a2wsgi, the usual way to run WSGI there, and `/lane` through the lighter lane of Trikon's moves.
"""

import sys

import django
import uvicorn
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection, models, transaction
from django.http import HttpRequest, JsonResponse
from django.middleware.csrf import get_token
from django.urls import path

from league.site import environment

settings.configure(
    SECRET_KEY="only for a benchmark",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": environment.database(environment.home())},
    INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions", "messages")],
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
)
django.setup()

from league.site.lanes import Lane  # noqa: E402


class Counter(models.Model):  # noqa: DJ008
    version = models.IntegerField(default=0)

    class Meta:
        app_label = "bare"


class Step(models.Model):  # noqa: DJ008
    counter = models.ForeignKey(Counter, models.PROTECT)
    key = models.CharField(max_length=64)

    class Meta:
        app_label = "bare"


def step(request: HttpRequest) -> JsonResponse:
    if request.method == "GET":
        return JsonResponse({"token": get_token(request)})
    with transaction.atomic():
        counter = Counter.objects.select_for_update(no_key=True).get(pk=1)
        counter.version += 1
        counter.save()
        Step.objects.create(counter=counter, key=request.POST["key"])
    return JsonResponse({"version": counter.version})


urlpatterns = [path("stock", step), path("lane", step)]
handler = WSGIHandler()
stock, lane = WSGIMiddleware(handler), Lane(handler, "bare")


async def application(scope, receive, send) -> None:
    if scope["path"] == "/lane":
        await (await lane.start(scope, (await receive())["body"])).send_to(send)
    else:
        await stock(scope, receive, send)


if __name__ == "__main__":
    with connection.schema_editor() as editor:
        editor.create_model(Counter)
        editor.create_model(Step)
    Counter.objects.create(pk=1)
    uvicorn.run(application, port=int(sys.argv[1]), access_log=False, lifespan="off", timeout_keep_alive=65)
