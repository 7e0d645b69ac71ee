"""The Idempotency-Key header, by which a request acts once however often it is sent."""

import json
from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.utils.encoders import JSONEncoder

from league.players.double_submit import receipt_for
from league.players.models import Receipt, User
from league.players.restored_secrets import digest_of
from league.refusals import Refused
from tournaments.tables.moves import KEY

HEADER = "Idempotency-Key"
REPLAYED = "Idempotency-Replayed"
MAX_KEYS = 1000
"""The most keys stored for one member. A move's own key does not count."""


def read_key(request: Request, *, required: bool) -> str:
    key = request.headers.get(HEADER, "")
    if (key or required) and not KEY.fullmatch(key):
        message = _("Send a new Idempotency-Key header of 1 to 64 Latin letters, digits or signs.")
        raise Refused(message, "bad_idempotency_key")
    return key


def run_once(request: Request, user: User, key: str, work: Callable[[], Any]) -> tuple[Any, bool]:
    """Return the answer, and whether it is an earlier one. A refusal stores nothing, and frees the key."""
    asked = digest_of(json.dumps([request.method, request.path, dict(request.data)], sort_keys=True))
    with receipt_for(user.pk, key, asked) as receipt:
        new = not receipt.answer
        if receipt.request != asked:
            message = _("This Idempotency-Key was used for a different request. Send a new one.")
            raise Refused(message, "idempotency_key_reused")
        if new and not user.is_staff and Receipt.objects.filter(user=user).count() > MAX_KEYS:
            message = _("You have used %(most)s keys in two days. Wait until the oldest are forgotten.")
            raise Refused(message % {"most": MAX_KEYS}, "too_many")
        if new:
            receipt.answer = json.dumps(work(), cls=JSONEncoder)
    return json.loads(receipt.answer), not new
