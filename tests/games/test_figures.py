"""The figures and the table of hands printed in the rule books."""

from itertools import combinations

import pytest

from games.cards import FULL_DECK
from games.catalogue import GAMES
from games.protocols import BadSetup, SeatMove
from games.seka.worth import TRIKON, worth, worth_as_text

BANK, SEKA = GAMES["bank"], GAMES["seka"]
BANK_RULES = BANK.parse_rules({})
BY_VALUE = {rank: [card for card in FULL_DECK if card[0] == rank] for rank in "A23456789"}
BY_VALUE["T"] = [card for card in FULL_DECK if card[0] in "TJQK"]


def chance_of_bust(bank, known):
    """Let the engine play the banker against a player who stands, over every card it could draw.

    `known` holds the chance for each set of cards on which the banker draws, whatever their order.
    """
    # The figures have no other card removed, so the player's tens come from a second deck.
    hand = BANK.start(BANK_RULES, [500, 500], 0, [["Kh", "2c", "Qh", "3c"]]).play(SeatMove(1, "bet", 10))
    hand = hand._replace(bank=bank[:2], table=hand.table._replace(deck=bank), drawn=2)
    if len(bank) >= 2:
        try:
            return int(str(hand.play(SeatMove(1, "stand")).view(None).seats[0].worth)) > 21
        except BadSetup:
            pass
    if (held := "".join(sorted(card[0] for card in bank))) not in known:
        left = ([card for card in cards if card not in bank] for cards in BY_VALUE.values())
        busts = sum(len(cards) * chance_of_bust((*bank, cards[0]), known) for cards in left if cards)
        known[held] = busts / (52 - len(bank))
    return known[held]


@pytest.mark.parametrize(
    ("face_up", "chance"),
    [
        ("A", 0.116540),
        ("2", 0.352973),
        ("3", 0.375588),
        ("4", 0.402803),
        ("5", 0.428905),
        ("6", 0.420823),
        ("7", 0.259854),
        ("8", 0.238627),
        ("9", 0.233442),
        ("T", 0.214264),
    ],
)
def test_the_banker_goes_bust_as_often_as_the_rule_book_says(face_up, chance):
    assert chance_of_bust((face_up + "c",), {}) == pytest.approx(chance, abs=5e-7)


@pytest.mark.parametrize(
    ("size", "joker", "hands", "trikons"),
    [(20, False, 1140, 20), (20, True, 1330, 50), (36, False, 7140, 36), (36, True, 7140, 84)],
)
def test_each_seka_deck_has_the_hands_and_trikons_of_the_rule_book(size, joker, hands, trikons):
    deck = SEKA.shuffle(SEKA.parse_rules({"deck": size, "joker": joker}), [1, 1], list.reverse)[0]
    worths = [worth(cards, False) for cards in combinations(deck, 3)]
    assert (len(worths), sum(value >= TRIKON for value in worths)) == (hands, trikons)


@pytest.mark.parametrize(
    ("cards", "two_aces", "name"),
    [
        ("7c Jc 8h", False, "17"),
        ("Ah Kd Qc", False, "11"),
        ("8s Qs Qh", False, "18"),
        ("As Ad Tc", False, "11"),
        ("As Ad Tc", True, "22"),
        ("As Ad Ts", True, "22"),
        ("As Ad Jk", True, "trikon of aces"),
        ("Qc Qh 9d", False, "10"),
        ("Ah Kh Qh", False, "31"),
        ("Jk Ah Th", False, "32"),
        ("Jk Ah Ks", False, "22"),
        ("Jk Kh Ks", False, "trikon of kings"),
        ("6d 6h 6s", False, "trikon of sixes"),
    ],
)
def test_a_seka_hand_is_worth_what_the_rule_book_says(cards, two_aces, name):
    assert str(worth_as_text(worth(cards.split(), two_aces))) == name


def test_trikons_rank_from_the_ace_down_and_all_beat_32():
    hands = ["Jk Ah Th", "2c 2d 2h", "Tc Td Th", "Jc Jd Jk", "Qc Qd Qh", "Kc Kd Kh", "Ac Ad Jk"]
    worths = [worth(cards.split(), False) for cards in hands]
    assert worths == sorted(set(worths))
