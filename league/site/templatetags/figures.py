"""How chips, points and places are written, in the reader's language."""

from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

from django import template
from django.utils.formats import number_format
from django.utils.html import format_html

from league.formatting import grouped

register = template.Library()

Figure = int | float | Decimal | Fraction
NO_FIGURE = "—"


@register.filter
def chips(value: Figure | str | None) -> str:
    """Grouped digits and a true minus sign. A figure that is not whole gets two decimals."""
    if value is None or isinstance(value, str):
        return value or NO_FIGURE
    if isinstance(value, int):
        # A large field's standings hold thousands of these.
        return grouped(value)
    return chips(int(value)) if value == int(value) else points(value)


@register.filter
def points(value: Figure) -> str:
    """Always two decimals, so that a column of them lines up."""
    exact = Fraction(value)
    rounded = (Decimal(abs(exact.numerator)) / exact.denominator).quantize(Decimal("0.01"), ROUND_HALF_UP)
    digits = number_format(rounded, 2, force_grouping=True)
    return f"−{digits}" if exact < 0 else digits


@register.filter
def signed(value: Figure | str | None) -> str:
    """A gain or a loss. The sign carries the meaning; the colour only repeats it."""
    if value is None or isinstance(value, str) or value == 0:
        return format_html('<span class="signed">{}</span>', chips(value))
    tone, sign = ("plus", "+") if value > 0 else ("minus", "")
    return format_html('<span class="signed signed-{}">{}{}</span>', tone, sign, chips(value))


@register.filter
def place(value: int | None) -> str:
    return format_html('<span class="place place-{}">{}</span>', value or 0, value or NO_FIGURE)
