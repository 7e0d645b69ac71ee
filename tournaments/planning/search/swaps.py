"""Tabu search: swap two players within a round, and leave them there for a few moves."""

from tournaments.planning.lot import Lot
from tournaments.planning.problem import Plan, PlanScore, Problem
from tournaments.planning.search.board import Board, Prices

_SEATS_TRIED = 12
_PARTNERS_TRIED = 120
_REST = 2
_NEVER = 1 << 60


def improve(
    problem: Problem, plan: Plan, prices: Prices, *, goal: PlanScore, steps: int, lot: Lot
) -> tuple[Plan, PlanScore]:
    """The best plan met on the way. A step is about the work of pricing one swap."""
    board = Board(problem, plan, prices)
    best, best_score, changed_rounds = list(plan), board.score(), set()
    resting_until = [[0] * problem.players for _ in plan]
    fair = min(problem.fair_burdens)
    troubled: list[tuple[int, int]] = []
    move = listed_until = 0
    while steps > 0 and best_score > goal:
        move += 1
        # A long list of troubled seats stays true enough for several moves.
        if move > listed_until:
            troubled = _troubled_seats(board, fair, lot)
            listed_until = move + len(troubled) // (4 * _SEATS_TRIED)
            steps -= problem.players * problem.rounds // 3
        if not troubled:
            break
        tried = (
            troubled if len(troubled) <= _SEATS_TRIED else [lot.pick(troubled) for _ in range(_SEATS_TRIED)]
        )
        swaps, looked_at = _cheapest_swaps(board, tried, resting_until, move, lot)
        steps -= looked_at * (15 + min(problem.players, _PARTNERS_TRIED)) + 35 * problem.shape[0]
        if not swaps:
            continue
        round_, a, b = lot.pick(swaps)
        board.swap(round_, a, b)
        changed_rounds.add(round_)
        resting_until[round_][a] = move + 1 + lot.below(_REST)
        resting_until[round_][b] = move + 1 + lot.below(_REST)
        if (score := board.score()) < best_score:
            best_score = score
            while changed_rounds:
                round_ = changed_rounds.pop()
                best[round_] = [list(table) for table in board.plan[round_]]
    return best, best_score


def _troubled_seats(board: Board, fair: int, lot: Lot) -> list[tuple[int, int]]:
    """Rounds and players worth moving. The dearer a seat, the more often it is among them."""
    least = 1 + lot.below(max(map(max, board.staying)))
    troubled = [
        (round_, player)
        for round_, prices in enumerate(board.staying)
        for player, price in enumerate(prices)
        if price >= least
    ]
    if board.unfairness and board.unfair_price and (not troubled or lot.below(2)):
        shape = board.problem.shape
        wronged = [player for player, burden in enumerate(board.burdens) if not fair <= burden <= fair + 1]
        troubled += [
            (round_, player)
            for player in wronged
            for round_, table_of in enumerate(board.table_of)
            if (shape[table_of[player]] < shape[0]) == (board.burdens[player] > fair)
        ]
    return troubled


def _cheapest_swaps(
    board: Board, troubled: list[tuple[int, int]], resting_until: list[list[int]], move: int, lot: Lot
) -> tuple[list[tuple[int, int, int]], int]:
    """Rounds with two players, and how many of the seats were looked at. Any gain ends the looking."""
    joining, burdens, unfair_price = board.joining, board.burdens, board.unfair_price
    tables_tried = _PARTNERS_TRIED // board.problem.shape[0]
    lowest = _NEVER
    cheapest: list[tuple[int, int, int]] = []
    for looked_at, (round_, a) in enumerate(troubled):
        if lowest < -unfair_price:
            return cheapest, looked_at
        resting, staying, tables = resting_until[round_], board.staying[round_], board.plan[round_]
        if resting[a] >= move:
            continue
        own_table = tables[board.table_of[round_][a]]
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
            unfair = unfair_price * (len(table) - len(own_table))
            for b in table:
                change = moving_a - with_a[b] - staying[b]
                if unfair:
                    change += unfair * (burdens[b] - burdens[a]) + unfair_price
                if change > lowest or resting[b] >= move:
                    continue
                for with_mate in with_mates:
                    change += with_mate[b]
                if change < lowest:
                    lowest, cheapest = change, [(round_, a, b)]
                elif change == lowest:
                    cheapest.append((round_, a, b))
    return cheapest, len(troubled)
