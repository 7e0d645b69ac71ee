"""Hands for the engines' tests: written as records, or played at random."""

import json
from pathlib import Path
from random import Random

from games.catalogue import GAMES
from games.protocols import SeatMove
from games.record import HandRecord, read_record, replay

CASES_FILE = Path(__file__).with_name("hands.jsonl")
CASES = [json.loads(line) for line in CASES_FILE.read_text(encoding="utf-8").splitlines()]


def play(game, stacks, decks, moves="", dealer=0, bank_run=0, **rules):
    """`decks` are parted by slashes, `moves` by commas."""
    source = {"game": game, "stacks": stacks, "dealer": dealer, "bank_run": bank_run, "rules": rules}
    return replay(
        read_record(source | {"decks": decks.split("/"), "moves": moves.split(",") if moves else []})
    )


def random_rules(name, rng):
    if name == "bank":
        least = rng.choice((1, 5, 10))
        amounts = {"min_stake": least, "max_stake": least * rng.choice((1, 10))}
        amounts["max_bank_run"] = rng.randrange(3)
    else:
        amounts = {"ante": rng.choice((1, 7, 10)), "max_raises": rng.randrange(6)}
        amounts["max_svaras"] = rng.randrange(4)
    return {
        rule.name: rng.choice(rule.choices)[0] if rule.choices else rng.random() < 0.5
        for rule in GAMES[name].house_rules
    } | amounts


def random_move(hand, rng):
    legal = hand.legal_moves()
    # Folding as often as anything else would seldom reach a showdown.
    (name,) = rng.choices(list(legal), [1 if name in ("fold", "pass") else 4 for name in legal])
    span = legal[name]
    return SeatMove(hand.to_act, name, span and rng.choice((span[0], span[0], span[1], rng.randint(*span))))


def random_records(name, count, choose=random_move):
    """Whole hands over all house rules, with empty seats and stacks small enough for side pots."""
    game, rng = GAMES[name], Random(count)
    while count:
        changed = random_rules(name, rng)
        rules = game.parse_rules(changed)
        seats = rng.randint(2, 6 if changed.get("deck") == 20 else game.max_seats)
        stacks = [rng.choice((0, rng.randint(1, 15), rng.randint(1, 80), 300, 300)) for _ in range(seats)]
        dealer = game.pick_dealer(rules, stacks)
        if dealer is None:
            continue
        decks = game.shuffle(rules, stacks, rng.shuffle)
        hand, moves = game.start(rules, stacks, dealer.seat, decks), []
        while hand.to_act is not None:
            assert len(moves) < 500, "the hand does not end"
            moves.append(choose(hand, rng))
            hand = hand.play(moves[-1])
        yield HandRecord(
            name, 1, changed, tuple(stacks), dealer.seat, 0, tuple(map(tuple, decks)), tuple(moves)
        )
        count -= 1
