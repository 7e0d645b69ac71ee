"""What a place is worth. Points are fractions, so that ranks are decided on exact values."""

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from league.seasons.models import Result, Season


class Scheme(NamedTuple):
    label: "StrOrPromise"
    explanation: "StrOrPromise"
    points: Callable[["Season", "Result", int], Fraction]
    """What the result would earn if it held the given place alone, before the night's weight."""


def players_beaten(season: "Season", result: "Result", place: int) -> Fraction:
    return Fraction(result.night.field_size - place + 1)


DEFAULT_SCHEME = "players_beaten"
SCHEMES = {
    DEFAULT_SCHEME: Scheme(
        _("Players beaten"),
        _("One point for playing, and one for each player who finishes below you."),
        players_beaten,
    ),
}


def scheme_choices() -> list[tuple[str, "StrOrPromise"]]:
    return [(name, scheme.label) for name, scheme in SCHEMES.items()]


def points_for(season: "Season", result: "Result") -> Fraction:
    """Players who share a place get the mean of the places that they cover."""
    covered = range(result.place, result.place + result.shared_by)
    total = sum((SCHEMES[season.scheme].points(season, result, place) for place in covered), Fraction())
    return total / result.shared_by * Fraction(result.night.weight)
