"""The amount picker."""

from collections.abc import Iterable
from typing import NamedTuple

from games.view import Offer

MOST_STOPS = 40


class Picker(NamedTuple):
    least: int
    most: int
    stops: str
    """The amounts that the slider and the − and + buttons go through. Any other can be typed."""


def picker_for(offers: Iterable[Offer]) -> Picker | None:
    """For the one move that takes an amount, unless that amount is fixed."""
    span = next((offer.span for offer in offers if offer.span), None)
    if span is None or span[0] == span[1]:
        return None
    return Picker(*span, " ".join(map(str, stops(*span))))


def stops(least: int, most: int) -> list[int]:
    """Both ends and round amounts between them, close together at the low end, where most bets are."""
    amounts, amount = [], least
    while amount < most:
        amounts.append(amount)
        size = 10 ** (len(str(amount)) - 1)
        step = max(1, size // 2 if amount < 5 * size else size)
        amount += step - amount % step
    return [*amounts[: MOST_STOPS - 1], most]
