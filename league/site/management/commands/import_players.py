from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils.translation import gettext as _

from league.commands import TrikonCommand
from league.formatting import grouped
from league.membership.roster_import import (
    MemberStep,
    missing_members,
    plan_roster,
    read_members,
    save_roster,
    summary_text,
)
from league.players.import_plan import ADDED, UNCHANGED, UPDATED, Decisions, ImportPlan
from league.sheets.files import ENCODINGS, read_file
from league.sheets.reading import ReadOptions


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
        choices = ReadOptions(encoding=options["encoding"], decimal_mark=options["decimal"])
        roster = read_members(read_file(options["file"]), choices)
        plan = plan_roster(roster, {})
        missing = [member.full_label for member in missing_members(plan)]
        stopped = bool(plan.unsettled) and not (options["skip_problems"] and plan.steps)
        if not stopped and not options["dry_run"]:
            plan = save_roster(roster, Decisions(skip_problems=options["skip_problems"]), by=None)
        if self.as_json:
            self.emit(self.as_data(plan) | {"missing": missing})
        elif not stopped:
            self.describe(plan, missing, dry_run=options["dry_run"])
        for note in roster.notes:
            self.stderr.write(note, style_func=str)
        for problem in plan.unsettled:
            self.stderr.write(_("Row %(row)s: %(message)s") % problem._asdict())
        if stopped:
            advice = _("Nothing was saved. Mend these rows, or leave them out with --skip-problems.")
            raise CommandError(advice if plan.steps else _("Nothing was saved."))

    def as_data(self, plan: ImportPlan[MemberStep]) -> dict[str, object]:
        rows = {
            outcome: [s.summary() for s in plan.those(outcome)] for outcome in (ADDED, UPDATED, UNCHANGED)
        }
        differences = [s.summary() | {"booked": s.difference.booked} for s in plan.steps if s.difference]
        return {**rows, "differences": differences, "problems": [one._asdict() for one in plan.unsettled]}

    def describe(self, plan: ImportPlan[MemberStep], missing: list[str], *, dry_run: bool) -> None:
        for step in plan.steps:
            if step.outcome in (ADDED, UPDATED):
                details = " · ".join(str(value) for value in step.summary().values() if value)
                self.stdout.write(f"{'+' if step.outcome == ADDED else '~'} {details}")
            if step.difference:
                figures = {
                    "booked": grouped(step.difference.booked),
                    "listed": grouped(step.difference.listed),
                }
                said = _("In the books: %(booked)s. In the list: %(listed)s.") % figures
                self.stdout.write(f"! {step.player.full_label} · {said}")
        self.stdout.write(summary_text(plan))
        if missing:
            self.stdout.write(_("Members who are not in this list") + ": " + ", ".join(missing))
        if dry_run:
            self.stdout.write(_("Nothing was saved."))
