from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from league.backups import archive
from league.commands import TrikonCommand
from league.database import lock_data_folder, migration_lock, set_damaged_database_aside
from league.site.restoring import restore_club


class Command(TrikonCommand):
    help = "Fill an empty site from a backup, on either database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="made by “trikon backup”, or by the site itself")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        with ExitStack() as held:
            header, lines = archive.read(held.enter_context(Path(file).open("rb")))
            held.callback(lock_data_folder().release)
            held.enter_context(migration_lock())
            if aside := set_damaged_database_aside():
                self.stderr.write(_("The damaged database is kept as %(path)s.") % {"path": aside})
            restored = restore_club(header, lines)
        if self.as_json:
            self.emit({"made_at": restored.made_at, "rows": restored.rows})
        else:
            message = _("Restored the club as it was at %(time)s. Check it with “trikon verify”.")
            self.stdout.write(message % {"time": f"{restored.made_at:%Y-%m-%d %H:%M} UTC"})
            if restored.is_signed_out:
                self.stdout.write(_("Everyone signs in again, with the card or password that they had."))
            if restored.is_paused:
                self.stdout.write(_("Play is paused until they have; resume it in the control room."))
