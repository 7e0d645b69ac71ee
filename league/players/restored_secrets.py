"""Secrets of sign-in cards and calendar addresses, and recognising them by hash after a restore."""

import hashlib
import hmac

from django.conf import settings
from django.contrib.auth.hashers import ScryptPasswordHasher
from django.core import signing

from league.players.models import RestoredSecret

Kind = RestoredSecret.Kind
CARD_SECRET_DIGITS = 12
CALENDAR_SALT = "calendar feed"


class DigitsHasher(ScryptPasswordHasher):
    """A fifth of the work that Django gives a password: the digits are random, and every member has them."""

    parallelism = 1


def digest_of(secret: str) -> str:
    """No salt or stretching: what is hashed here is long and random already."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def card_digits(link_token: str) -> str:
    """The secret digits of a card, derived from the link so that revoking one revokes both."""
    secret = int.from_bytes(hashlib.sha256(f"card:{link_token}".encode()).digest())
    return f"{secret % 10**CARD_SECRET_DIGITS:0{CARD_SECRET_DIGITS}}"


def card_with_digits(player_id: int, digits: str) -> int | None:
    """The id of the restored card. It is slow, so hold no lock."""
    cards = (
        RestoredSecret.objects.filter(kind=Kind.CARD, player=player_id)
        .exclude(digits_hash="")
        .order_by("-pk")
    )
    return next((card.pk for card in cards if DigitsHasher().verify(digits, card.digits_hash)), None)


def calendar_key(user_id: int, secret_key: str | None = None) -> str:
    return signing.Signer(key=secret_key, salt=CALENDAR_SALT).sign(str(user_id))


def calendar_key_owner(key: str) -> int | None:
    try:
        return int(signing.Signer(salt=CALENDAR_SALT).unsign(key))
    except signing.BadSignature:
        restored = RestoredSecret.objects.filter(kind=Kind.CALENDAR, digest=digest_of(key))
        return restored.values_list("user", flat=True).first()


def event_id_key(secret_key: str) -> str:
    """It only names the calendar's events, and the secret key cannot be worked out from it."""
    return digest_of(f"eventsigner{secret_key}")


def first_event_id_key() -> str:
    """The key from before any restore, so that calendar apps do not take the events for new ones."""
    restored = RestoredSecret.objects.filter(kind=Kind.EVENT_IDS).order_by("pk").first()
    return restored.digest if restored else event_id_key(str(settings.SECRET_KEY))


def event_id(key: str, name: object) -> str:
    return signing.b64_encode(hmac.digest(bytes.fromhex(key), str(name).encode(), "sha256")).decode()
