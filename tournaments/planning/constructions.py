"""Seatings that combinatorial designs give outright, for full tables. Players are numbered from 0.

In a complete design everyone meets everyone exactly once. In a transversal design the players stand in
lines, and each table takes one from every line; player `line * tables + i` is the i-th of a line. Those of
one line never meet, so they are the ones to leave out of an uneven field, or to seat together at the end.
"""

from collections.abc import Iterator

from tournaments.planning.finite_fields import FiniteField, is_prime_power, prime_powers
from tournaments.planning.problem import Plan

_Table = list[tuple[int, int]]
"""Players as (a copy of the field, an element of it). One more copy holds a player who stays put."""


def designs(tables: int, seats: int, rounds: int) -> Iterator[Plan]:
    """The plan of each construction that fits. It may have fewer rounds than were asked for."""
    if complete := complete_rounds(tables, seats, rounds):
        yield complete
    if tables == 1:
        yield [[list(range(seats))]]
    elif seats > 2:
        for construction in (polynomial_rounds, logarithm_rounds):
            if plan := construction(tables, seats, rounds):
                yield plan + _within_lines(tables, seats, rounds - len(plan))


def complete_rounds(tables: int, seats: int, rounds: int) -> Plan:
    """Up to `rounds` rounds of a complete design, or none if no known family has this size."""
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


def polynomial_rounds(tables: int, seats: int, rounds: int) -> Plan:
    """A transversal design: line `f` moves by f(x) tables in round x, over a product of finite fields.

    Polynomials of degree d agree at most d times. So nobody meets twice while the lines can all be linear,
    and where seats outnumber tables the higher degrees keep the meetings as few as they can be.
    """
    fields = [FiniteField(prime**exponent) for prime, exponent in prime_powers(tables)]
    smallest = min(field.order for field in fields)
    # In a product of fields either the lines or the rounds must differ in every factor.
    by_line = len(fields) > 1 and seats <= smallest
    plan = []
    for x in range(min(rounds, tables if by_line else smallest)):
        seating = [[0] * seats for _ in range(tables)]
        for line in range(seats):
            turned, stride = [0], 1
            for field in fields:
                if by_line:
                    shift = field.multiply(line, x // stride % field.order)
                else:
                    shift = _evaluate(field, line, x, base=tables, stride=stride)
                turned = [field.add(i, shift) * stride + low for i in range(field.order) for low in turned]
                stride *= field.order
            for table, i in zip(seating, turned, strict=True):
                table[line] = line * tables + i
        plan.append(seating)
    return plan


def logarithm_rounds(tables: int, seats: int, rounds: int) -> Plan:
    """For one table fewer than a prime power: line y moves by log(x - y) in round x, with no repeat."""
    if not is_prime_power(tables + 1) or seats > tables:
        return []
    field = FiniteField(tables + 1)
    shifts = [[0] * seats] + [
        [field.log[field.add(x, y, times=-1)] for y in range(seats)]
        for x in range(seats, field.order)[:rounds]
    ]
    return [
        [[line * tables + (i + shift) % tables for line, shift in enumerate(moves)] for i in range(tables)]
        for moves in shifts[:rounds]
    ]


def _evaluate(field: FiniteField, line: int, x: int, *, base: int, stride: int) -> int:
    """The polynomial whose coefficients, from x upwards, are the digits of `line`."""
    value, power = 0, x
    while line:
        line, digit = divmod(line, base)
        value = field.add(value, field.multiply(digit // stride % field.order, power))
        power = field.multiply(power, x)
    return value


def _within_lines(tables: int, seats: int, rounds: int) -> Plan:
    """Rounds in which each line of a transversal design plays among itself (an affine geometry)."""
    if rounds == 0 or tables % seats:
        return []
    # With fewer tables than seats, a second round would bring repeats.
    inner = max(designs(tables // seats, seats, rounds if tables >= seats * seats else 1), key=len)
    return [
        [[line * tables + player for player in table] for line in range(seats) for table in seating]
        for seating in inner
    ]
