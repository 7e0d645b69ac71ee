from typing import Any

from django.utils.translation import gettext as _

from league.commands import TrikonCommand
from league.ledger.verify import verify
from league.refusals import Refused


class Command(TrikonCommand):
    help = "Check every balance, hand and prize against the ledger."
    database = "existing"

    def handle(self, *args: Any, **options: Any) -> None:
        verdict = verify()
        if self.as_json:
            self.emit({"ok": verdict.ok, **verdict._asdict()})
        elif verdict.ok:
            message = _("The books agree. Hands replayed: %(hands)s. Transfers: %(transfers)s.")
            self.stdout.write(message % verdict._asdict())
        else:
            self.stdout.write("\n".join(verdict.problems))
        if not verdict.ok:
            message = _("The books do not agree (mismatches: %(count)s). The first: %(first)s")
            raise Refused(message % {"count": len(verdict.problems), "first": verdict.problems[0]})
