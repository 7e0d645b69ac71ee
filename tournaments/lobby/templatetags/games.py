"""Tags for the games' pages. A template gives cards and moves, and the engine works out the result."""

from typing import Any

from django import template
from django.utils.translation import gettext as _

from games.protocols import Game, RuleValue
from games.record import read_record, replay
from tournaments.events.models import Tournament
from tournaments.events.models.tournament import game_choices
from tournaments.tables.rendering.felt import render_cards, render_felt

register = template.Library()
STACK = 500


@register.simple_tag
def fan(cards: str) -> str:
    return render_cards(cards.split())


@register.inclusion_tag("lobby/games/worth.html")
def worth(game: Game, cards: str, note: str = "", **rules: RuleValue) -> dict[str, Any]:
    held = cards.split()
    return {"cards": held, "worth": game.worth(game.parse_rules(rules), held), "note": note}


@register.inclusion_tag("lobby/games/example.html")
def example(game: Game, title: str, decks: str, moves: str, seats: int = 3) -> dict[str, Any]:
    """A whole hand, dealt by seat 0. Commas separate the moves, and the decks if there are several."""
    record = {"game": game.name, "stacks": [STACK] * seats, "dealer": 0}
    hand = replay(read_record(record | {"decks": decks.split(", "), "moves": moves.split(", ")}))
    names = dict(enumerate([_("Anna"), _("Boris"), _("Vera"), _("Gleb")][:seats]))
    view = hand.view(None)
    return {"title": title, "felt": render_felt(view, names), "view": view, "names": names}


@register.simple_tag
def plain_words(tournament: Tournament) -> list[str]:
    game = tournament.engine
    return [sentence.render(_) for sentence in game.plain_words(game.parse_rules(tournament.rules))]


register.simple_tag(game_choices, name="all_games")
