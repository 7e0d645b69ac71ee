"""A score that no plan can beat, so that a search which reaches it can stop."""

from math import comb

from tournaments.planning.problem import Problem, Score


def lower_bound(problem: Problem) -> Score:
    tables, rounds = len(problem.shape), problem.rounds
    meetings = problem.met.total() + rounds * sum(comb(size, 2) for size in problem.shape)
    open_pairs = comb(problem.players, 2)
    # Those who share a table in one round cannot all be parted in another if the tables are too few.
    # Each such pair of rounds, for each pair of players, is one overlap.
    overlaps = (
        sum(comb(times, 2) for times in problem.met.values())
        + rounds * sum(_forced_pairs(len(table), tables) for past in problem.history for table in past)
        + comb(rounds, 2) * sum(_forced_pairs(size, tables) for size in problem.shape)
    )
    # A plan that lets a named pair meet has lost on an earlier aim, so those pairs can be counted out.
    open_pairs -= sum(pair not in problem.met for pair in problem.apart)
    most = max(
        max(problem.met.values(), default=0),
        _ceiling(meetings, max(open_pairs, 1)),
        1 + _ceiling(2 * overlaps, meetings),
        _most_meetings(problem.players, tables, rounds),
    )
    repeats = max(
        problem.met.total() - len(problem.met),
        meetings - open_pairs,
        _ceiling(2 * overlaps, most),
        most - 1,
    )
    return Score(unfair_byes=0, named_meetings=0, max_meetings=most, repeats=repeats, unfair_tables=0)


def _forced_pairs(players: int, tables: int) -> int:
    """The fewest pairs that sit together when these players spread over the tables."""
    each, fuller = divmod(players, tables)
    return fuller * comb(each + 1, 2) + (tables - fuller) * comb(each, 2)


def _most_meetings(players: int, tables: int, rounds: int) -> int:
    """Johnson's bound: some pair meets at least the mean, and so does some pair of the fullest table."""
    if players < 2 or rounds == 0:
        return 0
    mean = _ceiling(rounds * _forced_pairs(players, tables), comb(players, 2))
    if players <= tables:
        return mean
    return max(mean, 1 + _most_meetings(_ceiling(players, tables), tables, rounds - 1))


def _ceiling(amount: int, divisor: int) -> int:
    return -(-amount // divisor)
