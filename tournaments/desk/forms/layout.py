"""How the tournament form is laid out and explained: a few questions first, and the rest folded away."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django import forms
from django.utils.translation import gettext_lazy as _

from tournaments.events.formats import OPTIONAL_SETTINGS, Format

FIRST = ("starts_at", "table_size", "round_count", "name")
FOLDED = [
    (_("Venue and description"), "venue description"),
    (_("Levels"), "saved_structure levels level_minutes level_hands open_until_level"),
    (
        _("Chips and clocks"),
        "starting_chips hands_per_round round_minutes break_seconds turn_seconds reserve_seconds gap_seconds",
    ),
    (_("Scoring and the final"), "scoring final_table semi_finalists absence_score tie_breaks"),
    (_("Getting in"), "max_entries late_entry self_entry check_in"),
    (_("Buy-in and prizes"), "buy_in fee bounty added_chips shares"),
    (_("Rebuys and add-ons"), "max_rebuys add_on_chips add_on_price"),
    (_("Teams"), "team_best team_share team_shares teams_apart"),
    (_("Season"), "season division weight"),
]
TEAM_SETTINGS = ("team_best", "team_share", "team_shares", "teams_apart")
"""They are offered once the club has a team."""
NAMED = {"format", "real_cards", *FIRST, *(name for _title, names in FOLDED for name in names.split())}
DEALT_ONLY = ("turn_seconds", "reserve_seconds", "gap_seconds", "level_hands")
"""Settings that do not apply with real cards."""
HELP = {
    "venue": _("A name and an address. It goes on the night's page, its picture and the calendar."),
    "description": _("What to know before coming, such as how to get in or what to bring."),
    "real_cards": _(
        "The site seats the players and keeps the scores. "
        "Each table's chips are entered after the round. In a knockout, a scorer says who is out."
    ),
    "starting_chips": _("Table chips, which have nothing to do with a player's club balance."),
    "hands_per_round": _("Twelve go evenly round two, three or four seats."),
    "round_minutes": _("Give hands, minutes or both. With both, the round ends at whichever comes first."),
    "reserve_seconds": _("Spare time for the whole tournament, used when a turn runs over."),
    "scoring": _(
        "By place, a round gives the percentage of opponents beaten, so losing to a friend gains little."
    ),
    "final_table": _(
        "So many leaders play one more round for the top places. Leave it empty to have no final."
    ),
    "semi_finalists": _(
        "So many leaders play at several tables, seeded by the standings, and the best of each "
        "go on to the final. Leave it empty to go straight to the final."
    ),
    "level_hands": _("Give minutes, hands or both. With both, the level ends at whichever comes first."),
    "open_until_level": _("With 0, both close at the start."),
    "max_rebuys": _("A player who has lost all their chips may pay the buy-in again for new ones."),
    "add_on_chips": _("Each player may buy these once, until late entry closes. With 0 there is no add-on."),
    "add_on_price": _("Club chips. They all go into the prize pool."),
    "bounty": _("The part of each buy-in and rebuy that goes to whoever knocks that player out."),
    "max_entries": _("Later entries join a waiting list. Leave it empty for no limit."),
    "check_in": _("Whoever has not checked in by the start is left out and refunded."),
    "buy_in": _("Club chips that each player pays into the prize pool."),
    "added_chips": _("They go into the prize pool on top of the buy-ins."),
    "weight": _("With 2, this tournament gives double points."),
}


def out_of_sight(format: type[Format], real_cards: bool) -> set[str]:
    """The settings to ignore. tournament-form.js hides the same ones.

    One that the format refuses is never ignored, and stays in sight for as long as it is set.
    """
    unused = {name for name in OPTIONAL_SETTINGS if not format.uses(name)} - format.refused_settings.keys()
    return unused | set(DEALT_ONLY if real_cards and format.uses("real_cards") else ())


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
        if fields := [
            form[name] for name in names.split() if name in form.fields and name not in shown_first
        ]:
            yield Group(str(title), fields)
