"""Brute force, to compare the searches with."""

from itertools import combinations


def every_round(players, shape):
    if not shape:
        yield []
        return
    for table in combinations(players, shape[0]):
        for rest in every_round([p for p in players if p not in table], shape[1:]):
            if not rest or len(rest[0]) < len(table) or rest[0][0] > table[0]:
                yield [list(table), *rest]
