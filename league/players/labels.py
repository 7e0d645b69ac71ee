"""How each member is named in lists, so that namesakes are told apart."""

from collections import Counter
from collections.abc import Collection, Sequence
from operator import attrgetter

from django.db import connection
from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _
from more_itertools import map_reduce

from league.players.models import Club, Player
from league.spelling import fold

RELABEL_BATCH_SIZE = 100
"""Up to this many changed players, only their namesakes are read. Past it, reading everyone is cheaper."""
NUMBERS = ("name_number", "last_name_number", "nickname_number", "last_nickname_number")
FIELDS = ("label", "label_key", "full_label", *NUMBERS)


def set_keys(player: Player) -> None:
    """Call before saving a new name or nickname, and `relabel` after."""
    player.name_key = fold(player.name)
    player.nickname_key = fold(player.nickname)
    player.search_key = f"{player.name_key} {player.nickname_key}".strip()


def relabel(club: Club, changed: Sequence[Player] | None = None) -> None:
    """Bring labels up to date: everyone's, or those of `changed` and their namesakes.

    For a player who was renamed, pass the old state as well as the new.
    """
    players = Player.objects.people().order_by("pk")
    near = None
    if changed is not None and len(changed) <= RELABEL_BATCH_SIZE:
        # A label depends on all who share the name and all who share the nickname, so read one step further.
        near = set(players.filter(_sharing(changed)))
        players = players.filter(_sharing(near))
    everyone = list(players)
    stored = {player.pk: _label_values(player) for player in everyone}
    _give_numbers(everyone, "name")
    _give_numbers([player for player in everyone if player.nickname], "nickname")
    full = _full_labels(everyone)
    public = _nickname_labels(everyone, club.language) if club.nicknames_only else full
    for player in everyone:
        player.label, player.full_label = public[player.pk], full[player.pk]
        player.label_key = fold(player.label)
    fresh = {player.pk: _label_values(player) for player in everyone if near is None or player in near}
    # bulk_update takes many seconds to build its CASE for a roster of thousands.
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE players_player SET {', '.join(f'{field} = %s' for field in FIELDS)} WHERE id = %s",
            [(*values, pk) for pk, values in fresh.items() if values != stored[pk]],
        )
    for player in changed or ():
        for field, value in zip(FIELDS, fresh.get(player.pk, ()), strict=False):
            setattr(player, field, value)


def _sharing(players: Collection[Player]) -> Q:
    nicknames = {player.nickname_key for player in players} - {""}
    return Q(name_key__in={player.name_key for player in players}) | Q(nickname_key__in=nicknames)


def _label_values(player: Player) -> tuple[str | int, ...]:
    return tuple(getattr(player, field) for field in FIELDS)


def _give_numbers(players: list[Player], field: str) -> None:
    """Number those who have no number yet among the players who share their name, or their nickname."""
    number, last = f"{field}_number", f"last_{field}_number"
    for sharing in map_reduce(players, attrgetter(f"{field}_key")).values():
        highest = max(max(getattr(player, number), getattr(player, last)) for player in sharing)
        for player in sharing:
            if not getattr(player, number):
                highest += 1
                setattr(player, number, highest)
        for player in sharing:
            setattr(player, last, highest)


def _is_unmistakable(player: Player, sharing: list[Player], number: int) -> bool:
    """A guest who comes with a member's name does not change how the member is shown."""
    return number == 1 and not any(
        other is not player and (player.is_event_guest or not other.is_event_guest) for other in sharing
    )


def _full_labels(players: list[Player]) -> dict[int, str]:
    labels = {}
    for namesakes in map_reduce(players, lambda player: player.name_key).values():
        nicknames = Counter(player.nickname_key for player in namesakes)
        for player in namesakes:
            if _is_unmistakable(player, namesakes, player.name_number):
                labels[player.pk] = player.name
            elif player.nickname and nicknames[player.nickname_key] == 1:
                labels[player.pk] = f"{player.name} ({player.nickname})"
            else:
                labels[player.pk] = f"{player.name} #{player.name_number}"
    return labels


def _nickname_labels(players: list[Player], language: str) -> dict[int, str]:
    with translation.override(language):
        nameless = _("Player #%(number)s")
    labels = {}
    for sharing in map_reduce(players, lambda player: player.nickname_key).values():
        for player in sharing:
            if not player.nickname:
                labels[player.pk] = nameless % {"number": player.pk}
            elif _is_unmistakable(player, sharing, player.nickname_number):
                labels[player.pk] = player.nickname
            else:
                labels[player.pk] = f"{player.nickname} #{player.nickname_number}"
    return labels
