"""The base class of `trikon` commands: `--json` and one-line errors."""

import json
import sys
from argparse import SUPPRESS
from typing import Any, Literal, NoReturn

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.translation import gettext as _

from league.database import open_database
from league.refusals import Refused


class TrikonCommand(BaseCommand):
    """Write `handle`, and raise `Refused` or `CommandError` with a sentence for bad input."""

    database: Literal["none", "create", "existing"] = "none"
    """`create` makes or migrates the database first; `existing` refuses a folder that holds none."""
    offers_json = True
    as_json = False
    requires_system_checks: Any = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }
    from_terminal = False
    """False under `call_command`."""

    def run_from_argv(self, argv: list[str]) -> None:
        self.from_terminal = True
        super().run_from_argv(argv)

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser("trikon", subcommand, allow_abbrev=False, **kwargs)
        json_help = "print the answer as JSON, and nothing else" if self.offers_json else SUPPRESS
        parser.add_argument("--json", action="store_true", help=json_help)

        def error(message: str) -> NoReturn:
            sentence = _("%(problem)s; see “trikon %(command)s --help”.") % {
                "problem": message[:1].upper() + message[1:].rstrip("."),
                "command": subcommand,
            }
            if not self.from_terminal:
                raise CommandError(sentence)
            parser.exit(2, sentence + "\n")

        parser.error = error  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        self.as_json = bool(options.get("json"))
        try:
            # `call_command` runs inside a program that already has its database.
            if self.from_terminal and self.database != "none":
                open_database(create=self.database == "create")
            return super().execute(*args, **options)
        except (Refused, CommandError) as error:
            status = getattr(error, "returncode", 1)
            if not self.from_terminal:
                raise CommandError(str(error), returncode=status) from error
            sys.stderr.write(f"{error}\n")
            sys.exit(status)

    def emit(self, answer: object) -> None:
        """Print the command's whole answer as JSON."""
        self.stdout.write(json.dumps(answer, cls=DjangoJSONEncoder, ensure_ascii=False))
