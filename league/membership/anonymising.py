"""Forgetting who a member was. Their results and chips stay, under a number."""

import json
import re
from collections.abc import Callable
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import F, Model
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league import hooks
from league.audit.trail import record
from league.ledger.models import Check
from league.live.changes import changed
from league.live.jobs import require_no_import
from league.membership.retiring import lock_member, remove_link_login, retire
from league.messaging.contacts import forget_contact
from league.players.club import in_club_language
from league.players.double_submit import FORM
from league.players.matching import CONTACTS, Identity
from league.players.members import DETAILS, change_player
from league.players.models import Club, JoinRequest, Player, Receipt
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused

MEMBER_KEYS = {"id", *DETAILS, "joined", "retired"}
"""An object in an API answer that has a name, and no other keys than these, is a member."""
CODE_WORD = re.compile(r"[a-z_]+")
"""A code, such as that of a game or a status. It is left alone even if a nickname equals it."""


def anonymous_name(player: Player) -> str:
    return in_club_language(gettext_noop("Former member #%(number)s")) % {"number": player.pk}


def why_not_anonymise(player: Player) -> str:
    if player.anonymised:
        return _("This member's personal details are erased already.")
    if staff := player.logins.filter(is_staff=True, is_active=True).first():
        message = _("This member has the staff account “%(name)s”. Switch it off first.")
        return message % {"name": staff.username}
    return hooks.why_in_play(player)


@transaction.atomic
def anonymise(player: Player, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    player = lock_member(player)
    require_no_import()
    if reason := why_not_anonymise(player):
        raise Refused(reason, "cannot_anonymise")
    retire(player, by=by)
    name = anonymous_name(player)
    _erase_copies(player, name)
    _erase_logins(player)
    forget_contact(player)
    change_player(player, name=name, nickname="", email="", phone="", by=by)
    player.former_names.all().delete()
    Player.objects.filter(pk=player.pk).update(anonymised=True, face="")
    record(by, gettext_noop("Anonymised a member"), player)
    changed(*(f"season:{pk}" for pk in player.table_lines.values_list("season_id", flat=True)))


def _erase_logins(player: Player) -> None:
    player.desk_codes.all().delete()
    remove_link_login(player)
    for staff in player.logins.all():
        staff.username, staff.password = f"former-{staff.pk}", make_password(None)
        staff.first_name = staff.last_name = staff.email = ""
        staff.save()


def _erase_copies(player: Player, name: str) -> None:
    # Django's log, which 0.1.0 wrote, holds the title of whatever was edited: any name that they ever had.
    LogEntry.objects.exclude(object_id=None).update(object_repr=F("object_id"))
    drop_uploads()
    known = Identity.of(player)
    theirs = [asked.pk for asked in JoinRequest.objects.all() if known.agrees(Identity.of(asked), CONTACTS)]
    JoinRequest.objects.filter(pk__in=theirs).delete()
    hooks.rename_api_tokens(player, name)
    erase = _name_replacer(player, name)
    fields: list[tuple[type[Model], str]] = [(Check, "problems"), (Club, "about"), *hooks.free_text_fields()]
    for model, field in fields:
        for pk, text in list(model._default_manager.values_list("pk", field)):
            if (erased := erase(text)) != text:
                # The new name may be longer than the old.
                if longest := getattr(model._meta.get_field(field), "max_length", None):
                    erased = erased[:longest]
                model._default_manager.filter(pk=pk).update(**{field: erased})
    # The answer stays, so that a request that is sent again is still not done twice.
    receipts = Receipt.objects.exclude(answer="").exclude(request=FORM)
    for pk, answer in list(receipts.values_list("pk", "answer")):
        if (erased := erase(json.loads(answer))) != json.loads(answer):
            receipts.filter(pk=pk).update(answer=json.dumps(erased))


def _name_replacer(player: Player, name: str) -> Callable[[Any], Any]:
    """A function that puts the new name in place of the member's, in text or in parsed JSON."""
    former = list(player.former_names.all())
    ids = {player.pk, *(record.merged_id for record in former)}
    spellings = {player.label, player.full_label}
    spellings |= {getattr(record, field) for record in (player, *former) for field in DETAILS}
    # Other members' names that contain this one's are matched first, and left as they are.
    others = Player.objects.exclude(pk=player.pk).values_list("label", "full_label", *DETAILS)
    spared = {word for row in others for word in row if any(own and own in word for own in spellings)}
    longest_first = sorted(filter(None, spellings | spared), key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def erase(value: Any) -> Any:
        match value:
            case str() if not CODE_WORD.fullmatch(value):
                return pattern.sub(lambda found: found[0] if found[0] in spared else name, value)
            case list():
                return [erase(item) for item in value]
            case {"id": pk, "name": _name} if value.keys() <= MEMBER_KEYS:
                blank = {field: "" for field in DETAILS if field in value}
                return value | blank | {"name": name} if pk in ids else value
            case dict():
                return {key: erase(item) for key, item in value.items()}
        return value

    return erase


def drop_uploads() -> None:
    """A sheet that waits to be imported may name the member."""
    waiting = [session.pk for session in Session.objects.iterator() if "upload" in session.get_decoded()]
    Session.objects.filter(pk__in=waiting).delete()
