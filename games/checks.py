"""Validation that the games share: of house rules, of a table and of a move."""

from collections.abc import Mapping, Sequence
from typing import Any

from games.protocols import BadSetup, Card, Deck, HouseRule, IllegalMove, LegalMoves, SeatMove
from games.text import Text, gettext_noop, say

MAX_DIGITS = 100
_TOO_LARGE = 10**MAX_DIGITS


def is_count(value: object, least: int = 0) -> bool:
    """A whole number of a sane size. True and 1.0 are not."""
    return type(value) is int and least <= value < _TOO_LARGE


def quoted(value: object) -> str:
    """Someone's input, shortened and quoted for an error message."""
    text = repr(value) if isinstance(value, str | int | float | None) else "…"
    return text if len(text) <= 40 else text[:39] + "…"


def read_house_rules(known: Mapping[str, HouseRule], changed: Mapping[str, object]) -> dict[str, Any]:
    for name, value in changed.items():
        if name not in known:
            template = gettext_noop("There is no house rule %(name)s. This game has: %(known)s.")
            raise BadSetup(say(template, name=quoted(name), known=", ".join(known)))
        _check_value(known[name], value)
    return {name: changed.get(name, rule.default) for name, rule in known.items()}


def _check_value(rule: HouseRule, value: object) -> None:
    if rule.choices:
        if not any(type(value) is type(choice) and value == choice for choice, _ in rule.choices):
            template = gettext_noop("The house rule %(name)s must be one of: %(choices)s.")
            choices = ", ".join(repr(choice) for choice, _ in rule.choices)
            raise BadSetup(say(template, name=rule.name, choices=choices))
    elif isinstance(rule.default, bool):
        if not isinstance(value, bool):
            template = gettext_noop("The house rule %(name)s must be true or false.")
            raise BadSetup(say(template, name=rule.name))
    elif not is_count(value, rule.least):
        template = gettext_noop("The house rule %(name)s must be a whole number, %(least)s or more.")
        raise BadSetup(say(template, name=rule.name, least=rule.least))


def check_seat_count(game: str, seats: int, most: int) -> None:
    if not 2 <= seats <= most:
        template = gettext_noop("%(game)s is played at tables of 2 to %(most)s. Choose a size in that range.")
        raise BadSetup(say(template, game=Text(game), most=most))


def check_stacks(stacks: Sequence[int], dealer: int) -> None:
    if not all(map(is_count, stacks)):
        raise BadSetup(Text(gettext_noop("Each stack must be a whole number, 0 or more.")))
    if len(stacks) - stacks.count(0) < 2:
        raise BadSetup(Text(gettext_noop("A hand needs two or more seats with chips.")))
    if not (is_count(dealer) and dealer < len(stacks) and stacks[dealer]):
        raise BadSetup(Text(gettext_noop("The dealer must be the number of a seat that has chips.")))


def check_decks(decks: Sequence[Deck], allowed: frozenset[Card]) -> None:
    for number, deck in enumerate(decks, 1):
        if len(allowed.intersection(deck)) == len(deck):
            continue
        seen: set[Card] = set()
        for card in deck:
            if card not in allowed:
                template = gettext_noop("Deck %(deck)s holds %(card)s, which is not in this game's deck.")
                raise BadSetup(say(template, deck=number, card=quoted(card)))
            if card in seen:
                template = gettext_noop("Deck %(deck)s holds %(card)s twice.")
                raise BadSetup(say(template, deck=number, card=quoted(card)))
            seen.add(card)


def too_few_cards(deck: int) -> BadSetup:
    return BadSetup(say(gettext_noop("Deck %(deck)s has too few cards for this hand."), deck=deck))


def hand_is_over() -> IllegalMove:
    return IllegalMove(Text(gettext_noop("The hand is over, so no move can be made.")))


def check_move(move: SeatMove, to_act: int | None, legal: LegalMoves) -> None:
    """Accept exactly what `legal` offers, so that the buttons and the engine cannot disagree."""
    seat, name, amount = move
    if to_act is None:
        raise hand_is_over()
    if seat != to_act:
        template = gettext_noop("It is seat %(to_act)s's turn, not seat %(seat)s's.")
        raise IllegalMove(say(template, to_act=to_act, seat=seat))
    if name not in legal:
        template = gettext_noop("The move %(move)s is not allowed now. Choose from: %(legal)s.")
        raise IllegalMove(say(template, move=quoted(name), legal=", ".join(legal)))
    span = legal[name]
    if span is None:
        if amount is not None:
            raise IllegalMove(Text(gettext_noop("This move takes no amount. Make it without one.")))
    elif type(amount) is not int or not span[0] <= amount <= span[1]:
        template = gettext_noop("Choose an amount from %(least)s to %(most)s.")
        raise IllegalMove(say(template, least=span[0], most=span[1]))
