"""Checking the books, the hands and the pools against one another."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from league.audit.snapshot import snapshot
from league.audit.triggers import missing_triggers
from league.commands import damaged_sentence, find_damage, progress
from league.ledger.models import Transfer
from league.ledger.verifying import ledger_problems
from tournaments.payouts.season_verifying import season_prize_problems
from tournaments.payouts.verifying import pool_problems
from tournaments.tables.models import Hand
from tournaments.tables.verifying import all_hands


class Verdict(NamedTuple):
    hands: int
    transfers: int
    problems: list[str]

    @property
    def ok(self) -> bool:
        return not self.problems


def verify() -> Verdict:
    if damage := find_damage(thorough=True):
        return Verdict(0, 0, [damaged_sentence(damage)])
    with snapshot():
        message = _("The trigger %(name)s, which guards history, is missing. “trikon migrate” puts it back.")
        problems = [message % {"name": name} for name in missing_triggers()]
        problems += ledger_problems()
        hands = Hand.objects.count()
        problems += (fault for _hand, fault in progress(all_hands(), _("Hands"), hands) if fault)
        problems += pool_problems()
        problems += season_prize_problems()
        return Verdict(hands, Transfer.objects.count(), problems)
