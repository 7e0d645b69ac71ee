"""Who banks."""

from collections.abc import Sequence

from games.bank.hand import BankHand
from games.bank.rules import BankRules
from games.protocols import Dealer
from games.text import gettext_noop

REASONS = {
    "lot": gettext_noop("The bank was drawn by lot."),
    "won": gettext_noop("The banker won and keeps the bank."),
    "lost": gettext_noop("The bank moved because the last banker lost."),
    "level": gettext_noop("The bank moved because the last banker won nothing."),
    "run_over": gettext_noop("The bank moved because the last banker's run reached the limit."),
    "short": gettext_noop("The bank moved because the last banker has too few chips."),
    "left": gettext_noop("The bank moved because the last banker left the table."),
    "nobody_else": gettext_noop("The bank stays because nobody else has the chips for it."),
}


def can_bank(rules: BankRules, stacks: Sequence[int], seat: int) -> bool:
    others = len(stacks) - stacks.count(0) - 1
    return others > 0 and stacks[seat] >= rules.win_pays * others


def pick_banker(
    rules: BankRules, stacks: Sequence[int], last: BankHand | None, vacated: bool
) -> Dealer | None:
    if last is None:
        seat = _search(rules, stacks, 0)
        return None if seat is None else Dealer(seat, 0, "lot")
    old, run = last.table.banker, last.table.run + 1
    gain = last.stacks[old] - last.table.stacks[old]
    vacated = vacated or old >= len(stacks)
    if vacated:
        reason = "left"
    elif gain <= 0:
        reason = "lost" if gain else "level"
    elif 0 < rules.max_bank_run <= run:
        reason = "run_over"
    elif not can_bank(rules, stacks, old):
        reason = "short"
    else:
        return Dealer(old, run, "won")
    seat = _search(rules, stacks, min(old + 1, len(stacks)))
    if seat is None:
        return None
    return Dealer(seat, 0, "nobody_else" if seat == old and not vacated else reason)


def _search(rules: BankRules, stacks: Sequence[int], first: int) -> int | None:
    clockwise = (*range(first, len(stacks)), *range(first))
    return next((seat for seat in clockwise if can_bank(rules, stacks, seat)), None)
