"""Who is to sit where in the rounds that have not started."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.standings import standings
from tournaments.planning.meetings import PlayedRound
from tournaments.planning.seating import plan_rounds, plan_swiss_round

Tables = tuple[tuple[int, ...], ...]


class SeatingRequest(NamedTuple):
    """All that a plan depends on. Players are numbered in order of entry, so that ids do not matter."""

    players: tuple[int, ...]
    swiss: bool
    table_size: int
    rounds: int
    history: tuple[tuple[Tables, tuple[int, ...]], ...]
    apart: tuple[tuple[int, int], ...]
    seed: int


def ready_entries(tournament: Tournament) -> list[Entry]:
    """Those who would be seated if a round started now."""
    entries = tournament.entries.active().in_order().select_related("player")
    return list(entries.filter(checked_in=True) if tournament.check_in else entries)


def forget_plan(tournament: Tournament) -> None:
    tournament.rounds.filter(started_at=None, number__gt=tournament.last_round).delete()
    tournament.rounds.filter(started_at=None).update(seating=[], byes=[])


def plan_is_current(round: Round | None, field: Sequence[Entry]) -> bool:
    if round is None or not round.seating:
        return False
    return {*round.byes, *(pk for table in round.seating for pk in table)} == {entry.pk for entry in field}


def planned_round(tournament: Tournament, field: Sequence[Entry]) -> Round:
    """Under the tournament's lock: the next round. If the field has changed, the rest are planned anew."""
    number = tournament.round_number + 1
    is_final = not tournament.is_knockout and number > tournament.round_count
    round = tournament.rounds.filter(number=number).first()
    if round is not None and not is_final and plan_is_current(round, field):
        return round
    forget_plan(tournament)
    plan = [[_finalists(tournament)]] if is_final else work_out_plan(tournament, field)
    rounds = []
    for offset, tables in enumerate(plan):
        seated = {pk for table in tables for pk in table}
        byes = [] if is_final else [entry.pk for entry in field if entry.pk not in seated]
        values = {"seating": tables, "byes": byes, "is_final": is_final}
        rounds.append(tournament.rounds.update_or_create(number=number + offset, defaults=values)[0])
    return rounds[0]


def work_out_plan(tournament: Tournament, field: Sequence[Entry]) -> list[list[list[int]]]:
    """Entry ids by round, table and seat. Writes nothing, and remembers its last few answers.

    So a caller can ask before taking the lock, and the search then holds up no table.
    """
    ids = list(tournament.entries.in_order().values_list("pk", flat=True))
    index = {pk: number for number, pk in enumerate(ids)}
    players = [entry.pk for entry in field]
    swiss = tournament.format == Tournament.Format.SWISS and tournament.round_number > 0
    if swiss:
        rank = {row.entry.pk: number for number, row in enumerate(standings(tournament))}
        players.sort(key=lambda pk: rank.get(pk, len(rank)))
    in_advance = tournament.format == Tournament.Format.ROUNDS
    pairs = tournament.kept_apart.order_by("pk").values_list("first_id", "second_id")
    question = SeatingRequest(
        players=tuple(index[pk] for pk in players),
        swiss=swiss,
        table_size=tournament.table_size,
        rounds=tournament.round_count - tournament.round_number if in_advance else 1,
        history=tuple(
            (
                tuple(tuple(index[pk] for pk in table) for table in played.tables),
                tuple(index[pk] for pk in played.byes),
            )
            for played in played_rounds(tournament)
        ),
        apart=tuple((index[a], index[b]) for a, b in pairs if a in players and b in players),
        seed=tournament.seed + tournament.round_number,
    )
    return [[[ids[number] for number in table] for table in tables] for tables in _answer(question)]


def played_rounds(tournament: Tournament) -> list[PlayedRound]:
    """Each round as it began, with those who came to a table later added at its end."""
    played = []
    for round in tournament.rounds.exclude(started_at=None).filter(is_final=False):
        tables = [list(table) for table in round.seating]
        began = {pk for table in tables for pk in table}
        late = round.round_entries.exclude(table=None).order_by("pk").values_list("entry_id", "table__number")
        for pk, number in late:
            if pk not in began and number <= len(tables):
                tables[number - 1].append(pk)
        played.append(PlayedRound(tables, round.byes))
    return played


@lru_cache(maxsize=8)
def _answer(question: SeatingRequest) -> list[list[list[int]]]:
    players, swiss, table_size, rounds, played, apart, seed = question
    history = [PlayedRound(tables, byes) for tables, byes in played]
    if swiss:
        return [plan_swiss_round(players, table_size, history=history, apart=apart, seed=seed)]
    return plan_rounds(players, table_size, rounds, history=history, apart=apart, seed=seed)


def _finalists(tournament: Tournament) -> list[int]:
    """The leaders who are still here. Lots settle a tie at the cut, and the seats."""
    lots = Random(tournament.seed)
    rows = [(row.place, lots.random(), row.entry.pk) for row in standings(tournament) if row.entry.is_active]
    leaders = sorted(rows)[: tournament.final_table]
    return [pk for _place, _lot, pk in sorted(leaders, key=lambda _row: lots.random())]
