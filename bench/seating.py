"""How good and how quick the seating is: `python -m bench.seating`. Exits 1 if a target is missed."""

import sys
import time

from tournaments.planning.meetings import count_meetings, pair_meetings
from tournaments.planning.seating import plan_rounds

SEEDS = range(3)
# Players, table size, rounds; the optimum's most meetings and repeats; the seconds allowed.
TARGETS = [
    (15, 3, 7, 1, 0, 2),
    (16, 4, 5, 1, 0, 2),
    (18, 3, 8, 1, 0, 2),
    (24, 4, 6, 1, 0, 2),
    (24, 4, 7, 1, 0, 2),
    (23, 4, 7, 1, 0, 2),
    (28, 4, 9, 1, 0, 2),
    (32, 4, 8, 1, 0, 2),
    (36, 4, 11, 1, 0, 2),
    (40, 4, 13, 1, 0, 2),
    (64, 8, 5, 1, 0, 2),
    (100, 4, 15, 1, 0, 2),
    (12, 4, 3, 2, 9, 2),
    (30, 6, 5, 2, 50, 2),
    (48, 8, 4, 2, 72, 2),
    (501, 10, 5, 1, 0, 2),
    (1000, 4, 10, 1, 0, 10),
    (1000, 6, 10, 1, 0, 10),
    (1000, 10, 10, 1, 0, 10),
]
# Teams, players in each and rounds, at tables of four; the seconds allowed. No teammates and no repeats.
TEAM_TARGETS = [(5, 24, 4, 2), (4, 30, 4, 2), (5, 200, 10, 10)]


def misses_with_teams() -> bool:
    print("teams  players in each  rounds  teammates together  repeats  seconds")
    missed = False
    for count, size, rounds, allowed in TEAM_TARGETS:
        teams = [range(first, first + size) for first in range(0, count * size, size)]
        together, repeats, seconds = 0, 0, 0.0
        for seed in SEEDS:
            began = time.process_time()
            plan = plan_rounds(range(count * size), 4, rounds, teams=teams, seed=seed)
            seconds = max(seconds, time.process_time() - began)
            together = max(together, sum(a // size == b // size for a, b in pair_meetings(plan)))
            repeats = max(repeats, count_meetings(plan).repeats)
        short = bool(together or repeats or seconds > allowed)
        missed |= short
        print(f"{count:5}{size:17}{rounds:8}{together:20}{repeats:9}{seconds:9.2f}" + "  MISSED" * short)
    return missed


def main() -> int:
    print(f"Seating: the worst of {len(SEEDS)} seeds, in seconds of CPU time")
    print("players  table  rounds  most meetings  repeats  optimum  seconds")
    missed = False
    for players, table_size, rounds, least_most, least_repeats, allowed in TARGETS:
        results, seconds = [], 0.0
        for seed in SEEDS:
            began = time.process_time()
            plan = plan_rounds(range(players), table_size, rounds, seed=seed)
            seconds = max(seconds, time.process_time() - began)
            meetings = count_meetings(plan)
            results.append((meetings.max_meetings, meetings.repeats))
        most, repeats = max(results)
        short = (most, repeats) > (least_most, least_repeats) or seconds > allowed
        missed |= short
        figures = f"{players:7}{table_size:7}{rounds:8}{most:15}{repeats:9}{least_repeats:9}{seconds:9.2f}"
        print(figures + ("  MISSED" if short else ""))
    return int(misses_with_teams() or missed)


if __name__ == "__main__":
    sys.exit(main())
