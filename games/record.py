"""The hand record: all that is needed to play a hand again. See docs/rules/hand-record.md."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from games.catalogue import GAMES
from games.checks import MAX_DIGITS, is_count, quoted
from games.protocols import BadSetup, Deck, HandState, IllegalMove, RuleValue, SeatMove
from games.text import Text, gettext_noop, say

MAX_MOVES = 20_000
_NUMBER = f"[0-9]{{1,{MAX_DIGITS}}}"
_MOVE = re.compile(f" *({_NUMBER}) +([a-z]+)(?: +({_NUMBER}))? *")


class HandRecord(NamedTuple):
    game: str
    version: int
    rules: Mapping[str, RuleValue]
    """Only the house rules that differ from the defaults."""
    stacks: Sequence[int]
    dealer: int
    bank_run: int
    decks: Sequence[Deck]
    moves: Sequence[SeatMove]


def parse_move(text: object) -> SeatMove:
    found = _MOVE.fullmatch(text) if isinstance(text, str) else None
    if not found:
        template = gettext_noop("%(text)s is not a move. Write the seat, the move and any amount: 1 bet 20.")
        raise IllegalMove(say(template, text=quoted(text)))
    seat, name, amount = found.groups()
    return SeatMove(int(seat), name, None if amount is None else int(amount))


def read_record(source: object) -> HandRecord:
    """Read parsed JSON. Whether the table and the moves obey the rules is for `replay` to say."""
    record, written_moves = _read_setup(source)
    moves: list[SeatMove] = []
    for text in written_moves:
        try:
            moves.append(parse_move(text))
        except IllegalMove as error:
            # A fault earlier in the hand is the one to report.
            replay(record._replace(moves=moves))
            error.move_number = len(moves) + 1
            raise
    return record._replace(moves=tuple(moves))


def replay_steps(record: HandRecord) -> Iterator[HandState]:
    """The hand as it was dealt, and then after each move."""
    game = GAMES[record.game]
    rules = game.parse_rules(record.rules)
    hand = game.start(rules, record.stacks, record.dealer, record.decks, record.bank_run)
    yield hand
    for number, move in enumerate(record.moves, 1):
        try:
            hand = hand.play(move)
        except IllegalMove as error:
            error.move_number = number
            raise
        yield hand


def replay(record: HandRecord) -> HandState:
    return deque(replay_steps(record), maxlen=1)[0]


def _read_setup(source: object) -> tuple[HandRecord, list[object]]:
    if not isinstance(source, dict):
        raise BadSetup(Text(gettext_noop("A hand record must be a JSON object.")))
    game = GAMES.get(_field(source, "game", str))
    if game is None:
        template = gettext_noop("There is no game %(name)s. Choose from: %(known)s.")
        raise BadSetup(say(template, name=quoted(source["game"]), known=", ".join(GAMES)))
    version = _field(source, "version", int, 1)
    if not 1 <= version <= game.version:
        template = gettext_noop("Version %(version)s of the rules is unknown. The latest is %(latest)s.")
        raise BadSetup(say(template, version=quoted(version), latest=game.version))
    run = source.get("bank_run", 0) if game.counts_runs else 0
    if not is_count(run):
        raise _wrong_kind("bank_run", int)
    decks, moves = _field(source, "decks", list), _field(source, "moves", list)
    if not all(isinstance(deck, str) for deck in decks):
        raise BadSetup(Text(gettext_noop("Each deck must be one string of cards, such as “Kh 9c 7d”.")))
    if len(moves) > MAX_MOVES:
        raise BadSetup(say(gettext_noop("A record may hold at most %(most)s moves."), most=MAX_MOVES))
    record = HandRecord(
        game=game.name,
        version=version,
        rules=_field(source, "rules", dict, {}),
        stacks=tuple(_field(source, "stacks", list)),
        dealer=_field(source, "dealer", int),
        bank_run=run,
        decks=tuple(tuple(deck.split()) for deck in decks),
        moves=(),
    )
    return record, moves


def _field(source: dict[str, object], key: str, kind: type, default: object = None) -> Any:
    if key not in source and default is None:
        raise BadSetup(say(gettext_noop("The record has no “%(key)s”. Add it."), key=key))
    value = source.get(key, default)
    if type(value) is not kind:
        raise _wrong_kind(key, kind)
    return value


def _wrong_kind(key: str, kind: type) -> BadSetup:
    templates: dict[type, str] = {
        str: gettext_noop("“%(key)s” must be a string."),
        int: gettext_noop("“%(key)s” must be a whole number, 0 or more."),
        list: gettext_noop("“%(key)s” must be a list."),
        dict: gettext_noop("“%(key)s” must be a JSON object."),
    }
    return BadSetup(say(templates[kind], key=key))


def replay_summary(record: HandRecord, hand: HandState) -> dict[str, Any]:
    """What `trikon replay` reports. `hand` is the record, replayed as far as it goes."""
    if hand.to_act is None:
        game = GAMES[record.game]
        dealer = game.pick_dealer(game.parse_rules(record.rules), hand.stacks, hand)
        return {
            "status": "finished",
            "stacks": list(hand.stacks),
            "next_dealer": dealer.seat if dealer else None,
        }
    return {
        "status": "waiting",
        "to_act": hand.to_act,
        "legal": {name: list(span) if span else None for name, span in hand.legal_moves().items()},
        "default": str(hand.default_move()).partition(" ")[2],
    }
