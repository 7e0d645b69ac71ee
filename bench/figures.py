"""A measured figure beside its target."""

from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    target: str = ""
    met: bool = True


def percentile(values: Sequence[float], percent: float) -> float:
    ordered = sorted(values)
    return ordered[min(len(ordered) - 1, int(len(ordered) * percent / 100))] if ordered else float("nan")


def show(title: str, figures: Sequence[Figure]) -> int:
    """Print them as a Markdown table, and return an exit status: 1 if a target was missed."""
    print(f"\n{title}\n\n| What | Measured | Target |\n|---|---|---|")
    for what, measured, target, met in figures:
        print(f"| {what} | {measured} | {target}{'' if met else ' **missed**'} |", flush=True)
    return int(not all(figure.met for figure in figures))
