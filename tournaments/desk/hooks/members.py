"""What retiring, merging and anonymising a member do to their entries and hands."""

from typing import Any

from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from league import hooks
from league.players.models import Player
from league.players.roles import Actor
from league.refusals import Refused
from tournaments.clock.models import Failure
from tournaments.disputes.models import Dispute
from tournaments.events.entries import withdraw
from tournaments.events.models import (
    AdjustmentLine,
    Announcement,
    Entry,
    Payment,
    Scorer,
    Series,
    TableResult,
    Tournament,
)
from tournaments.events.models.elimination import Elimination
from tournaments.events.open_tables.querysets import tables_in_play
from tournaments.events.organiser_actions import cancel
from tournaments.events.struck_out import leave_the_rounds
from tournaments.payouts.models import Hold
from tournaments.tables.models import Hand, Seat, Table

Status = Tournament.Status


@hooks.lock_tournaments_of.register
def lock_tournaments_of(players: list[Player]) -> None:
    theirs = Tournament.objects.filter(pk__in=Entry.objects.filter(player__in=players).values("tournament"))
    list(theirs.order_by("pk").select_for_update(no_key=True).values_list("pk"))


@hooks.why_in_play.register
def why_in_play(player: Player) -> str:
    """A sentence, or "" if the player has sat in no tournament that is still being played."""
    # Someone who was struck out keeps their chair until the hand in play is over.
    chairs = Seat.objects.filter(participant__player=player)
    if table := tables_in_play().filter(tables__seats__in=chairs).first():
        message = _("%(player)s is sitting at “%(table)s”. Stand them up first, under Open tables.")
        return message % {"player": player.full_label, "table": table}
    has_sat = ~Q(participant=None) | Q(tournament__in=chairs.values("table__tournament"))
    sat = player.entries.filter(~Q(tournament__kind__in=Tournament.UNLISTED), has_sat)
    if entry := sat.filter(tournament__status=Status.RUNNING).first():
        message = _("%(player)s is in “%(tournament)s”, which is being played. Wait until it is over.")
        return message % {"player": player.full_label, "tournament": entry.tournament}
    return ""


def end_practice(player: Player) -> None:
    running = Tournament.objects.filter(kind=Tournament.Kind.PRACTICE, status=Status.RUNNING)
    for practice in running.filter(entries__player=player):
        cancel(practice, by=None)


def open_entries(player: Player) -> QuerySet[Entry]:
    entries = player.entries.filter(
        status__in=[Entry.Status.ENTERED, Entry.Status.WAITING],
        tournament__status__in=[Status.SCHEDULED, Status.RUNNING],
    )
    real = entries.exclude(tournament__kind=Tournament.Kind.PRACTICE)
    return real.select_related("tournament").order_by("tournament_id")


@hooks.tournaments_entered.register
def tournaments_entered(player: Player) -> list[str]:
    return [str(entry.tournament) for entry in open_entries(player)]


@hooks.leave_tournaments.register
def leave_tournaments(player: Player, by: Actor) -> None:
    """End their practice, and withdraw and refund their entries. It is refused while they are in play."""
    lock_tournaments_of([player])
    if reason := why_in_play(player):
        raise Refused(reason, "in_play")
    end_practice(player)
    for entry in open_entries(player):
        withdraw(entry, by=by)


@hooks.count_hands_played.register
def count_hands_played(player: Player) -> int:
    return player.hand_seats.exclude(hand__table__tournament__kind__in=Tournament.OFF_THE_RECORD).count()


@hooks.free_text_fields.register
def free_text_fields() -> list[tuple[type[Model], str]]:
    """The fields in which a member may be named, and which anonymising may rewrite."""
    return [
        (Dispute, "complaint"),
        (Announcement, "text"),
        (Tournament, "description"),
        (Tournament, "venue"),
        (Series, "settings"),
        (TableResult, "reason"),
        (Hold, "reason"),
        (Failure, "error"),
    ]


@hooks.why_entries_clash.register
def why_entries_clash(keep: Player, drop: Player) -> str:
    """A sentence, or "" if no tournament shows that these are two people."""
    for first, second in entry_pairs(keep, drop):
        hands = Hand.objects.filter(table__tournament=first.tournament, seats__player=keep)
        if hands.filter(seats__player=drop).exists():
            return _("Both played in “%(name)s”, so they cannot be one person.") % {"name": first.tournament}
        if first.tournament.is_open_table:
            if _is_bound(first) and _is_bound(second):
                message = _("Disputes or rulings at “%(name)s” name both records, so they cannot be merged.")
                return message % {"name": first.tournament}
            continue
        is_void = first.tournament.kind == Tournament.Kind.VOID
        if not (is_void or is_unplayed(first) or is_unplayed(second)):
            both_played = _("Both played in “%(name)s”, so they cannot be one person.")
            both_entered = _("Both are entered in “%(name)s”. Withdraw one of them first.")
            is_final = first.tournament.is_over or (_in_a_case(first) and _in_a_case(second))
            return (both_played if is_final else both_entered) % {"name": first.tournament}
    return ""


@hooks.prepare_merge.register
def prepare_merge(keep: Player, drop: Player) -> None:
    """Change what an UPDATE of the foreign keys would miss, or would turn into a duplicate."""
    end_practice(drop)
    _swap_in_seat_lists(keep, drop)
    _merge_entries(keep, drop)
    _drop_double_scorers(keep, drop)


def is_unplayed(entry: Entry) -> bool:
    """Whether it was given up before play. Then it has no result, and its payments add up to nothing."""
    given_up = entry.tournament.is_over or entry.status in (Entry.Status.CANCELLED, Entry.Status.NO_SHOW)
    return given_up and entry.participant_id is None and not entry.disqualified and not _in_a_case(entry)


def _in_a_case(entry: Entry) -> bool:
    """Disputes and rulings stay on record even after the start was taken back, and so must their entries."""
    return entry.disputes.exists() or entry.rulings.exists() or entry.ruling_effects.exists()


def _is_bound(entry: Entry) -> bool:
    return _in_a_case(entry) or entry.holds.exists()


def entry_pairs(keep: Player, drop: Player) -> list[tuple[Entry, Entry]]:
    """The two records' entries, in each tournament that has both."""
    kept = {entry.tournament_id: entry for entry in keep.entries.select_related("tournament")}
    shared = drop.entries.filter(tournament__in=keep.entries.values("tournament"))
    return [(kept[entry.tournament_id], entry) for entry in shared.select_related("tournament")]


def _merge_entries(keep: Player, drop: Player) -> None:
    for first, second in entry_pairs(keep, drop):
        stays, spare = (first, second) if is_unplayed(second) else (second, first)
        if spare.tournament.is_open_table:
            # One person sat there twice. The earliest entry is the host's.
            stays, spare = sorted((first, second), key=lambda entry: (not _is_bound(entry), entry.pk))
            spare.round_entries.all().delete()
            stays.involved_in.add(*spare.involved_in.all())
            AdjustmentLine.objects.filter(entry=spare).update(entry=stays)
        elif spare.tournament.kind == Tournament.Kind.VOID:
            # One person had two chairs, until the start was taken back.
            leave_the_rounds(spare.tournament, spare)
            AdjustmentLine.objects.filter(entry=spare).update(entry=stays)
        Payment.objects.filter(entry=spare).update(entry=stays)
        # One that was struck out may have been told to move, or named in an elimination that was undone.
        spare.chair_changes.all().delete()
        spare.eliminations.update(entry=stays)
        Elimination.objects.filter(taken_by=spare).update(taken_by=stays)
        spare.delete()


def _drop_double_scorers(keep: Player, drop: Player) -> None:
    both = Scorer.objects.filter(player=keep).values("tournament")
    Scorer.objects.filter(player=drop, tournament__in=both).delete()


def _swap_in_seat_lists(keep: Player, drop: Player) -> None:
    """Tables and hands list their players' ids in JSON. Those lists decide whose cards a viewer is shown."""
    hands = Hand.objects.filter(seats__player=drop)
    lists: list[Any] = [Table.objects.filter(pk__in=hands.values("table")), hands]
    for rows in lists:
        changed = list(rows.only("players"))
        for row in changed:
            row.players = [keep.pk if pk == drop.pk else pk for pk in row.players]
        rows.model.objects.bulk_update(changed, ["players"], batch_size=200)
