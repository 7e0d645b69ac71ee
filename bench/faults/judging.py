"""Holding what the phones were told against what the database kept."""

from collections import Counter
from typing import Any

from bench.phone import Tally


def broken_promises(tally: Tally, found: dict[str, Any]) -> list[str]:
    answered = Counter((tap.key, tap.move, tap.amount, tap.version) for tap in tally.taps if not tap.refusal)
    stored = Counter(map(tuple, found["moves"]))
    broken = [f"An answered move is missing: {move}" for move in answered - stored]
    broken += [f"A move is stored twice, or was never answered: {move}" for move in stored - answered]
    broken += [f"The clock moved for a player at {at}." for at in found["timed_out"]]
    broken += [f"A tournament is {status}." for status in found["statuses"] if status != "finished"]
    broken += [f"verify: {problem}" for problem in found["problems"]]
    if crashes := tally.failures["500"]:
        broken.append(f"{crashes} requests got status 500.")
    if not answered:
        broken.append("No move was answered.")
    return broken
