"""Who is to sit where in the rounds that have not started."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from tournaments.events.cut import blank_round, seat_after_cut
from tournaments.events.models import Entry, Round, Tournament
from tournaments.planning.meetings import PlayedRound
from tournaments.planning.seating import plan_rounds

Tables = tuple[tuple[int, ...], ...]
SeatingPlan = list[list[list[int]]]
"""Ids by round, table and seat."""


class SeatingRequest(NamedTuple):
    """All that a plan depends on. Players are numbered in order of entry, so that ids do not matter."""

    players: tuple[int, ...]
    planner: Callable[..., SeatingPlan]
    table_size: int
    rounds: int
    history: tuple[tuple[Tables, tuple[int, ...]], ...]
    apart: tuple[tuple[int, int], ...]
    teams: Tables
    seed: int


def ready_entries(tournament: Tournament) -> list[Entry]:
    """Those who would be seated if a round started now."""
    entries = tournament.entries.active().in_order().select_related("player")
    return list(entries.filter(checked_in=True) if tournament.check_in else entries)


def clear_plan(tournament: Tournament) -> None:
    tournament.rounds.filter(started_at=None, number__gt=tournament.last_round).delete()
    tournament.rounds.filter(started_at=None).update(seating=[], byes=[])


def plan_is_current(round: Round | None, field: Sequence[Entry]) -> bool:
    return round is not None and bool(round.seating) and placed_ids(round) == {entry.pk for entry in field}


def placed_ids(round: Round) -> set[int]:
    """The entries that the round's plan gives a seat or a bye."""
    return set(round.byes).union(*round.seating)


def byes_of(tables: list[list[int]], field: Sequence[Entry]) -> list[int]:
    seated = {pk for table in tables for pk in table}
    return [entry.pk for entry in field if entry.pk not in seated]


def planned_round(tournament: Tournament, field: Sequence[Entry]) -> Round:
    """Under the tournament's lock: the next round. If the field has changed, the rest are planned anew."""
    number = tournament.round_number + 1
    coming = blank_round(tournament, number)
    round = tournament.rounds.filter(number=number).first()
    if round is not None and not coming.is_after_cut and plan_is_current(round, field):
        return round
    clear_plan(tournament)
    plan = [seat_after_cut(coming)] if coming.is_after_cut else tournament.format_rules.plan_seating(field)
    rounds = []
    for offset, tables in enumerate(plan):
        values = {
            "seating": tables,
            "byes": [] if coming.is_after_cut else byes_of(tables, field),
            "is_semi_final": coming.is_semi_final,
            "is_final": coming.is_final,
        }
        rounds.append(tournament.rounds.update_or_create(number=number + offset, defaults=values)[0])
    return rounds[0]


def search_seating(
    tournament: Tournament,
    field: Sequence[Entry],
    rounds: int = 1,
    planner: Callable[..., SeatingPlan] = plan_rounds,
) -> SeatingPlan:
    """Run a planner, by default for the fewest repeat meetings. Writes nothing, and caches its last answers.

    So a caller can ask before taking the lock, and the search then holds up no table.
    """
    ids = list(tournament.entries.in_order().values_list("pk", flat=True))
    index = {pk: number for number, pk in enumerate(ids)}
    players = [entry.pk for entry in field]
    pairs = tournament.kept_apart.order_by("pk").values_list("first_id", "second_id")
    request = SeatingRequest(
        players=tuple(index[pk] for pk in players),
        planner=planner,
        table_size=tournament.table_size,
        rounds=rounds,
        history=tuple(
            (
                tuple(tuple(index[pk] for pk in table) for table in played.tables),
                tuple(index[pk] for pk in played.byes),
            )
            for played in played_rounds(tournament)
        ),
        apart=tuple((index[a], index[b]) for a, b in pairs if a in players and b in players),
        teams=tuple(tuple(index[pk] for pk in team) for team in teams_to_part(tournament, field)),
        seed=tournament.seed + tournament.round_number,
    )
    return [[[ids[number] for number in table] for table in tables] for tables in _run_planner(request)]


def teams_to_part(tournament: Tournament, field: Sequence[Entry]) -> list[list[int]]:
    """The ids of each team's entries, if the tournament seats teammates apart."""
    teams = defaultdict(list)
    for entry in field:
        if entry.team_id and tournament.teams_apart:
            teams[entry.team_id].append(entry.pk)
    return list(teams.values())


def played_rounds(tournament: Tournament) -> list[PlayedRound]:
    """Each round as it began, with those who came to a table later added at its end."""
    played = []
    for round in tournament.rounds.exclude(started_at=None).filter(is_semi_final=False, is_final=False):
        tables = [list(table) for table in round.seating]
        began = {pk for table in tables for pk in table}
        late = round.round_entries.exclude(table=None).order_by("pk").values_list("entry_id", "table__number")
        for pk, number in late:
            if pk not in began and number <= len(tables):
                tables[number - 1].append(pk)
        played.append(PlayedRound(tables, round.byes))
    return played


@lru_cache(maxsize=8)
def _run_planner(request: SeatingRequest) -> SeatingPlan:
    players, planner, table_size, rounds, played, apart, teams, seed = request
    history = [PlayedRound(tables, byes) for tables, byes in played]
    return planner(players, table_size, rounds, history=history, apart=apart, teams=teams, seed=seed)
