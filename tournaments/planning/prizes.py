"""Splitting a pool of chips by place, exactly."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from django.utils.translation import gettext as _

from league.refusals import Refused

MAX_PAID_PLACES = 1000
_MAX_CHARACTERS = 12 * MAX_PAID_PLACES
_SHARE = re.compile(r"[0-9]{1,3}([.,][0-9]{1,6})?")
_DEFAULT_SHARES = (
    (28, (37, 22, 15, 11, 8, 7)),
    (15, (45, 25, 15, 10, 5)),
    (7, (50, 30, 20)),
    (4, (60, 40)),
)


def default_shares(entries: int) -> list[int]:
    return next((list(shares) for least, shares in _DEFAULT_SHARES if entries >= least), [100])


def part_of_pool(shares: Sequence[Decimal | Fraction | int], places: Sequence[int]) -> dict[int, Fraction]:
    """What each player in a place gets. Ties share their places, and a small field scales the shares up."""
    existing = [Fraction(share) for share in shares[: len(places)]]
    total = sum(existing, Fraction())
    return {
        place: sum(existing[place - 1 : place - 1 + tied]) / total / tied
        for place, tied in Counter(places).items()
    }


def split_pool(
    pool: int, shares: Sequence[Decimal | Fraction | int], places: Sequence[int], earlier: Sequence[int] = ()
) -> list[int]:
    """Each finisher's prize. `places` is in order of entry, which settles the last odd chip.

    `earlier` are their prizes before another player was disqualified. Nobody loses an odd chip by that.
    """
    if pool < 0:
        raise Refused(_("A prize pool cannot be below zero."))
    _check_shares(shares)
    _check_places(places)
    due = {place: pool * part for place, part in part_of_pool(shares, places).items()}
    prizes = [int(due[place]) for place in places]
    by_claim = sorted(range(len(places)), key=lambda entry: (-(due[places[entry]] % 1), places[entry]))
    for entry in by_claim[: pool - sum(prizes)]:
        prizes[entry] += 1
    for entry, had in enumerate(earlier):
        if prizes[entry] == had - 1:
            gainers = [other for other in reversed(by_claim) if prizes[other] > earlier[other]]
            prizes[max(gainers, key=lambda other: prizes[other] - due[places[other]])] -= 1
            prizes[entry] = had
    return prizes


def parse_shares(text: str) -> list[Decimal]:
    """Read percentages as people type them: 50/30/20, or 50, 30, 20, or 33,5 / 33,5 / 33."""
    if len(text) > _MAX_CHARACTERS:
        raise _too_many_places()
    text = " ".join(text.replace("%", " ").split())
    # A comma may separate two shares or be a decimal point. Take the reading that adds up to 100.
    separators = [r"[/;–-]"] if re.search(r"[/;–-]", text) else [" ?, ?| ", " ?, | "]
    readings = [
        [Decimal(word.replace(",", ".")) for word in words]
        for words in ([word.strip() for word in re.split(separator, text)] for separator in separators)
        if all(_SHARE.fullmatch(word) for word in words)
    ]
    if not readings:
        raise Refused(_("Write the prize shares as percentages by place, such as 50/30/20."))
    shares = next((reading for reading in readings if sum(reading) == 100), readings[0])
    _check_shares(shares)
    return shares


def _too_many_places() -> Refused:
    return Refused(_("The number of paid places can be at most %(most)s.") % {"most": MAX_PAID_PLACES})


def _check_shares(shares: Sequence[Decimal | Fraction | int]) -> None:
    if len(shares) > MAX_PAID_PLACES:
        raise _too_many_places()
    total = sum((Fraction(share) for share in shares), Fraction())
    if total != 100:
        shown = format((Decimal(total.numerator) / total.denominator).normalize(), "f")
        raise Refused(_("The prize shares add up to %(total)s; make them add up to 100.") % {"total": shown})
    if any(share < 0 for share in shares) or shares[0] == 0:
        raise Refused(_("Give first place a share above zero, and no place a share below zero."))


def _check_places(places: Sequence[int]) -> None:
    expected = 1
    for place, tied in sorted(Counter(places).items()):
        if place != expected:
            raise Refused(
                _("Places run like 1, 2, 2, 4, with a gap only after a tie; change %(found)s to %(due)s.")
                % {"found": place, "due": expected}
            )
        expected += tied
