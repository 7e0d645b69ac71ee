from random import Random

import pytest

from games.catalogue import GAMES
from games.record import replay
from tests.games.hands import play, random_move, random_records


def bot(game):
    return lambda hand, rng: game.bot_move(hand.view(hand.to_act), rng)


def play_out(game, rules, stacks, last, rng, choosers):
    dealer = game.pick_dealer(rules, stacks, last)
    hand = game.start(rules, stacks, dealer.seat, game.shuffle(rules, stacks, rng.shuffle), dealer.run)
    while hand.to_act is not None:
        hand = hand.play(choosers[hand.to_act](hand, rng))
    return hand


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
class TestEitherBot:
    def test_makes_only_legal_moves_under_any_house_rules(self, game):
        assert all(replay(record).to_act is None for record in random_records(game.name, 200, bot(game)))

    def test_beats_random_play(self, game):
        rules, rng, hand, gain = game.parse_rules(game.elimination_rules), Random(1), None, 0
        for _ in range(1000):
            hand = play_out(game, rules, [500, 500], hand, rng, [bot(game), random_move])
            gain += hand.stacks[0] - 500
        assert gain > 2000

    def test_ends_a_knockout(self, game):
        rng, hand, stacks = Random(2), None, [500] * 4
        for number in range(100):
            rules = game.parse_rules(game.rules_for_level(game.elimination_rules, 10 * 2 ** (number // 10)))
            if game.pick_dealer(rules, stacks, hand) is None:
                break
            hand = play_out(game, rules, stacks, hand, rng, [bot(game)] * 4)
            stacks = hand.stacks
        assert sorted(stacks) == [0, 0, 0, 2000]


@pytest.mark.parametrize(
    ("deck", "moves", "choice"),
    [
        ("Kh 6c Qd 9s", "", "bet"),
        ("Kh Tc 6d 9s", "", "pass"),
        ("Kh 6c Qd 9s", "1 bet 50", "stand"),
        ("5h 6c 6d 9s", "1 bet 50", "hit"),
    ],
)
def test_the_bank_bot_plays_plain_hands_as_anyone_would(deck, moves, choice):
    assert bot(GAMES["bank"])(play("bank", [500, 500], deck, moves), Random(1)).name == choice


@pytest.mark.parametrize(("deck", "choice"), [("Ah Kc Kh Kd Qh Ks", "raise"), ("Ah Kc Kh Qd Qh Js", "fold")])
def test_the_seka_bot_raises_a_trikon_and_folds_nothing(deck, choice):
    hand = play("seka", [500, 500], deck, "1 look,1 bet 50")
    assert bot(GAMES["seka"])(hand, Random(1)).name == choice
