from typing import Any

from django.core.management.base import CommandParser
from django.utils.translation import gettext as _

from league.commands import TrikonCommand
from league.refusals import Refused
from tournaments.planning.meetings import count_meetings
from tournaments.planning.seating import plan_rounds

LIMITS = {"--players": (2, 2000), "--table-size": (2, 10), "--rounds": (1, 200)}
MAX_SEATS = 50_000


class Command(TrikonCommand):
    help = "Plan who sits where in each round."

    def add_arguments(self, parser: CommandParser) -> None:
        for flag, letter in zip(LIMITS, "NKR", strict=True):
            least, most = LIMITS[flag]
            parser.add_argument(flag, type=int, required=True, metavar=letter, help=f"from {least} to {most}")
        parser.add_argument("--seed", type=int, default=0, metavar="S", help="one seed gives one plan")

    def handle(self, *, players: int, table_size: int, rounds: int, seed: int, **options: Any) -> None:
        _check_limits(players, table_size, rounds)
        plan = plan_rounds(range(players), table_size, rounds, seed=seed)
        meetings = count_meetings(plan)
        if self.as_json:
            self.emit({"rounds": plan, "repeats": meetings.repeats, "max_meetings": meetings.max_meetings})
            return
        for number, tables in enumerate(plan, start=1):
            self._print_round(number, tables, players)
        self.stdout.write(
            _("Repeats: %(repeats)s. Most meetings of one pair: %(most)s.")
            % {"repeats": meetings.repeats, "most": meetings.max_meetings}
        )
        self.stdout.write(_("Players are numbered from 0. The first at a table banks or deals first."))

    def _print_round(self, number: int, tables: list[list[int]], players: int) -> None:
        rows = [(_("Table %(number)s") % {"number": n}, table) for n, table in enumerate(tables, start=1)]
        if byes := set(range(players)).difference(*tables):
            rows.append((_("Bye"), sorted(byes)))
        width, digits = max(len(label) for label, _table in rows), len(str(players - 1))
        self.stdout.write(_("Round %(number)s") % {"number": number})
        for label, table in rows:
            self.stdout.write(f"  {label:{width}}  " + "  ".join(f"{player:{digits}}" for player in table))
        self.stdout.write("")


def _check_limits(players: int, table_size: int, rounds: int) -> None:
    for (flag, (least, most)), given in zip(LIMITS.items(), (players, table_size, rounds), strict=True):
        if not least <= given <= most:
            raise Refused(
                _("Give %(flag)s a whole number from %(least)s to %(most)s.")
                % {"flag": flag, "least": least, "most": most}
            )
    if players * rounds > MAX_SEATS:
        raise Refused(
            _("For so many players, --rounds can be at most %(most)s.") % {"most": MAX_SEATS // players}
        )
