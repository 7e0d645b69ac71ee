"""Transversal designs: the players stand in lines, and each table takes one from every line.

Player `line * tables + i` is the i-th of a line. Those of one line never meet, which makes them the ones to
leave out of an uneven field, and the ones to seat together once the other rounds are used up.
"""

from tournaments.planning.designs.fields import FiniteField, is_prime_power, prime_powers
from tournaments.planning.problem import Plan


def polynomial_rounds(tables: int, seats: int, rounds: int) -> Plan:
    """Line `f` moves by f(x) tables in round x, over a product of finite fields.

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
