"""What matches do to ratings: Weng and Lin's update for the Plackett-Luce model, with openskill's constants.

A match is read as a draw for each place in turn, among those who are left, in which a player's chance is
their weight over the weight of all. A rating moves by one draw won, less the chances of the draws that the
player was in. Running sums give that for a whole field in one pass. Players who tie get the mean over the
orders that break the tie.
"""

from collections.abc import Collection, Iterator
from itertools import combinations, groupby
from math import comb, exp, sqrt
from typing import NamedTuple

from league.seasons.models import shown_rating

MU, SIGMA, BETA, TAU, KAPPA = 25.0, 25 / 3, 25 / 6, 25 / 300, 0.0001
MAX_EXACT_TIE = 8
"""The exact mean over a tie's orders takes 2ⁿ steps. In a larger tie, the players' mean weight stands in."""

Match = dict[int, int]
"""Ranks by player id."""


class RatingState(NamedTuple):
    mu: float = MU
    sigma: float = SIGMA
    matches: int = 0
    change: int = 0


class Exposure(NamedTuple):
    """Over some draws, the sums of 1 / w and of 1 / w², where w is the weight of all who are in the draw."""

    first: float = 0
    second: float = 0

    def plus(self, other: "Exposure") -> "Exposure":
        return Exposure(self.first + other.first, self.second + other.second)


def rate_night(matches: Collection[Match], states: dict[int, RatingState]) -> list[int]:
    """Update `states` with a night's matches, and return the ids of the players who were rated."""
    began: dict[int, int] = {}
    for match in matches:
        if len(match) < 2:
            continue
        before = {pk: states.get(pk, RatingState()) for pk in match}
        for pk, mu, sigma in _rate_match(match, before):
            change = shown_rating(mu) - began.setdefault(pk, shown_rating(before[pk].mu))
            states[pk] = RatingState(mu, sigma, before[pk].matches + 1, change)
    return list(began)


def _rate_match(match: Match, before: dict[int, RatingState]) -> Iterator[tuple[int, float, float]]:
    best_first = sorted(match, key=lambda pk: (match[pk], pk))
    variance = {pk: before[pk].sigma ** 2 + TAU**2 for pk in best_first}
    spread = sqrt(sum(own + BETA**2 for own in variance.values()))
    weights = {pk: exp(before[pk].mu / spread) for pk in best_first}
    below, above = sum(weights.values()), Exposure()
    for _rank, group in groupby(best_first, key=match.__getitem__):
        tied = {pk: weights[pk] for pk in group}
        below -= sum(tied.values())
        own, whole = (_every_order if len(tied) <= MAX_EXACT_TIE else _mean_order)(tied, below)
        for pk, weight in tied.items():
            exposure, sigma = above.plus(own[pk]), sqrt(variance[pk])
            chances = weight * exposure.first
            learned = (sigma / spread) ** 3 * (chances - weight**2 * exposure.second)
            mu = before[pk].mu + variance[pk] / spread * (1 - chances)
            yield pk, mu, sigma * sqrt(max(1 - learned, KAPPA))
        above = above.plus(whole)


def _every_order(tied: dict[int, float], below: float) -> tuple[dict[int, Exposure], Exposure]:
    """The draws for a tie's places, as each tied player meets them and as everyone below does."""
    own, whole = dict.fromkeys(tied, Exposure()), Exposure()
    for size in range(1, len(tied) + 1):
        for left in combinations(tied, size):
            draw = _draw(below + sum(tied[pk] for pk in left), 1 / comb(len(tied), size))
            whole = whole.plus(draw)
            own.update({pk: own[pk].plus(draw) for pk in left})
    return own, whole


def _mean_order(tied: dict[int, float], below: float) -> tuple[dict[int, Exposure], Exposure]:
    """Efron's approximation of `_every_order`, which is exact between equals."""
    own, whole, weight = Exposure(), Exposure(), sum(tied.values())
    for size in range(1, len(tied) + 1):
        left = size / len(tied)
        own = own.plus(_draw(below + weight * left, left))
        whole = whole.plus(_draw(below + weight * left, 1))
    return dict.fromkeys(tied, own), whole


def _draw(weight: float, likelihood: float) -> Exposure:
    return Exposure(likelihood / weight, likelihood / weight**2)
