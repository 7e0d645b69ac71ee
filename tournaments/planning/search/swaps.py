"""Tabu search: swap two players within a round, and leave them there for a few moves."""

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, PlanScore, Problem
from tournaments.planning.search.state import Costs, SwapState

_SEATS_TRIED = 12
_PARTNERS_TRIED = 120
_TABU_MOVES = 2
_INFINITY = 1 << 60


def improve(
    problem: Problem, plan: Plan, costs: Costs, *, goal: PlanScore, steps: int, lot: Lot
) -> tuple[Plan, PlanScore]:
    """The best plan that the search finds. A step is about the work of costing one swap."""
    state = SwapState(problem, plan, costs)
    best, best_score, changed_rounds = list(plan), state.score(), set()
    tabu_until = [[0] * problem.players for _ in plan]
    fair = min(problem.fair_turns)
    costly: list[tuple[int, int]] = []
    move = listed_until = 0
    while steps > 0 and best_score > goal:
        move += 1
        # A long list of costly seats stays accurate enough for several moves.
        if move > listed_until:
            costly = _costly_seats(state, fair, lot)
            listed_until = move + len(costly) // (4 * _SEATS_TRIED)
            steps -= problem.players * problem.rounds // 3
        if not costly:
            break
        tried = costly if len(costly) <= _SEATS_TRIED else [lot.pick(costly) for _ in range(_SEATS_TRIED)]
        swaps, looked_at = _cheapest_swaps(state, tried, tabu_until, move, lot)
        steps -= looked_at * (15 + min(problem.players, _PARTNERS_TRIED)) + 35 * problem.shape[0]
        if not swaps:
            continue
        round_, a, b = lot.pick(swaps)
        state.swap(round_, a, b)
        changed_rounds.add(round_)
        tabu_until[round_][a] = move + 1 + lot.below(_TABU_MOVES)
        tabu_until[round_][b] = move + 1 + lot.below(_TABU_MOVES)
        if (score := state.score()) < best_score:
            best_score = score
            while changed_rounds:
                round_ = changed_rounds.pop()
                best[round_] = [list(table) for table in state.plan[round_]]
    return best, best_score


def _costly_seats(state: SwapState, fair: int, lot: Lot) -> list[tuple[int, int]]:
    """The (round, player) pairs to try moving. The more a seat costs, the likelier it is listed."""
    least = 1 + lot.below(max(map(max, state.staying)))
    costly = [
        (round_, player)
        for round_, costs in enumerate(state.staying)
        for player, cost_of in enumerate(costs)
        if cost_of >= least
    ]
    if state.unfairness and state.unfair_cost and (not costly or lot.below(2)):
        shape = state.problem.shape
        unfairly_seated = [
            player
            for player, turns_had in enumerate(state.small_table_turns)
            if not fair <= turns_had <= fair + 1
        ]
        costly += [
            (round_, player)
            for player in unfairly_seated
            for round_, table_of in enumerate(state.table_of)
            if (shape[table_of[player]] < shape[0]) == (state.small_table_turns[player] > fair)
        ]
    return costly


def _cheapest_swaps(
    state: SwapState, costly: list[tuple[int, int]], tabu_until: list[list[int]], move: int, lot: Lot
) -> tuple[list[tuple[int, int, int]], int]:
    """The cheapest (round, player, player) swaps, and how many seats were examined. It stops at a gain."""
    joining, small_table_turns, unfair_cost = state.joining, state.small_table_turns, state.unfair_cost
    tables_tried = _PARTNERS_TRIED // state.problem.shape[0]
    lowest = _INFINITY
    cheapest: list[tuple[int, int, int]] = []
    for looked_at, (round_, a) in enumerate(costly):
        if lowest < -unfair_cost:
            return cheapest, looked_at
        tabu, staying, tables = tabu_until[round_], state.staying[round_], state.plan[round_]
        if tabu[a] >= move:
            continue
        own_table = tables[state.table_of[round_][a]]
        with_a = joining[a]
        with_mates = [joining[mate] for mate in own_table if mate != a]
        if len(tables) > tables_tried:
            tables = [lot.pick(tables) for _ in range(tables_tried)]
        for table in tables:
            if table is own_table:
                continue
            moving_a = -staying[a]
            for b in table:
                moving_a += with_a[b]
            unfair = unfair_cost * (len(table) - len(own_table))
            for b in table:
                change = moving_a - with_a[b] - staying[b]
                if unfair:
                    change += unfair * (small_table_turns[b] - small_table_turns[a]) + unfair_cost
                if change > lowest or tabu[b] >= move:
                    continue
                for with_mate in with_mates:
                    change += with_mate[b]
                if change < lowest:
                    lowest, cheapest = change, [(round_, a, b)]
                elif change == lowest:
                    cheapest.append((round_, a, b))
    return cheapest, len(costly)
