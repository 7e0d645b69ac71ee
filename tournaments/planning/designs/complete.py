"""Families of designs in which everyone meets everyone exactly once."""

from tournaments.planning.designs.fields import FiniteField, is_prime_power
from tournaments.planning.problem import Plan

_Table = list[tuple[int, int]]
"""Players as (a copy of the field, an element of it). One more copy holds a player who stays put."""


def complete_rounds(tables: int, seats: int, rounds: int) -> Plan:
    """Up to `rounds` rounds, or none if no family has this size."""
    players = tables * seats
    if seats == 2:
        return _round_robin(players, rounds)
    if seats == 3 and players % 12 == 3 and is_prime_power(players // 2):
        return _doubled_kirkman(FiniteField(players // 2), rounds)
    if seats == 3 and tables % 6 == 1 and is_prime_power(tables):
        return _tripled_kirkman(FiniteField(tables), rounds)
    if seats == 4 and players % 12 == 4 and is_prime_power(players // 3):
        return _moore(FiniteField(players // 3), rounds)
    return []


def _round_robin(players: int, rounds: int) -> Plan:
    circle = players - 1
    return [
        [[turn, circle]] + [[(turn + i) % circle, (turn - i) % circle] for i in range(1, players // 2)]
        for turn in range(min(rounds, circle))
    ]


def _doubled_kirkman(field: FiniteField, rounds: int) -> Plan:
    """Ray-Chaudhuri and Wilson's tables of three for 2q + 1 players."""
    sixth, power = field.order // 6, field.power
    middle = field.log[field.add(power(sixth), 1)] - field.log[field.add(1, 1)]
    base = [[(0, 0), (1, 0), (2, 0)]]
    for i in range(sixth):
        thirds = range(i, 6 * sixth, 2 * sixth)
        base += [[(0, power(e)), (0, power(e + sixth)), (1, power(e + middle))] for e in thirds]
        base.append([(1, power(e + middle + sixth)) for e in thirds])
    return _shifted(field, 2, base, rounds)


def _tripled_kirkman(field: FiniteField, rounds: int) -> Plan:
    """Ray-Chaudhuri and Wilson's tables of three for 3q players."""
    sixth, power = field.order // 6, field.power
    across = [[(copy, power(e + 2 * sixth * copy)) for copy in range(3)] for e in range(6 * sixth)]
    base = [[(0, 0), (1, 0), (2, 0)]] + [table for e, table in enumerate(across) if e // sixth % 2]
    base += [[(copy, element) for _, element in table] for table in across[:sixth] for copy in range(3)]
    plan = _shifted(field, 3, base, rounds)
    for table in [table for e, table in enumerate(across) if e // sixth % 2 == 0][: rounds - len(plan)]:
        plan.append([shifted for [shifted] in _shifted(field, 3, [table], field.order)])
    return plan


def _moore(field: FiniteField, rounds: int) -> Plan:
    """Moore's tables of four for 3q + 1 players."""
    quarter = field.order // 4
    base = [[(0, 0), (1, 0), (2, 0), (3, 0)]] + [
        [((copy + turn % 2) % 3, field.power(e + turn * quarter)) for turn in range(4)]
        for e in range(quarter)
        for copy in range(3)
    ]
    return _shifted(field, 3, base, rounds)


def _shifted(field: FiniteField, copies: int, base: list[_Table], rounds: int) -> Plan:
    return [
        [[c * field.order + (field.add(e, shift) if c < copies else 0) for c, e in table] for table in base]
        for shift in range(min(rounds, field.order))
    ]
