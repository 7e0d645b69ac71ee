"""What a place is worth. Points are fractions, so that ranks are decided on exact values."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import isqrt
from typing import TYPE_CHECKING, NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from league.seasons.models import Night, Season


class Scheme(NamedTuple):
    label: "StrOrPromise"
    explanation: "StrOrPromise"
    for_place: Callable[["Season", "Night", int], Fraction] | None
    """What a place earns when it is held alone, before the night's weight. None if chips decide."""


def players_beaten(season: "Season", night: "Night", place: int) -> Fraction:
    return Fraction(night.field_size - place + 1)


def fixed_table(season: "Season", night: "Night", place: int) -> Fraction:
    listed = read_place_points(season.place_points)
    return Fraction(season.turning_up_points) + (listed[place - 1] if place <= len(listed) else 0)


def square_root(season: "Season", night: "Night", place: int) -> Fraction:
    return 10 * _root(night.field_size * place) / place * _buy_in_factor(max(night.buy_in, 1))


@lru_cache(maxsize=4096)
def _root(number: int) -> Fraction:
    """Squares come out first, so that √8 is exactly twice √2 and equal totals stay equal."""
    whole = next(root for root in range(isqrt(number), 0, -1) if number % (root * root) == 0)
    return whole * Fraction(Decimal(number // (whole * whole)).sqrt())


@lru_cache(maxsize=256)
def _buy_in_factor(buy_in: int) -> Fraction:
    return 1 + Fraction((buy_in + Decimal("0.25")).log10())


@lru_cache(maxsize=64)
def read_place_points(text: str) -> tuple[Fraction, ...]:
    """From 10/7/5, or 10, 7, 5, or 7,5 / 5 / 2,5."""
    if re.search(r"[/;]", text):
        words = [word.strip().replace(",", ".") for word in re.split(r"[/;]", text)]
    else:
        # With spaces about, a comma between digits may be a decimal point, so it is left to be refused.
        words = re.split(r"\s*,\s+|\s+" if re.search(r"\s", text.strip()) else ",", text.strip())
    if not all(re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,4})?", word) for word in words):
        raise ValidationError(_("Write the points by place, first place first, such as 10/7/5/3/1."))
    return tuple(map(Fraction, words))


def check_place_points(text: str) -> None:
    read_place_points(text)


DEFAULT_SCHEME, FIXED_TABLE, SQUARE_ROOT, CHIPS = "players_beaten", "fixed_table", "square_root", "chips"
SCHEMES = {
    DEFAULT_SCHEME: Scheme(
        _("Players beaten"),
        _("One point for playing, and one for each player who finishes below you."),
        players_beaten,
    ),
    FIXED_TABLE: Scheme(
        _("Fixed table"), _("Each place has its own points, whatever the size of the field."), fixed_table
    ),
    SQUARE_ROOT: Scheme(
        _("Square root"),
        _("Place k of n, with buy-in b, gives 10 · √(n / k) · (1 + log₁₀(b + 0.25))."),
        square_root,
    ),
    CHIPS: Scheme(
        pgettext_lazy("scheme", "Chips"), _("Points are the club chips won, less the club chips paid."), None
    ),
}


def scheme_choices() -> list[tuple[str, "StrOrPromise"]]:
    return [(name, scheme.label) for name, scheme in SCHEMES.items()]


def points_for(
    season: "Season", night: "Night", place: int | None, shared_by: int = 1, chips_won: int = 0
) -> Fraction:
    """Players who share a place get the mean of the places that they cover. `night` need not be saved."""
    for_place = SCHEMES[season.scheme].for_place
    if for_place is None:
        return chips_won * Fraction(night.weight)
    if place is None:
        return Fraction()
    total = sum((for_place(season, night, k) for k in range(place, place + shared_by)), Fraction())
    return total / shared_by * Fraction(night.weight)
