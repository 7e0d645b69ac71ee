from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils.translation import gettext as _

from league.commands import TrikonCommand
from league.ledger.roster_import import OUTCOMES, Plan, carry_out, plan_import
from league.players.roster.notes import reading_notes
from league.players.roster.reading import Choices, read_roster
from league.sheets.decoding import ENCODINGS
from league.sheets.files import read_file


class Command(TrikonCommand):
    help = "Add and update players from a CSV, TSV, XLSX, XLS, ODS or text file."
    database = "create"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="show what would happen, and save nothing")
        parser.add_argument("--skip-problems", action="store_true", help="import the rows that are sound")
        parser.add_argument(
            "--encoding", choices=list(ENCODINGS), default="", help="if names come out garbled"
        )
        parser.add_argument(
            "--decimal", choices=[".", ","], default="", metavar="MARK", help="the decimal mark: . or ,"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        choices = Choices(encoding=options["encoding"], decimal_mark=options["decimal"])
        roster = read_roster(read_file(options["file"]), choices)
        plan = plan_import(roster)
        stopped = bool(plan.problems) and not (options["skip_problems"] and plan.steps)
        if not stopped and not options["dry_run"]:
            plan = carry_out(roster, by=None, skip_problems=options["skip_problems"])
        if self.as_json:
            answer = {outcome: [step.summary() for step in plan.those(outcome)] for outcome in OUTCOMES}
            self.emit(answer | {"problems": [problem._asdict() for problem in plan.problems]})
        elif not stopped:
            self.describe(plan, dry_run=options["dry_run"])
        for problem in plan.problems:
            self.stderr.write(_("Row %(row)s: %(message)s") % problem._asdict())
        if stopped:
            advice = _("Nothing was saved. Mend these rows, or leave them out with --skip-problems.")
            raise CommandError(advice if plan.steps else _("Nothing was saved."))
        for note in reading_notes(roster):
            self.stderr.write(note, style_func=str)

    def describe(self, plan: Plan, *, dry_run: bool) -> None:
        for step in plan.steps:
            if step.outcome != "unchanged":
                details = " · ".join(str(value) for value in step.summary().values() if value)
                self.stdout.write(f"{'+' if step.outcome == 'added' else '~'} {details}")
        self.stdout.write(plan.in_words())
        if dry_run:
            self.stdout.write(_("Nothing was saved."))
