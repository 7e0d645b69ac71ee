from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from league.backups import listing, scheduled
from league.backups.create import make_backup
from league.commands import TrikonCommand


class Command(TrikonCommand):
    help = "Copy everything into one file, while play goes on."
    database = "existing"

    def add_arguments(self, parser: ArgumentParser) -> None:
        where = parser.add_mutually_exclusive_group(required=True)
        where.add_argument("file", nargs="?", metavar="FILE", help="such as club.trikon")
        where.add_argument("--daily", action="store_true", help="add it to the site's own daily backups")

    def handle(self, *args: Any, file: str, daily: bool, **options: Any) -> None:
        made = scheduled.save_backup(listing.Occasion.DAILY) if daily else make_backup(Path(file))
        if self.as_json:
            self.emit({"file": str(made.path.absolute()), "rows": made.rows, "bytes": made.size})
        else:
            message = _("Saved the club to %(path)s. It holds the members' contact details.")
            self.stdout.write(message % {"path": made.path.absolute()})
