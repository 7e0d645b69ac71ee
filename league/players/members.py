"""Adding and changing members."""

from collections.abc import Mapping, Sequence
from copy import copy
from datetime import date

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.club import lock_club
from league.players.labels import NUMBERS, relabel, set_keys
from league.players.models import FormerName, Player, User
from league.players.roles import Actor, Role, has_role, require_role
from league.refusals import Refused, require_valid
from league.spelling import fold, tidy

DETAILS = ("name", "nickname", "email", "phone")


def clean_player(player: Player) -> Player:
    """Tidy a player's details, or refuse them. Nothing is saved."""
    for field in DETAILS:
        setattr(player, field, tidy(getattr(player, field)))
    require_valid(player, DETAILS)
    set_keys(player)
    return player


def add_player(
    name: str, *, nickname: str = "", email: str = "", phone: str = "", is_bot: bool = False, by: Actor
) -> Player:
    player = Player(name=name, nickname=nickname, email=email, phone=phone, is_bot=is_bot)
    return add_players([player], by=by)[0]


@transaction.atomic
def add_players(players: Sequence[Player], *, by: Actor) -> list[Player]:
    """Save new members, however many, in a few queries."""
    require_role(by, Role.ORGANISER)
    club = lock_club()
    added = Player.objects.bulk_create([clean_player(player) for player in players], batch_size=1000)
    relabel(club, added)
    if len(added) == 1:
        record(by, gettext_noop("Added a player"), added[0])
    elif added:
        record(by, gettext_noop("Added players"), players=[player.pk for player in added])
    return added


def change_player(player: Player, *, by: Actor, **details: str | date | bool) -> Player:
    """Change any of a member's `DETAILS`, `joined` and `retired`."""
    change_players([(player, details)], by=by)
    player.refresh_from_db()
    return player


@transaction.atomic
def change_players(changes: Sequence[tuple[Player, Mapping[str, object]]], *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    club = lock_club()
    stored = Player.objects.in_bulk([player.pk for player, _details in changes])
    changed, fields = [], set()
    for player, details in changes:
        if unknown := details.keys() - {*DETAILS, "joined", "retired"}:
            raise TypeError(f"Not a member's details: {sorted(unknown)}")
        before, after = stored[player.pk], copy(stored[player.pk])
        for field, value in details.items():
            setattr(after, field, value)
        clean_player(after)
        if differing := {field for field in details if getattr(after, field) != getattr(before, field)}:
            if before.anonymised:
                raise Refused(
                    _("This member's personal details were erased. Add them again as a new player."),
                    "anonymised",
                )
            changed.append(after)
            fields |= differing
    if not changed:
        return
    keys = ["name_key", "nickname_key", "search_key", *NUMBERS] if fields & {"name", "nickname"} else []
    for player in changed:
        _leave_old_names(stored[player.pk], player)
    Player.objects.bulk_update(changed, [*fields, *keys], batch_size=200)
    retiring = [player for player in changed if player.retired and not stored[player.pk].retired]
    # Sessions and API tokens are tied to the login's password, so neither comes back with the member.
    User.objects.filter(player__in=retiring, is_staff=False).update(password=make_password(None))
    relabel(club, [*changed, *(stored[player.pk] for player in changed)])
    if len(changed) == 1:
        record(by, gettext_noop("Changed a player"), changed[0], fields=sorted(fields))
    else:
        ids = [player.pk for player in changed]
        record(by, gettext_noop("Changed players"), players=ids, fields=sorted(fields))


def _leave_old_names(before: Player, after: Player) -> None:
    """Record the former name and reset the namesake number. Going back to a name restores its number."""
    if after.nickname_key != before.nickname_key:
        after.nickname_number = after.last_nickname_number = 0
    if after.name_key == before.name_key:
        return
    after.name_number = after.last_name_number = 0
    for former in before.former_names.filter(merged_id=None):
        if fold(former.name) == after.name_key:
            if not Player.objects.filter(name_key=after.name_key, name_number=former.name_number).exists():
                after.name_number = former.name_number
            former.delete()
    FormerName.objects.create(player=before, name=before.name, name_number=before.name_number)


def remember_merged(keep: Player, drop: Player) -> None:
    """Let the name of a record that was just deleted lead to the one that is kept.

    Two records of one person were never namesakes, so a member who is left alone with the name
    takes the lower of the two numbers.
    """
    numbers = {keep.name_number, drop.name_number}
    left_over = drop.name_number
    for field in ("name", "nickname"):
        sharing = Player.objects.people().filter(**{f"{field}_key": getattr(drop, f"{field}_key")})
        if list(sharing.values_list("pk", flat=True)[:2]) == [keep.pk]:
            lower = min(getattr(record, f"{field}_number") for record in (keep, drop))
            sharing.update(**{f"{field}_number": lower})
            left_over = max(numbers) if field == "name" else left_over
    details = {field: getattr(drop, field) for field in DETAILS}
    FormerName.objects.create(player=keep, merged_id=drop.pk, name_number=left_over, **details)


def organiser_or_site(user_id: int | None) -> Actor:
    """Who finishes an import: whoever began it, unless they have lost the role since."""
    user = User.objects.filter(pk=user_id or 0).first()
    return user if user and has_role(user, Role.ORGANISER) else None


def add_practice_player(name: str, is_bot: bool = False) -> Player:
    """Add a visitor or a bot for a practice table. It needs no role: they are in no list."""
    guest = clean_player(Player(name=name, is_bot=is_bot, is_practice_only=True))
    guest.label = guest.full_label = guest.name
    guest.label_key = guest.name_key
    guest.save()
    return guest
