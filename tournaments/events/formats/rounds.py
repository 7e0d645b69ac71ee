"""Rounds: fresh chips in each round, all seated in advance, and the highest total wins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.protocols import Shuffler
from league.places import places
from tournaments.events.adjustments import apply_adjustments
from tournaments.events.chair_swaps import make_swaps
from tournaments.events.formats import Format, register
from tournaments.events.latecomers import tables_filling_up
from tournaments.events.locked_round import (
    LockedRound,
    deal_unless_deserted,
    is_due,
    make_requested_moves,
)
from tournaments.events.models import Entry, Round, RoundEntry, Tournament
from tournaments.events.scores import Score, read_scores
from tournaments.events.seating import SeatingPlan, search_seating
from tournaments.events.standings import Criterion, Proposal, Standing
from tournaments.events.struck_out import clear_struck_out
from tournaments.events.top_ups import deliver_top_ups, wait_for_a_rebuy
from tournaments.planning.semi_finals import semi_final_count
from tournaments.tables.dealing import close

TieBreak = Tournament.TieBreak


@register
class Rounds(Format):
    name = "rounds"
    label = gettext_lazy("Rounds")
    description = gettext_lazy("Fresh chips and new opponents each round. The highest total wins.")
    position = 10
    settings = (
        *("round_count", "hands_per_round", "round_minutes"),
        *("scoring", "absence_score", "tie_breaks", "semi_finalists", "final_table", "max_rebuys"),
    )
    rebuy_keeps_chair = True
    score_heading = gettext_lazy("Total")
    keep_apart_note = gettext_lazy(
        "They sit at different tables wherever that is possible, even at the cost of a repeat."
    )

    def settings_problems(self) -> Iterator[tuple[str, str]]:
        tournament = self.tournament
        if not (tournament.hands_per_round or tournament.round_minutes or tournament.real_cards):
            yield "hands_per_round", _("Give a round a length in hands, in minutes, or both.")
        if problem := self.setting("semi_finalists") and _semi_finals_problem(tournament):
            yield "semi_finalists", problem

    def plan_seating(self, field: Sequence[Entry]) -> SeatingPlan:
        return search_seating(self.tournament, field, self.round_count - self.tournament.round_number)

    def between_hands(self, round: Round, now: datetime, shuffler: Shuffler | None) -> bool:
        tournament = self.tournament
        latecomers = _latecomers(tournament, round)
        reinstated = _reinstated(round)
        moving, swapped_or_struck_out = _chairs_to_change(tournament, round)
        locked = LockedRound(tournament, round, now, whole=bool(latecomers or reinstated) or moving)
        if swapped_or_struck_out:
            clear_struck_out(locked)
        deliver_top_ups(locked)
        held = apply_adjustments(locked)
        (_free_chairs if tournament.real_cards else _let_leavers_go)(locked)
        if moving:
            make_requested_moves(locked)
            held |= tables_filling_up(tournament)
        if swapped_or_struck_out:
            held |= make_swaps(locked)
        _seat_reinstated(locked, reinstated)
        _seat_latecomers(locked, latecomers)
        if tournament.real_cards:
            locked.save_changed_tables()
            return False
        closed_any = False
        for table in locked.idle_tables():
            if not is_due(locked, table) or table.pk in held:
                continue
            if not table.has_hands_left(now) or not (
                deal_unless_deserted(locked, table, tournament.rules, shuffler)
                or wait_for_a_rebuy(locked, table)
            ):
                close(table, locked.seats[table.pk])
                closed_any = True
        locked.save_changed_tables()
        return closed_any and not tournament.unclosed_tables.exists()

    def rank(self, entries: list[Entry], proposed: Proposal) -> tuple[list[Standing], list[Criterion]]:
        rounds = list(self.scored_rounds())
        scores = read_scores(self.tournament, rounds, [entry.pk for entry in entries], proposed.changes)
        regular = [scores.by_round[round.pk] for round in rounds if not round.is_after_cut]
        final = next((scores.by_round[round.pk] for round in rounds if round.is_final), {})
        semi_final = next((scores.by_round[round.pk] for round in rounds if round.is_semi_final), {})
        rows = []
        for entry in entries:
            played = [by_entry[entry.pk] for by_entry in regular]
            total = sum(one.score for one in played) + scores.outside_rounds[entry.pk]
            rows.append(Standing(entry, total, played, final.get(entry.pk), semi_final.get(entry.pk)))
        breaks = _tie_breaks(rows)
        by_total = _semi_final_criteria(rows) if semi_final else []
        by_total += [Criterion("score", lambda row, _group: row.score)]
        by_total += [breaks[name] for name in self.tournament.tie_breaks]
        return rows, [
            Criterion("finalist", lambda row, _group: row.final is not None, _("Reached the final table")),
            Criterion("final", _final_score),
            *map(_outside_the_final, by_total),
        ]

    def ranking_note(self) -> str:
        tournament = self.tournament
        scoring = _("A round scores the chips won or lost.")
        if tournament.scoring == Tournament.Scoring.PLACE:
            scoring = _("A round scores the percentage of opponents beaten at the table.")
        ties = _("Equal totals share a place.")
        if names := ", ".join(str(TieBreak(name).label) for name in tournament.tie_breaks):
            ties = _("Equal totals are settled by: %(names)s.") % {"names": names.lower()}
        if not tournament.final_table:
            return f"{scoring} {ties}"
        if self.setting("semi_finalists"):
            cut = _(
                "Leaders who play the semi-finals: %(semi)s. "
                "The best of each table go on to a final of %(final)s, for the top places."
            ) % {"semi": tournament.semi_finalists, "final": tournament.final_table}
            return f"{scoring} {ties} {cut}"
        final = ngettext(
            "The %(count)s leader plays a final table for the top places.",
            "The %(count)s leaders play a final table for the top places.",
            tournament.final_table,
        ) % {"count": tournament.final_table}
        return f"{scoring} {ties} {final}"

    @property
    def score_is_signed(self) -> bool:
        return self.tournament.scoring != Tournament.Scoring.PLACE

    def scored_rounds(self) -> QuerySet[Round]:
        return self.tournament.rounds.exclude(started_at=None)

    def matches(self, rows: list[Standing]) -> list[list[tuple[int, int]]]:
        """Each table of each round, ranked by chips."""
        chips: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for row in rows:
            for played in (*row.rounds, row.semi_final, row.final):
                if played is not None and played.table_id is not None and row.place is not None:
                    chips[played.table_id][row.entry.player_id] = played.chips
        tables = (chips[pk] for pk in sorted(chips) if len(chips[pk]) > 1)
        return [list(zip(table, places(list(table.values())), strict=True)) for table in tables]

    def why_no_late_entry(self) -> str:
        tournament = self.tournament
        if tournament.round_number < self.round_count:
            return ""
        last_is_open = tournament.rounds.filter(number=self.round_count, ended_at=None).exists()
        if last_is_open and tournament.late_entry == Tournament.LateEntry.FREE_CHAIR:
            return ""
        return _("The last round has started, so there is none left to join.")

    def why_no_return(self, entry: Entry) -> str:
        if entry.round_entries.filter(round__number=self.round_count, left=True).exists():
            return _("The last round has started, so there is none left to join.")
        return ""

    def withdrawal_notes(self, *, own: bool) -> list[str]:
        if self.tournament.real_cards and own:
            return [
                _("The round in play counts in full. Each later one counts as missed."),
                _(
                    "If you must go before the round ends, "
                    "tell the organiser and leave your chips to be counted."
                ),
            ]
        if self.tournament.real_cards:
            return [_("Each later round counts as missed.")]
        if own:
            return [_("You leave after the hand in play. Each later round counts as missed.")]
        return [_("They leave after the hand in play. Each later round counts as missed.")]


def _chairs_to_change(tournament: Tournament, round: Round) -> tuple[bool, bool]:
    """Whether a move is waiting, and whether the round has had a swap or a strike-out.

    It is asked before every deal, so it is one query.
    """
    acts = tournament.acts.filter(round=round, kind__in=["swap", "strike_out"])
    entries = tournament.entries.annotate(named=Exists(acts.filter(entry=OuterRef("pk"))))
    rows = list(entries.filter(~Q(move_to=None) | Q(named=True)).values_list("move_to", "named"))
    return any(move_to for move_to, _named in rows), any(named for _move_to, named in rows)


def _let_leavers_go(locked: LockedRound) -> None:
    leaving = locked.tournament.entries.filter(~Q(status=Entry.Status.ENTERED) | Q(disqualified=True))
    statuses = dict(leaving.values_list("participant_id", "status"))
    for table, seat in list(locked.idle_seats()):
        if seat.participant_id in statuses:
            locked.stand_up(table, seat)
            # Whoever saw the table's last hand through has not left the round. Nor has a player who is
            # only disqualified: that may be undone.
            if statuses[seat.participant_id] != Entry.Status.ENTERED and table.has_hands_left(locked.now):
                RoundEntry.objects.filter(account_id=seat.account_id).update(left=True)


def _free_chairs(locked: LockedRound) -> None:
    """With real cards, whoever withdraws plays the round out, unless the organiser says that they left it."""
    gone = locked.round.round_entries.filter(Q(left=True) | Q(entry__disqualified=True))
    accounts = set(gone.values_list("account_id", flat=True))
    for table, seat in list(locked.idle_seats()):
        if seat.account_id in accounts:
            locked.stand_up(table, seat)


def _reinstated(round: Round) -> list[RoundEntry]:
    """Those whose disqualification was undone after they had stood up from a table that still plays."""
    if not Entry.objects.active().filter(tournament=round.tournament_id, participant__seat=None).exists():
        return []
    standing = round.round_entries.filter(left=False, table__closed=False, entry__participant__seat=None)
    active = standing.filter(entry__status=Entry.Status.ENTERED, entry__disqualified=False)
    return list(active.select_related("entry").order_by("pk"))


def _seat_reinstated(locked: LockedRound, round_entries: list[RoundEntry]) -> None:
    tables = {table.pk: table for table in locked.unclosed_tables()}
    for round_entry in round_entries:
        table = tables.get(round_entry.table_id or 0)
        if table is not None and (chair := locked.free_chair(table)) is not None:
            own_is_free = round_entry.position not in locked.seats[table.pk]
            locked.seat_again(round_entry, table, round_entry.position if own_is_free else chair)


def _latecomers(tournament: Tournament, round: Round) -> list[Entry]:
    if round.is_after_cut or tournament.late_entry != Tournament.LateEntry.FREE_CHAIR:
        return []
    return list(tournament.entries.active().exclude(round_entries__round=round).in_order())


def _seat_latecomers(locked: LockedRound, latecomers: list[Entry]) -> None:
    for entry in latecomers:
        chairs = [
            (locked.size(table), table.number, table, chair)
            for table in locked.unclosed_tables()
            if table.has_hands_left(locked.now) and (chair := locked.free_chair(table)) is not None
        ]
        if not chairs:
            return
        *_order, table, chair = min(chairs)
        locked.sit_down([(entry, table, chair)])


def _tie_breaks(rows: list[Standing]) -> dict[str, Criterion]:
    at_table: defaultdict[int | None, list[int]] = defaultdict(list)
    for row in rows:
        for one in row.rounds:
            at_table[one.table_id].append(one.chips)

    def table_wins(row: Standing, group: list[Standing]) -> int:
        return sum(not one.note and one.chips == max(at_table[one.table_id]) for one in row.rounds)

    criteria = [
        Criterion(TieBreak.TABLE_WINS, table_wins, _("Level on score, but won more tables")),
        Criterion(TieBreak.BEST_ROUND, _best_round, _("Level on score, but had the better best round")),
        Criterion(
            TieBreak.SHARED_TABLES,
            _lead_at_shared_tables,
            _("Level on score, but did better at the tables that they shared"),
        ),
    ]
    return {criterion.name: criterion for criterion in criteria}


def _best_round(row: Standing, group: list[Standing]) -> Score:
    return max((one.score for one in row.rounds), default=0)


def _lead_at_shared_tables(row: Standing, group: list[Standing]) -> Score:
    return sum(
        own.score - theirs.score
        for other in group
        for own, theirs in zip(row.rounds, other.rounds, strict=True)
        if own.table_id is not None and own.table_id == theirs.table_id
    )


def _semi_finals_problem(tournament: Tournament) -> str:
    players, seats, size = tournament.semi_finalists or 0, tournament.final_table, tournament.table_size
    if not seats:
        return _("Semi-finals lead to a final. Say how many play at the final table.")
    if players <= max(seats, size):
        return _("Semi-finals need more players than one table seats, and more than the final.")
    if (tables := semi_final_count(players, size)) * size < players:
        return _("At tables of two, the semi-finals need an even number of players.")
    if tables > seats:
        message = _("That makes %(tables)s semi-finals, and the final must seat the winner of each.")
        return message % {"tables": tables}
    return ""


def _semi_final_criteria(rows: list[Standing]) -> list[Criterion]:
    """At one table, equal chips are settled by the totals."""
    at_table: defaultdict[int | None, list[tuple[Score, Score]]] = defaultdict(list)
    for row in rows:
        if row.semi_final:
            at_table[row.semi_final.table_id].append((row.semi_final.score, row.score))

    def place_at_table(row: Standing, group: list[Standing]) -> int:
        own = row.semi_final
        return -sum(other > (own.score, row.score) for other in at_table[own.table_id]) if own else 0

    return [
        Criterion(
            "semi_finalist", lambda row, _group: row.semi_final is not None, _("Reached the semi-finals")
        ),
        Criterion("semi_final_place", place_at_table, _("Finished higher at a semi-final table")),
        Criterion("semi_final", _semi_final_score, _("Did better in the semi-finals")),
    ]


def _semi_final_score(row: Standing, group: list[Standing]) -> Score:
    return row.semi_final.score if row.semi_final else 0


def _final_score(row: Standing, group: list[Standing]) -> Score:
    return row.final.score if row.final else 0


def _outside_the_final(criterion: Criterion) -> Criterion:
    """Finalists stand by the final alone, so those who are level in it share a place."""
    return criterion._replace(key=lambda row, group: 0 if row.final else criterion.key(row, group))
