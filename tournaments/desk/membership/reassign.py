"""Making every row that points at one player point at another."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from django.contrib.auth.hashers import make_password
from django.db import models
from django.db.models import ProtectedError

from league.audit.models import AuditEntry
from league.players.models import Player
from tournaments.events.models import Entry, Payment, Scorer
from tournaments.tables.models import Hand, Table


def pointers() -> Iterator[Any]:
    """Every foreign key to a player. `related_objects` would leave out those with no reverse name."""
    for relation in Player._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            yield relation.field


def needs_preparing(field: Any) -> bool:
    """Whether the database might refuse a plain UPDATE of this key."""
    meta = field.model._meta
    unique = [*meta.unique_together, *(getattr(rule, "fields", ()) for rule in meta.constraints)]
    is_history = getattr(field.model, "append_only", False)
    return bool(field.unique or is_history or any(field.name in group for group in unique))


def shut_link_login(player: Player) -> None:
    """Delete it, or switch it off for good where history says that it paid a buy-in or made a ruling."""
    for login in player.logins.filter(is_staff=False):
        login.is_active, login.password, login.last_login, login.player = (
            False,
            make_password(None),
            None,
            None,
        )
        login.save()
        if not AuditEntry.objects.filter(actor_id=login.pk).exists():
            with suppress(ProtectedError):
                login.delete()


def is_spare(entry: Entry) -> bool:
    """It was given up before play, so nothing but its payments, which cancel out, can point at it."""
    given_up = entry.tournament.is_over or entry.status in (Entry.Status.CANCELLED, Entry.Status.NO_SHOW)
    return given_up and entry.participant_id is None and not entry.disqualified


def entry_pairs(keep: Player, drop: Player) -> list[tuple[Entry, Entry]]:
    """The two records' entries, in each tournament that has both."""
    kept = {entry.tournament_id: entry for entry in keep.entries.select_related("tournament")}
    shared = drop.entries.filter(tournament__in=keep.entries.values("tournament"))
    return [(kept[entry.tournament_id], entry) for entry in shared.select_related("tournament")]


def _fold_entries(keep: Player, drop: Player) -> None:
    for first, second in entry_pairs(keep, drop):
        stays, spare = (first, second) if is_spare(second) else (second, first)
        Payment.objects.filter(entry=spare).update(entry=stays)
        spare.delete()


def _drop_double_scorers(keep: Player, drop: Player) -> None:
    both = Scorer.objects.filter(player=keep).values("tournament")
    Scorer.objects.filter(player=drop, tournament__in=both).delete()


PREPARED: dict[str, Callable[[Player, Player], None] | None] = {
    "players.User.player": lambda _keep, drop: shut_link_login(drop),
    "events.Entry.player": _fold_entries,
    "events.Scorer.player": _drop_double_scorers,
    "seasons.Result.player": None,
}
"""What clears the way for each key that `needs_preparing`. None: a merge is refused where they clash."""


def reassign(keep: Player, drop: Player) -> None:
    _swap_in_seat_lists(keep, drop)
    for field in pointers():
        if prepare := PREPARED.get(str(field)):
            prepare(keep, drop)
        field.model._base_manager.filter(**{field.name: drop}).update(**{field.name: keep})


def _swap_in_seat_lists(keep: Player, drop: Player) -> None:
    """These hold ids in JSON, and decide whose cards a viewer is shown."""
    hands = Hand.objects.filter(seats__player=drop)
    lists: list[Any] = [Table.objects.filter(pk__in=hands.values("table")), hands]
    for rows in lists:
        changed = list(rows.only("players"))
        for row in changed:
            row.players = [keep.pk if pk == drop.pk else pk for pk in row.players]
        rows.model.objects.bulk_update(changed, ["players"], batch_size=200)
