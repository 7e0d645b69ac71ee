"""The page that says by which rules a tournament is played."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from tournaments.events.models import Tournament
from tournaments.events.rule_words import house_rules_in_words
from tournaments.lobby.listing import listed

OF_ROUNDS = ("round_count", "hands_per_round", "round_minutes", "scoring", "tie_breaks", "final_table")
OF_A_KNOCKOUT = ("levels", "level_minutes", "level_hands", "open_until_level", "max_rebuys")
CLOCKS = ("turn_seconds", "reserve_seconds")
GETTING_IN = ("late_entry", "max_entries", "buy_in", "fee", "added_chips", "shares")


def _facts(tournament: Tournament) -> Iterator[tuple[object, object]]:
    """The settings that a player needs to know, but for those that are off or empty."""
    names = ["format", "real_cards", "table_size", "starting_chips"]
    names += OF_A_KNOCKOUT if tournament.is_knockout else OF_ROUNDS
    names += () if tournament.real_cards else CLOCKS
    fields = {field.name: field for field in Tournament._meta.fields}
    for name in (*names, *GETTING_IN):
        field, value = fields[name], getattr(tournament, name)
        if name == "tie_breaks":
            value = [Tournament.TieBreak(one).label for one in value]
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        elif field.choices:
            value = str(dict(field.flatchoices)[value])
        if value:
            yield field.verbose_name, _("Yes") if value is True else value


def rules_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(listed(), pk=pk)
    context = {
        "tournament": tournament,
        "rules": house_rules_in_words(tournament),
        "facts": _facts(tournament),
    }
    return render(request, "lobby/tournament_rules.html", context)
