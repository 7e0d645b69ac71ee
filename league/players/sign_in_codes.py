"""Signing in by typing digits: the code on a printed card, or a short one from the desk.

A room shares one address, so wrong guesses are never counted by address. A code's first digits say whose
it is, and a guess counts against that code alone, and against the device that made it.
Guesses from outside are also counted by address, and never lock a card in the room.
"""

import hashlib
import secrets
import textwrap
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.live.site_url import outside_visit
from league.players.club import lock_club
from league.players.models import DeskCode, Player, WrongCode
from league.players.ratelimit import ratelimit
from league.players.restored_secrets import CARD_SECRET_DIGITS, card_digits, card_with_digits
from league.players.roles import Actor, Role, require_role
from league.players.sign_in import login_for, sign_in
from league.refusals import Refused

DESK_DIGITS, DESK_PREFIX_DIGITS = 8, 3
DESK_CODE_LIFE = timedelta(minutes=5)
MAX_DESK_CODE_TRIES = 5
MAX_LIVE_DESK_CODES = 200
MAX_WRONG_CODES, THROTTLE_WINDOW = 10, timedelta(minutes=10)
MAX_CODE_LENGTH = 24


def group_digits(digits: str) -> str:
    return " ".join(textwrap.wrap(digits, 4))


def card_code(player: Player) -> str:
    return f"{player.pk:04}{card_digits(player.link_token)}"


def live_desk_codes() -> QuerySet[DeskCode]:
    return DeskCode.objects.filter(
        used_at=None, expires_at__gt=timezone.now(), wrong_tries__lt=MAX_DESK_CODE_TRIES
    )


@transaction.atomic
def issue_desk_code(player: Player, *, by: Actor) -> DeskCode:
    """Any earlier code of the player's stops working."""
    require_role(by, Role.ORGANISER)
    lock_club()
    if player.retired or player.is_practice_only:
        raise Refused(
            _("%(player)s is not an active member of the club.") % {"player": player}, "not_a_member"
        )
    player.desk_codes.filter(used_at=None).delete()
    taken = {code.digits[:DESK_PREFIX_DIGITS] for code in live_desk_codes()}
    if len(taken) >= MAX_LIVE_DESK_CODES:
        raise Refused(_("Too many codes are waiting to be used. Try again in five minutes."), "too_many")
    digits = ""
    while not digits or digits[:DESK_PREFIX_DIGITS] in taken:
        digits = f"{secrets.randbelow(10**DESK_DIGITS):0{DESK_DIGITS}}"
    record(by, gettext_noop("Gave a code for another device"), player)
    return player.desk_codes.create(digits=digits, issued_by=by, expires_at=timezone.now() + DESK_CODE_LIFE)


def sign_in_by_code(request: HttpRequest, typed: str) -> Player:
    digits = "".join(sign for sign in typed[: 4 * MAX_CODE_LENGTH] if sign in "0123456789")
    if len(digits) != DESK_DIGITS and not CARD_SECRET_DIGITS < len(digits) <= MAX_CODE_LENGTH:
        raise Refused(_("A code from the desk has 8 digits, and one on a card has 16."), "bad_code")
    # Every browser that can post the form holds this cookie, with no session to store for it.
    device = "device:" + hashlib.sha256(request.META.get("CSRF_COOKIE", "").encode()).hexdigest()
    cards = "card"
    if outside_visit(request):
        ratelimit(request, "code", most=2 * MAX_WRONG_CODES, seconds=THROTTLE_WINDOW.seconds)
        cards = "card_outside"
    restored = None if len(digits) == DESK_DIGITS else _restored_card(digits, device, cards)
    with transaction.atomic():
        # Take guesses one at a time, or a burst of them would all pass the throttle.
        lock_club()
        WrongCode.objects.filter(at__lte=timezone.now() - THROTTLE_WINDOW).delete()
        # Otherwise setting the computer's clock back would lengthen the wait.
        WrongCode.objects.filter(at__gt=timezone.now()).update(at=timezone.now())
        _throttle(device)
        player = _use_desk_code(digits) if len(digits) == DESK_DIGITS else _read_card(digits, restored, cards)
        if player:
            sign_in(request, player)
            return player
        WrongCode.objects.create(against=device, at=timezone.now())
    raise Refused(_("That code is wrong, or no longer works. Check it, or ask at the desk."), "wrong_code")


def _restored_card(digits: str, device: str, cards: str) -> int | None:
    number = int(digits[:-CARD_SECRET_DIGITS])
    # Skip the slow hash if the device or the card is already throttled.
    recent = WrongCode.objects.filter(at__gt=timezone.now() - THROTTLE_WINDOW)
    if any(
        recent.filter(against=against).count() >= MAX_WRONG_CODES for against in (device, f"{cards}:{number}")
    ):
        return None
    return card_with_digits(number, digits[-CARD_SECRET_DIGITS:])


def _throttle(against: str) -> None:
    if WrongCode.objects.filter(against=against).count() >= MAX_WRONG_CODES:
        message = _("Too many wrong codes. Wait ten minutes, or ask the desk to show your QR code.")
        raise Refused(message, "too_many_tries")


def _lock_member(pk: int) -> Player | None:
    """Lock the player's row, so that a card which is being revoked cannot start a session."""
    return Player.objects.people().filter(retired=False, pk=pk).select_for_update(no_key=True).first()


def _read_card(digits: str, restored: int | None, cards: str) -> Player | None:
    number = int(digits[:-CARD_SECRET_DIGITS])
    _throttle(f"{cards}:{number}")
    player = _lock_member(number)
    if player and (
        constant_time_compare(digits[-CARD_SECRET_DIGITS:], card_digits(player.link_token))
        or (restored and player.restored_cards.filter(pk=restored).exists())
    ):
        return player
    WrongCode.objects.create(against=f"{cards}:{number}", at=timezone.now())
    return None


def _use_desk_code(digits: str) -> Player | None:
    aimed_at = live_desk_codes().filter(digits__startswith=digits[:DESK_PREFIX_DIGITS])
    code = aimed_at.first()
    if code is None or not constant_time_compare(digits, code.digits):
        aimed_at.update(wrong_tries=F("wrong_tries") + 1)
        if code:
            changed(f"player:{code.player_id}")
        return None
    player = _lock_member(code.player_id)
    if player is None or not aimed_at.exists():
        return None
    login = login_for(player)
    code.used_at, code.ended_login = timezone.now(), login.get_session_auth_hash()
    code.save()
    # A session is tied to its login's password, and each unusable password is a new random one.
    login.password = make_password(None)
    login.save(update_fields=["password"])
    record(code.issued_by, gettext_noop("Moved a player to another device"), player)
    changed(f"player:{player.pk}")
    return player
