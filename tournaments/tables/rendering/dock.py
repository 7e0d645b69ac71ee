"""The dock under the felt: whose turn it is, the clock, the latest news, and the buttons."""

from collections.abc import Iterable
from datetime import datetime
from html import escape
from typing import NamedTuple

from django.utils.translation import gettext as _

from games.view import MoveOption
from tournaments.tables.models import Table
from tournaments.tables.rendering.felt import render_cached

MAX_STOPS = 40


class AmountPicker(NamedTuple):
    least: int
    most: int
    stops: str
    """The amounts that the slider and the − and + buttons go through. Any other can be typed."""


def picker_for(offers: Iterable[MoveOption]) -> AmountPicker | None:
    """For the one move that takes an amount, unless that amount is fixed."""
    span = next((offer.span for offer in offers if offer.span), None)
    if span is None or span[0] == span[1]:
        return None
    return AmountPicker(*span, " ".join(map(str, stops(*span))))


def stops(least: int, most: int) -> list[int]:
    """Both ends and round amounts between them, close together at the low end, where most bets are."""
    amounts, amount = [], least
    while amount < most:
        amounts.append(amount)
        size = 10 ** (len(str(amount)) - 1)
        step = max(1, size // 2 if amount < 5 * size else size)
        amount += step - amount % step
    return [*amounts[: MAX_STOPS - 1], most]


class Dock:
    def __init__(self, table: Table, language: str, *, to_act: str, latest: str, result: str) -> None:
        """`to_act` and `latest` are plain text; `result`, the last hand's, is HTML."""
        self.table, self.language, self.to_act, self.result = table, language, to_act, result
        self.waiting_prompt = escape(self._prompt())
        self.clock = self.news = ""
        if table.deadline and not table.paused_at:
            self.clock = (
                f'<p class="clock" role="timer" data-turn-ends="{milliseconds(table.turn_ends_at)}" '
                f'data-deadline="{milliseconds(table.deadline)}" data-seconds="{table.turn_seconds}">'
                f"{render_cached('clock_face', language)}</p>"
            )
        if to_act:
            self.news = f'<p class="dock-news">{escape(latest)}</p>'
        elif result:
            self.news = f'<p class="dock-news is-result">{result}</p>'

    def render(self, offers: tuple[MoveOption, ...], *, away: bool, timed_out: bool = False) -> str:
        body = ""
        if away:
            body = render_cached("dock_away", self.language)
        elif timed_out and not offers:
            body = render_cached("dock_timed_out", self.language)
        elif self.result and self.to_act and not offers:
            body = render_cached("dock_last", self.language, result=self.result)
        return self._wrap(body + self._buttons(offers), my_turn=True) if offers else self._wrap(body)

    def render_for_other_device(self, *, held: bool, taken: bool) -> str:
        """For a device that does not hold its player's seat. `held`: another does. `taken`: this one did."""
        return self._wrap(render_cached("dock_elsewhere", self.language, held=held, taken=taken))

    def _wrap(self, body: str, *, my_turn: bool = False) -> str:
        state = " is-closed" if self.table.closed else " is-paused" if self.table.paused_at else ""
        prompt = self.waiting_prompt
        if my_turn:
            state, prompt = " is-my-turn", escape(_("Your turn"))
        return (
            f'<div class="dock{state}" id="dock" tabindex="-1"><div class="dock-head">'
            f'<p class="dock-prompt">{prompt}</p>{self.clock}</div>{self.news}{body}</div>'
        )

    def _buttons(self, offers: tuple[MoveOption, ...]) -> str:
        worded = tuple((offer.name, offer.label.render(_), offer.span, offer.gives_up) for offer in offers)
        buttons = render_cached("dock_buttons", self.language, offers=worded, picker=picker_for(offers))
        # Put the turn in the ids and values. Otherwise the page would keep the last turn's typed amount, and
        # would skip the delay that guards a new button against stray taps.
        return buttons.replace('-TURN"', f'-{self.table.turn_version}"')

    def _prompt(self) -> str:
        table = self.table
        if table.closed:
            return _("Play at this table is over.")
        if table.paused_at:
            return _("Paused. The clocks are stopped.")
        if self.to_act:
            return _("%(to_act)s to move") % {"to_act": self.to_act}
        if table.real_cards:
            return _("This table plays with real cards.")
        if table.deserted_at:
            return _("Everyone is away. Play goes on when someone is back.")
        return _("The hand is over") if self.result else _("The cards are about to be dealt.")


def milliseconds(moment: datetime | None) -> str:
    return str(round(moment.timestamp() * 1000)) if moment else ""
