from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from league.backups.making import make_backup
from league.commands import TrikonCommand


class Command(TrikonCommand):
    help = "Copy everything into one file, while play goes on."
    database = "existing"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="such as club.trikon; an older backup is replaced")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        made = make_backup(Path(file))
        if self.as_json:
            self.emit({"file": str(made.path.absolute()), "rows": made.rows, "bytes": made.size})
        else:
            message = _("Saved the club to %(path)s. Keep it private: it holds sign-in links and cards.")
            self.stdout.write(message % {"path": made.path.absolute()})
