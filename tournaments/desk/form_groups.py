"""How the tournament form is laid out: a few questions first, and all the rest folded away."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _

FIRST = ("starts_at", "table_size", "round_count", "name")
FOLDED = [
    (_("Levels and rebuys"), "levels level_minutes level_hands open_until_level max_rebuys"),
    (
        _("Chips and clocks"),
        "starting_chips hands_per_round round_minutes break_seconds turn_seconds reserve_seconds gap_seconds",
    ),
    (_("Scoring and the final"), "scoring final_table absence_score tie_breaks"),
    (_("Getting in"), "max_entries late_entry self_entry check_in"),
    (_("Buy-in and prizes"), "buy_in fee added_chips shares"),
    (_("Season"), "season weight"),
]
NAMED = {"format", "real_cards", *FIRST, *(name for _title, names in FOLDED for name in names.split())}
ONLY_FOR = {
    "knockout": "levels level_minutes level_hands open_until_level max_rebuys",
    "rounds": "round_count hands_per_round round_minutes real_cards scoring final_table absence_score "
    "tie_breaks",
    "dealt": "turn_seconds reserve_seconds gap_seconds",
}
"""Settings that apply only to a knockout, to Rounds and Swiss, or where the site deals."""
NEEDS = {name: need for need, names in ONLY_FOR.items() for name in names.split()}
NEVER_IGNORED = {"real_cards", "final_table"}
"""A knockout is refused with either, so each stays in sight for as long as it is set."""


def out_of_sight(format: str, real_cards: bool) -> set[str]:
    """The settings that do not apply. tournament-form.js hides the same ones."""
    knockout = format == "knockout"
    holds = {"knockout": knockout, "rounds": not knockout, "dealt": knockout or not real_cards}
    return {name for name, need in NEEDS.items() if not holds[need]} - NEVER_IGNORED


class Group(NamedTuple):
    title: str
    fields: list[forms.BoundField]
    game: str = ""
    """The game that it belongs to, if only to one."""
    problem: str = ""
    """What is wrong with its fields taken together."""

    @property
    def has_errors(self) -> bool:
        return bool(self.problem) or any(field.errors for field in self.fields)


def folded_groups(form: forms.Form, settings: list[str], shown_first: Collection[str]) -> Iterator[Group]:
    """A setting that no group names goes into the last, so that none is ever missing from the form."""
    rest = " ".join(name for name in settings if name not in NAMED)
    for title, names in [*FOLDED, (_("More"), rest)]:
        if fields := [form[name] for name in names.split() if name not in shown_first]:
            yield Group(str(title), fields)
