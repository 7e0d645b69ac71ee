"""A staff form that is sent twice, by a double click or a retry on bad Wi-Fi, acts once.

Django masks the CSRF token anew for each page that it draws, so the token with the answers names one sending.
Sendings are noted among the sessions, which every web process shares and which expire.
"""

import json
import time
from collections.abc import Callable
from datetime import timedelta

from django.contrib import messages
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

KEPT_FOR = timedelta(days=1)
WAIT_SECONDS, LOOK_EVERY = 20, 0.1


def shown_once(response: HttpResponse, *, then: str) -> HttpResponse:
    """Mark the answer of a form that has acted without leading on. A repeat of it is led to `then`."""
    vars(response)["led_to"] = then
    return response


def act_once(request: HttpRequest, act: Callable[[], HttpResponse]) -> HttpResponse:
    """A form has acted if it led on to another page. A repeat of it is led to the same page."""
    # An upload only ever leads to a preview.
    if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH or request.FILES:
        return act()
    sending = json.dumps([request.user.pk, request.get_full_path(), list(request.POST.lists())])
    key = salted_hmac("trikon.sent_forms", sending, algorithm="sha256").hexdigest()[:40]
    if led_to := _claim(key):
        messages.info(request, _("That form had already been sent, so it was not taken a second time."))
        return HttpResponseRedirect(led_to)
    note, response = Session.objects.filter(pk=key), None
    try:
        response = act()
        return response
    finally:
        led_to = (
            response.url if isinstance(response, HttpResponseRedirect) else getattr(response, "led_to", "")
        )
        if led_to:
            note.update(session_data=SessionStore().encode({"led_to": led_to}))
        else:
            note.delete()


def _claim(key: str) -> str:
    """Empty if this sending is the first. Otherwise waits for the first, and gives where that led."""
    blank = {"session_data": SessionStore().encode({}), "expire_date": timezone.now() + KEPT_FOR}
    for _look in range(int(WAIT_SECONDS / LOOK_EVERY)):
        note, is_first = Session.objects.get_or_create(pk=key, defaults=blank)
        if is_first:
            return ""
        if led_to := note.get_decoded().get("led_to"):
            return str(led_to)
        time.sleep(LOOK_EVERY)
    return reverse("admin:index")
