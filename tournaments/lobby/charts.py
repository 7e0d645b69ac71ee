"""A line chart. Positions are percentages, so it fills any width while its text keeps its size."""

from collections.abc import Sequence
from datetime import datetime
from math import ceil, floor, log10
from typing import NamedTuple

MAX_POINTS = 40
MAX_DOTS = 16
GRID_LINES = 4


class Point(NamedTuple):
    """Coordinates as text, since a template would localise a number with a decimal comma."""

    x: str
    y: str


class Curve(NamedTuple):
    name: object
    path: str
    dots: list[Point]
    last: float


class Chart(NamedTuple):
    curves: list[Curve]
    grid: list[tuple[str, int]]
    """Heights, with their values."""
    rows: list[tuple[datetime | None, list[float]]]
    """The same figures as text. None stands for the start."""
    top: int
    last_day: datetime


def line_chart(days: Sequence[datetime], series: Sequence[tuple[object, Sequence[float]]]) -> Chart | None:
    """Each series has a value at the start and one after each day. A long run is thinned evenly."""
    if not (days and series):
        return None
    count = min(len(days), MAX_POINTS)
    stops = [round(stop * len(days) / count) for stop in range(count + 1)]
    drawn = [values[stop] for _name, values in series for stop in stops]
    ticks = _ticks(min(drawn), max(drawn))

    def height(value: float) -> str:
        return f"{100 * (ticks[-1] - value) / (ticks[-1] - ticks[0]):.2f}"

    curves = []
    for name, values in series:
        spots = [Point(f"{100 * stop / len(days):.2f}", height(values[stop])) for stop in stops]
        dots = spots[1:] if len(series) == 1 and count <= MAX_DOTS else spots[-1:]
        curves.append(Curve(name, " ".join(",".join(spot) for spot in spots), dots, values[-1]))
    rows = [(days[stop - 1] if stop else None, [values[stop] for _name, values in series]) for stop in stops]
    return Chart(curves, [(height(tick), tick) for tick in ticks], rows, ticks[-1], days[-1])


def _ticks(low: float, high: float) -> range:
    """Round whole numbers that span the values."""
    rough = max((high - low) / GRID_LINES, 1)
    power = 10 ** floor(log10(rough))
    step = next(power * digit for digit in (1, 2, 5, 10) if power * digit >= rough)
    first = floor(low / step)
    return range(first * step, max(ceil(high / step), first + 1) * step + 1, step)
