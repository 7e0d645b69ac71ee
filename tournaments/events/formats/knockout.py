"""Knockout: one long round with rising stakes, until one player has all the chips."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta

from django.db.models import Max, Q, QuerySet, Sum
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.protocols import Game, RuleValue, Shuffler
from league.formatting import grouped
from league.ledger.accounts import issuer
from league.ledger.models import Reason, Transfer
from league.ledger.posting import Leg, post
from league.refusals import Refused
from tournaments.events.adjustments import apply_adjustments
from tournaments.events.bounties import record_bounty_from_hand
from tournaments.events.chair_swaps import make_swaps
from tournaments.events.formats import Format, register
from tournaments.events.levels import STRUCTURE_SETTINGS, level_rules, raise_level
from tournaments.events.locked_round import (
    LockedRound,
    break_and_balance,
    deal_unless_deserted,
    is_due,
    make_requested_moves,
    seat_arrivals,
    seat_reinstated,
    stop_waiting_to_deal,
)
from tournaments.events.models import (
    Adjustment,
    AdjustmentLine,
    Elimination,
    Entry,
    Round,
    RoundEntry,
    Tournament,
)
from tournaments.events.pool import pool_of, shares_of
from tournaments.events.purchases import Purchases
from tournaments.events.rebalancing import arrange_tables
from tournaments.events.seating import SeatingPlan, search_seating
from tournaments.events.standings import Criterion, Proposal, Standing
from tournaments.events.struck_out import clear_struck_out
from tournaments.events.top_ups import deliver_top_ups
from tournaments.tables.dealing import close
from tournaments.tables.models import Hand, Seat, Table


@register
class Knockout(Format):
    name = "knockout"
    label = gettext_lazy("Knockout")
    description = gettext_lazy("Stakes rise, and whoever runs out of chips is out. The last one in wins.")
    position = 30
    settings = (
        *STRUCTURE_SETTINGS,
        "open_until_level",
        "max_rebuys",
        "bounty",
        "add_on_chips",
        "add_on_price",
    )
    allows_deals = True
    refused_settings = {
        "final_table": gettext_lazy("A knockout comes down to one table by itself. Leave this empty."),
    }
    labels = {"break_seconds": gettext_lazy("Time for the last player out to rebuy, seconds")}
    eliminates = True
    keep_apart_note = gettext_lazy("They start at different tables. Later moves may bring them together.")
    move_note = gettext_lazy("If the tables then differ by two players, someone is moved to even them.")
    late_ruling_note = gettext_lazy(
        "The knockout stays finished. Those who have chips are placed by their stacks."
    )

    @classmethod
    def required_rules(cls, game: Game) -> Mapping[str, RuleValue]:
        return game.elimination_rules

    def settings_problems(self) -> Iterator[tuple[str, str]]:
        tournament = self.tournament
        for rule in tournament.engine.house_rules:
            needed = self.required_rules(tournament.engine).get(rule.name)
            if needed is not None and tournament.rules.get(rule.name, rule.default) != needed:
                message = _("A knockout in this game needs “%(rule)s”. Choose it, or another format.")
                yield "preset", message % {"rule": _(rule.label)}
        if tournament.real_cards and not tournament.level_minutes:
            yield "level_minutes", _("With real cards the site counts no hands, so give a level its minutes.")
        elif not (tournament.level_minutes or tournament.level_hands):
            yield "level_minutes", _("Give a level a length in minutes, in hands, or both.")

    def plan_seating(self, field: Sequence[Entry]) -> SeatingPlan:
        return search_seating(self.tournament, field)

    def opening_tables(self, round: Round) -> list[list[int]]:
        """Nobody has a bye: the odd player waits at a table for an opponent."""
        return [*round.seating, *([pk] for pk in round.byes)]

    def between_hands(self, round: Round, now: datetime, shuffler: Shuffler | None) -> bool:
        tournament = self.tournament
        locked = LockedRound(tournament, round, now, whole=True)
        played = round.tables.filter(hand=None).aggregate(most=Max("hands_dealt"))["most"] or 0
        raise_level(tournament, played, now)
        deliver_top_ups(locked)
        over = False
        if tournament.real_cards:
            arrange_tables(locked)
            tournament.hand_for_hand = _one_from_the_prizes(locked)
            over = _one_is_left(locked) and not _waits_for_a_rebuy(locked)
        elif tournament.hand_for_hand and _any_busy(locked):
            _wait_for_the_others(locked)
        else:
            clear_struck_out(locked)
            _record_outs(locked, as_one=tournament.hand_for_hand)
            held = apply_adjustments(locked)
            seat_reinstated(locked)
            _take_leavers_chips(locked)
            _record_outs(locked, as_one=False)
            seat_arrivals(locked)
            make_requested_moves(locked)
            held |= make_swaps(locked)
            break_and_balance(locked)
            tournament.hand_for_hand = _one_from_the_prizes(locked)
            over = _deal(locked, held, shuffler) and not _waits_for_a_rebuy(locked)
        if over:
            for table in locked.unclosed_tables():
                close(table, locked.seats[table.pk])
        locked.save_changed_tables()
        return over

    @property
    def score_heading(self) -> str:
        return _("Knocked out") if self.tournament.real_cards else _("Stack")

    def rank(self, entries: list[Entry], proposed: Proposal) -> tuple[list[Standing], list[Criterion]]:
        same_hand = _("Went out in the same hand, but began it with more chips")
        by_going_out = [
            Criterion("out_order", lambda row, _: (row.entry.out_order is None, row.entry.out_order or 0)),
            Criterion("out_stack", lambda row, _group: row.entry.out_stack, same_hand),
        ]
        if self.tournament.real_cards:
            rows = _rows_with_knockouts(self.tournament, entries)
            _swap_as_ruled(self.tournament, entries, proposed)
            return rows, by_going_out
        round_entries = RoundEntry.objects.filter(round__tournament=self.tournament)
        stacks = dict(round_entries.values_list("entry_id", "account__balance"))
        rows = [Standing(e, (stacks.get(e.pk) or 0) + proposed.moved.get(e.pk, 0)) for e in entries]
        for row in rows:
            if row.score:
                row.entry.out_order, row.entry.out_stack = None, 0
        return rows, [Criterion("stack", lambda row, _group: row.score), *by_going_out]

    def ranking_note(self) -> str:
        if self.tournament.real_cards:
            return _("Whoever goes out later stands higher. How many they knocked out decides no place.")
        return _("Those still in stand by their chips, and the rest by who went out later.")

    def figures(self, rows: list[Standing]) -> list[tuple[str, str]]:
        stacks = [row.score for row in rows if row.entry.is_active]
        if not (stacks and self.tournament.is_running):
            return []
        chips = sum(stacks)
        if self.tournament.real_cards:
            given = RoundEntry.objects.filter(round__tournament=self.tournament)
            chips = given.aggregate(chips=Sum("account__balance", default=0))["chips"]
        return [
            (_("Still in"), f"{len(stacks)} / {len(rows)}"),
            (_("Average stack"), grouped(chips // len(stacks))),
        ]

    def why_no_late_entry(self) -> str:
        is_closed = self.tournament.level > self.tournament.open_until_level
        return _("Late entries and rebuys have closed.") if is_closed else ""

    def why_no_return(self, entry: Entry) -> str:
        return _("Whoever has left a knockout can come back only by a rebuy.")

    def withdrawal_notes(self, *, own: bool) -> list[str]:
        if self.tournament.real_cards and own:
            return [_("You go out at once, and cannot enter again. Hand your chips in at the desk.")]
        if self.tournament.real_cards:
            return [_("They go out at once, and cannot enter again. Take their chips off the table.")]
        if own:
            return [_("You leave after the hand in play, and cannot enter again.")]
        return [_("They leave after the hand in play, and cannot enter again.")]

    def tablemates(self, table: Table) -> list[int]:
        """Players pass through many tables, so only the hand says who was there."""
        return []

    def deciding_hand(self, entry: Entry) -> Hand | None:
        hands = Hand.objects.filter(table__tournament=self.tournament, seats__player=entry.player_id)
        return hands.order_by("pk").last()

    def ruling_moves_stacks(self, round: Round) -> bool:
        """The stacks are the scores, even after the finish."""
        return True

    def adjustable(
        self, round_entries: QuerySet[RoundEntry], undoes: Adjustment | None
    ) -> QuerySet[RoundEntry]:
        """Of those who are out, only whoever the undone ruling itself put out."""
        put_out = Q(entry__status=Entry.Status.OUT, entry__out_order=(undoes and undoes.posting_id) or 0)
        return round_entries.filter(Q(account__balance__gt=0) | put_out)

    def chip_ruling_refusal(self, entry: Entry | None = None) -> Refused | None:
        if self.tournament.real_cards:
            message = _("The site does not count the stacks of this knockout. Move the chips at the table.")
            return Refused(message, "stacks_not_counted")
        if entry and not entry.is_active and self.tournament.is_running:
            message = _("%(player)s is out of the knockout, and can neither give nor get chips.")
            return Refused(message % {"player": entry}, "out")
        message = _(
            "This knockout is over, and nobody who is out comes back, so chips can change nothing. "
            "Only a disqualification changes its places now."
        )
        return Refused(message, "knockout_over") if self.tournament.is_finished else None


def _rows_with_knockouts(tournament: Tournament, entries: list[Entry]) -> list[Standing]:
    """With real cards no stack is known, so the figure beside a player is how many they have put out."""
    eliminations = Elimination.objects.standing().filter(entry__tournament=tournament)
    hands = list(eliminations.values_list("taken_by_id", "order"))
    knockouts, last = Counter(taker for taker, _order in hands), max((order for _, order in hands), default=0)
    for entry in entries:
        # Reinstated, or bought back in, and not yet seated. It is too late once the night was played out.
        if entry.is_active and (tournament.is_running or (entry.out_order or 0) > last):
            entry.out_order, entry.out_stack = None, 0
    return [Standing(entry, knockouts[entry.pk]) for entry in entries]


def _swap_as_ruled(tournament: Tournament, entries: list[Entry], proposed: Proposal) -> None:
    """With real cards every adjustment is a ruling by which two players change places, or change back."""
    lines = AdjustmentLine.objects.filter(adjustment__tournament=tournament).order_by("adjustment", "pk")
    named = [*lines.values_list("entry_id", flat=True), *(change.entry_id for change in proposed.changes)]
    by_id = {entry.pk: entry for entry in entries}
    for pair in zip(named[::2], named[1::2], strict=True):
        one, other = (by_id[pk] for pk in pair)
        one.out_order, other.out_order = other.out_order, one.out_order
        one.out_stack, other.out_stack = other.out_stack, one.out_stack


def _one_is_left(locked: LockedRound) -> bool:
    if sum(map(locked.size, locked.unclosed_tables())) < 2:
        return True
    locked.tournament.break_ends_at = None
    return False


def _any_busy(locked: LockedRound) -> bool:
    return any(not table.is_idle for table in locked.unclosed_tables())


def _wait_for_the_others(locked: LockedRound) -> None:
    for table in locked.idle_tables():
        if is_due(locked, table):
            stop_waiting_to_deal(locked, table)


def _record_outs(locked: LockedRound, *, as_one: bool) -> None:
    outs = [(table, seat) for table, seat in locked.idle_seats() if seat.account.balance == 0]
    # The last transfer out of an empty stack says when it was lost, and how large it was.
    losses = [Transfer.objects.filter(source=seat.account).latest("pk") for _table, seat in outs]
    for (table, seat), loss in zip(outs, losses, strict=True):
        order = max(one.posting_id for one in losses) if as_one else loss.posting_id
        entry = Entry.objects.filter(participant=seat.participant)
        entry.update(out_order=order, out_stack=loss.amount, move_to=None)
        entry.filter(status=Entry.Status.ENTERED).update(status=Entry.Status.OUT)
        if locked.tournament.bounty and (out := entry.first()):
            record_bounty_from_hand(out, loss.posting_id)
        locked.stand_up(table, seat)


def _take_leavers_chips(locked: LockedRound) -> None:
    """Whoever withdraws or is disqualified goes out there and then, and their chips leave the game."""
    tournament = locked.tournament
    leaving = tournament.entries.filter(Q(status=Entry.Status.WITHDRAWN) | Q(disqualified=True))
    participants = set(leaving.values_list("participant_id", flat=True))
    seats: list[Seat] = [seat for _table, seat in locked.idle_seats() if seat.participant_id in participants]
    if seats:
        sink = issuer(tournament.chips).pk
        legs = [Leg(seat.account_id, sink, seat.account.balance, Reason.TAKE_BACK) for seat in seats]
        post(f"left:{seats[0].pk}", tournament.name, legs)
        for seat in seats:
            seat.account.refresh_from_db()


def _one_from_the_prizes(locked: LockedRound) -> bool:
    tournament, tables = locked.tournament, locked.unclosed_tables()
    if len(tables) < 2 or not pool_of(tournament).total:
        return False
    field = tournament.entries.exclude(participant=None).count()
    paid_places = sum(share > 0 for share in shares_of(tournament, field))
    return sum(map(locked.size, tables)) == paid_places + 1


def _deal(locked: LockedRound, held: set[int], shuffler: Shuffler | None) -> bool:
    """Deal wherever a hand is due. True if no table will ever deal again as things stand."""
    tables, rules = locked.unclosed_tables(), level_rules(locked.tournament)
    if locked.tournament.on_break and sum(map(locked.size, tables)) > 1:
        locked.tournament.break_ends_at = None
        _wait_for_the_others(locked)
        return False
    ready = [table for table in tables if _is_ready(locked, table) and table.pk not in held]
    if locked.tournament.hand_for_hand and len(ready) < len(tables):
        _wait_for_the_others(locked)
        return False
    stuck = [table for table in ready if not deal_unless_deserted(locked, table, rules, shuffler)]
    for table in stuck:
        stop_waiting_to_deal(locked, table)
    if len(stuck) < len(tables):
        locked.tournament.break_ends_at = None
    return len(stuck) == len(tables)


def _is_ready(locked: LockedRound, table: Table) -> bool:
    waiting = table.next_deal_at is None and table.paused_at is None
    return table.is_idle and (waiting or is_due(locked, table))


def _waits_for_a_rebuy(locked: LockedRound) -> bool:
    """Before it ends, whoever may still buy back in gets the length of a break to do so."""
    tournament = locked.tournament
    if all(map(Purchases(tournament).why_no_rebuy, tournament.entries.filter(status=Entry.Status.OUT))):
        return False
    if tournament.break_ends_at is None:
        tournament.clock_set_at = locked.now
        tournament.break_ends_at = locked.now + timedelta(seconds=tournament.break_seconds)
    return locked.now < tournament.break_ends_at
