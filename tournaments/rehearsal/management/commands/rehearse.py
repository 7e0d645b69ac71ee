import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.commands import TrikonCommand
from league.refusals import Refused
from tournaments.events.formats import format_choices
from tournaments.events.models import Tournament
from tournaments.events.models.tournament import new_seed
from tournaments.rehearsal import rehearse

FLAGS = {"format": "format", "table_size": "table_size", "rounds": "round_count", "hands": "hands_per_round"}


class Command(TrikonCommand):
    help = "Have bots play a whole tournament, and print its standings."
    database = "create"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--game", required=True, choices=list(GAMES))
        field = parser.add_mutually_exclusive_group(required=True)
        field.add_argument("--roster", type=Path, metavar="FILE", help="the members of this list play")
        field.add_argument("--players", type=int, metavar="N", help="this many sample players play")
        parser.add_argument("--format", choices=[name for name, _label in format_choices()])
        parser.add_argument("--table-size", type=int, metavar="K")
        parser.add_argument("--rounds", type=int, metavar="R")
        parser.add_argument("--hands", type=int, metavar="H", help="in each round")
        parser.add_argument("--seed", type=int, metavar="S", help="one seed gives one result")
        parser.add_argument("--records", type=Path, metavar="FILE", help="write every hand's record here")
        parser.add_argument("--keep", action="store_true", help="use the site's own database, and keep it")

    def handle(self, *args: Any, **options: Any) -> None:
        settings = {name: options[flag] for flag, name in FLAGS.items() if options[flag] is not None}
        seed = new_seed() if options["seed"] is None else options["seed"]
        # One transaction: a refusal leaves nothing, and a running site's clocks never see it half played.
        with transaction.atomic():
            rehearse.require_no_real_tournament()
            roster = options["roster"]
            players = (
                rehearse.roster_players(roster) if roster else rehearse.sample_players(options["players"])
            )
            tournament = rehearse.rehearse(players, game=options["game"], seed=seed, **settings)
            if options["records"]:
                write_records(tournament, options["records"])
        report = rehearse.report(tournament)
        if self.as_json:
            self.emit(report | {"seed": seed})
            return
        heading = _("%(name)s. Hands played: %(hands)s. Seed: %(seed)s.")
        self.stdout.write(heading % {"name": tournament.name, "hands": report["hands"], "seed": seed})
        width = max(len(row["name"]) for row in report["standings"])
        for row in report["standings"]:
            self.stdout.write(f"{row['place']:>4}  {row['name']:<{width}}  {row['score']:>+8}")


def write_records(tournament: Tournament, path: Path) -> None:
    try:
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(record) + "\n" for record in rehearse.hand_records(tournament))
    except OSError as error:
        message = _("Cannot write %(file)s (%(reason)s). Choose another place for it.")
        raise Refused(message % {"file": path, "reason": error.strerror}) from error
