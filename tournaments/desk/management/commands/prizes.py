import re
from typing import Any

from django.core.management.base import CommandParser
from django.utils.translation import gettext as _

from league.commands import TrikonCommand
from league.refusals import Refused
from tournaments.planning.prizes import parse_shares, split_pool


class Command(TrikonCommand):
    help = "Split a prize pool by place."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--pool", type=int, required=True, metavar="N", help="the chips to split")
        parser.add_argument("--shares", required=True, help="percentages by place, such as 50,30,20")
        parser.add_argument(
            "--places", required=True, help="each player's place, in order of entry, such as 1,2,2,4"
        )

    def handle(self, *, pool: int, shares: str, places: str, **options: Any) -> None:
        finishers = _parse_places(places)
        prizes = split_pool(pool, parse_shares(shares), finishers)
        if self.as_json:
            self.emit(prizes)
            return
        rows = [(_("Place"), _("Prize")), *zip(map(str, finishers), map(str, prizes), strict=True)]
        left, right = (max(map(len, column)) for column in zip(*rows, strict=True))
        for place, prize in rows:
            self.stdout.write(f"{place:>{left}}  {prize:>{right}}")


def _parse_places(text: str) -> list[int]:
    words = re.split(r"\s*,\s*|\s+", text.strip())
    if not all(re.fullmatch("[0-9]{1,6}", word) for word in words):
        raise Refused(_("Write the places as whole numbers with commas between them, such as 1,2,2,4."))
    return [int(word) for word in words]
