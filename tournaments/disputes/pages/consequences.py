"""A ruling's preview, in sentences and as a table."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from league.ledger.models import Account
from tournaments.disputes.changes import Line
from tournaments.disputes.drafts import Draft, Kind
from tournaments.disputes.rulings import Preview
from tournaments.events.models import Tournament


def explanation(kind: str) -> str:
    sentences: dict[str, str] = {
        Kind.DISMISS: _("The result stands, and the prizes that this dispute holds are released."),
        Kind.VOID: _("Everyone gets back what they lost in the hand, and gives back what they won."),
        Kind.MOVE: _("One player gives table chips to another."),
        Kind.PENALTY: _("The player loses this much, and nobody receives it."),
        Kind.DISQUALIFY: _("The player leaves after the hand in play and has no place. The others move up."),
        Kind.CORRECT: _("Give the chips that each player really had when the round ended."),
        Kind.UNDO: _("Its changes are reversed. Both rulings stay on record."),
    }
    return sentences[kind]


def consequences(tournament: Tournament, draft: Draft, seen: Preview) -> Iterator[str]:
    round, lines = seen.effect.round, seen.lines
    if draft.undoes and draft.undoes.kind == Kind.DISMISS:
        yield _("The dispute opens again, and holds the prizes at its table.")
    elif draft.dispute and draft.dispute.is_open and not draft.undoes:
        yield _("The dispute is closed, and the prizes that it holds are released.")
    if not lines:
        yield _("No stack, place, prize or season points change.")
    elif tournament.is_knockout and tournament.is_finished:
        if any(line.before.stack != line.after.stack for line in lines):
            yield _("The knockout stays finished. Those who have chips are placed by their stacks.")
    elif round is not None and round.is_open and not tournament.real_cards:
        yield _("Chips move once the hand in play is over. A seat gives up no more than it has.")
    elif round is not None:
        yield _("Only scores change. No stack is touched.")
    if lines and tournament.is_running:
        yield _("Play goes on, so places, prizes and points are shown as if it ended now.")
    if any(line.difference for line in lines):
        yield _("Prizes have been paid. Only the differences are posted, to the players' club balances.")
    if any(line.held and line.after.prize > line.before.prize for line in lines) and tournament.is_finished:
        yield _("A larger prize stays held while another dispute at its table is open.")
    if _leaves_a_debt(lines):
        yield _(
            "A player has spent chips that they must return. They will owe them, and cannot buy in meanwhile."
        )
    if lines and tournament.season and tournament.season.is_closed:
        yield _("The season is closed, so its table changes only if it is reopened.")


def _leaves_a_debt(lines: list[Line]) -> bool:
    returned = {line.entry.player_id: -line.difference for line in lines if line.difference < 0}
    accounts = Account.objects.filter(kind=Account.Kind.MEMBER, player__in=list(returned))
    return any(balance < returned[pk] for pk, balance in accounts.values_list("player_id", "balance"))


class Comparison(NamedTuple):
    headings: list[str]
    rows: list[tuple[Line, list[tuple[object, object]]]]
    """Each cell is a figure before and after."""
    posts: bool


def comparison(tournament: Tournament, lines: list[Line]) -> Comparison:
    """Only the columns in which something changes."""
    headings = {
        "stack": _("Stack"),
        "score": _("Total"),
        "final": pgettext("round", "Final"),
        "place": pgettext("rank", "Place"),
        "prize": _("Prize"),
        "points": _("Season points"),
    }
    if tournament.is_knockout:
        del headings["score"]
    shown = [
        name for name in headings if any(getattr(x.before, name) != getattr(x.after, name) for x in lines)
    ]
    rows = [
        (line, [(getattr(line.before, name), getattr(line.after, name)) for name in shown]) for line in lines
    ]
    return Comparison([headings[name] for name in shown], rows, any(line.difference for line in lines))
