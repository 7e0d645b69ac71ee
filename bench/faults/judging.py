"""Holding what the phones and the desk were told against what the database and the servers kept."""

from collections import Counter
from hashlib import sha256
from typing import Any, NamedTuple

from bench.faults.desk import Books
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


def broken_books(books: Books, found: dict[str, Any]) -> list[str]:
    """The members' chips are held against the desk's own sums, which owe nothing to `verify`."""
    kept = {int(member): chips for member, chips in found["balances"]}
    broken = [
        f"Member {member} should have {chips} chips, and has {kept.get(member)}."
        for member, chips in books.balances.items()
        if kept.get(member) != chips
    ]
    played, stored = Counter(books.nights), Counter(found["nights"])
    broken += [f"{name} is missing." for name in played - stored]
    broken += [f"{name} is stored twice, or was never played out." for name in stored - played]
    return books.mismatches + broken


class Received(NamedTuple):
    """What the servers around the site hold at the end."""

    private: dict[int, list[str]]
    """The messages of each member."""
    group: list[str]
    files: dict[str, bytes]


def broken_deliveries(books: Books, received: Received, found: dict[str, Any], repeats: int) -> list[str]:
    """`repeats` is how many messages may have come again, since a fault took their answer."""
    broken = [
        f"Member {member} was not told of their prize in {name}."
        for member, name in books.winners
        if not any(name in text and "prize" in text for text in received.private.get(member, []))
    ]
    broken += [
        f"The group was not told the results of {name}."
        for name in books.nights
        if not any(f"🏆 {name}" in text for text in received.group)
    ]
    arrived = len(received.group) + sum(map(len, received.private.values()))
    if not found["sent"] <= arrived <= found["sent"] + repeats:
        broken.append(f"{arrived} messages arrived, of {found['sent']} that were sent.")
    digests = {name: sha256(content).hexdigest() for name, content in received.files.items()}
    broken += [
        f"The host's {name} is missing or out of date."
        for name, digest in found["published"].items()
        if digests.get(name) != digest
    ]
    pages = b"".join(content for name, content in received.files.items() if name.endswith(".html"))
    return broken + [f"{name} is not published." for name in books.nights if name.encode() not in pages]
