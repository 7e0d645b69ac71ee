"""A request that is sent twice, by a double click or a retry on bad Wi-Fi, acts once.

The API names a request by its idempotency key. A form is named by its answers together with its CSRF token,
which Django masks anew for each page that it renders.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from league.players.models import Receipt

KEPT_FOR = timedelta(hours=48)
FORM = "form"
"""What a form's receipt holds in place of a digest of the request, since its key is one."""


@contextmanager
def receipt_for(user_id: Any, key: str, request: str) -> Iterator[Receipt]:
    """A transaction for the work, and its receipt. Unless that has an `answer`, do the work and set one.

    Without an answer, or after an exception, no receipt is kept and the key is free again.
    """
    old = Receipt.objects.filter(made_at__lt=timezone.now() - KEPT_FOR)
    if old.exists():
        old.delete()
    with transaction.atomic():
        # The row comes before the work: a twin request waits here, on the unique index, for the outcome.
        receipt, is_new = Receipt.objects.get_or_create(
            user_id=user_id, key=key, defaults={"request": request}
        )
        yield receipt
        if is_new and receipt.answer:
            receipt.save(update_fields=["answer"])
        elif is_new:
            receipt.delete()


def shown_once(response: HttpResponse, *, then: str) -> HttpResponse:
    """Mark the answer of a form that has acted without leading on. A repeat of it is led to `then`."""
    vars(response)["led_to"] = then
    return response


def act_once(request: HttpRequest, act: Callable[[], HttpResponse], *, atomic: bool = True) -> HttpResponse:
    """A form has acted if it led on to another page. A repeat of it is led to the same page."""
    if request.method != "POST":
        return act()
    # An upload only ever leads to a preview.
    if len(request.POST.get("csrfmiddlewaretoken", "")) != CSRF_TOKEN_LENGTH or request.FILES:
        with transaction.atomic() if atomic else nullcontext():
            return act()
    # Keyed with the site's secret, since the answers may hold a password.
    sending = json.dumps([request.get_full_path(), list(request.POST.lists())])
    key = salted_hmac("trikon.double_submit", sending, algorithm="sha256").hexdigest()
    response = None
    if not atomic and not Receipt.objects.filter(user=request.user.pk, key=key).exists():
        response = act()
    with receipt_for(request.user.pk, key, FORM) as receipt:
        if not receipt.answer:
            response = response or act()
            is_redirect = isinstance(response, HttpResponseRedirect)
            if led_to := response["Location"] if is_redirect else getattr(response, "led_to", ""):
                receipt.answer = json.dumps(led_to)
            return response
    if response is not None:
        # The first ended meanwhile, and this one found its work done. Whatever it said of that is dropped.
        list(messages.get_messages(request))
    messages.info(request, _("That form had already been sent, so it was not taken a second time."))
    return HttpResponseRedirect(json.loads(receipt.answer))
