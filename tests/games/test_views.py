"""What the engines say of a hand, beyond its chips."""

import pytest

from games.catalogue import GAMES
from games.protocols import Dealer
from tests.games.hands import play

NAMES = {0: "Anna", 1: "Boris", 2: "Vera"}
# Vera and Boris tie on 21; Anna holds 10.
TIE = "Ah As Kc Kh Ks Qd Qc Jd Js"
TIED = "2 look,2 bet 10,1 call,0 fold,2 show"
SVARA = TIE + "/Ah Ks Kh Qs Qh Td"


def words(lines):
    return [line.render(names=NAMES) for line in lines]


def test_a_hand_of_bank_is_told_move_by_move_with_names():
    hand = play("bank", [500] * 3, "Kh 9c 7d 5s 4h Td 4c", "1 bet 20,1 hit,1 stand,2 pass")
    assert words(hand.view(None).story) == [
        "Anna holds the bank.",
        "Boris is dealt K♥ 5♠: 15.",
        "Vera is dealt 9♣ 4♥: 13.",
        "The bank shows 7♦.",
        "Boris stakes 20.",
        "Boris takes 4♣ and has 19.",
        "Boris stands on 19.",
        "Vera passes.",
        "The bank turns over 10♦ and has 17.",
        "Boris wins 20 with 19 against 17.",
        "Anna loses 20 as banker.",
    ]


def test_the_banker_does_not_see_the_second_card_either():
    banker = play("bank", [500, 500], "Kh 7d 5s Td").view(0).seats[0]
    assert (banker.cards, str(banker.worth)) == (("7d", None), "7")


def test_a_seka_seat_sees_its_own_cards_and_the_cost_of_a_call():
    view = play("seka", [500] * 3, TIE, "2 dark 15").view(1)
    assert [seat.cards for seat in view.seats] == [(None,) * 3, ("As", "Ks", "Jd"), (None,) * 3]
    assert [str(offer.label) for offer in view.offers] == ["Fold", "Call 30", "Raise to"]


def test_the_tie_stays_in_view_while_the_svara_is_played():
    details = play("seka", [500] * 3, SVARA, TIED + ",2 svara,0 decline").view(None).details
    assert [(shown.seat, shown.cards, str(shown.worth)) for shown in details.last_showdown] == [
        (2, ("Ah", "Kh", "Qc"), "21"),
        (1, ("As", "Ks", "Jd"), "21"),
    ]


def test_the_result_says_who_won_what_and_why():
    hand = play("seka", [500] * 3, SVARA, TIED + ",2 svara,0 decline,2 look,2 bet 10,1 call,2 show")
    assert words(hand.view(None).result) == ["Vera wins 70 with 31."]
    assert {name for name, count in hand.counters(2).items() if count} == {
        "hands",
        "hands_won",
        "svaras",
        "svaras_won",
    }
    assert {name for name, count in hand.counters(0).items() if count} == {"hands"}


def test_the_referee_sees_folded_cards_but_only_once_the_hand_is_over():
    in_play = play("seka", [500] * 3, TIE, TIED)
    assert in_play.referee_view() == in_play.view(None)
    over = play("seka", [500] * 3, TIE, TIED + ",2 split,1 split")
    assert over.view(1).seats[0].cards == ()
    assert over.referee_view().seats[0].cards == ("Kc", "Qd", "Js")


def test_bank_counts_blackjacks_and_hands_as_banker():
    hand = play("bank", [500, 500], "Kh 7d As Td")
    assert [hand.counters(seat)["blackjacks"] for seat in (0, 1)] == [0, 1]
    assert [hand.counters(seat)["banked"] for seat in (0, 1)] == [1, 0]


BUST = ("Kh 7d 5s Td Qc", "1 hit")


@pytest.mark.parametrize(
    ("hand", "rules", "stacks", "vacated", "dealer"),
    [
        (BUST, {}, [510, 490], False, Dealer(0, 2, "won")),
        (BUST, {"max_bank_run": 2}, [510, 490], False, Dealer(1, 0, "run_over")),
        (BUST, {}, [510, 490], True, Dealer(1, 0, "left")),
        (BUST, {}, [1, 490, 500], False, Dealer(1, 0, "short")),
        (("Kh 7d 5s Td", "1 pass"), {}, [500, 500], False, Dealer(1, 0, "level")),
        (("Kh 7d As Td", ""), {}, [400, 600], False, Dealer(1, 0, "lost")),
        (("Kh 7d As Td", ""), {"win_pays": 2}, [400, 1], False, Dealer(0, 0, "nobody_else")),
        (BUST, {}, [510, 0], False, None),
    ],
)
def test_the_bank_moves_for_a_reason(hand, rules, stacks, vacated, dealer):
    bank, last = GAMES["bank"], play("bank", [500, 500], *hand, bank_run=1, **rules)
    assert bank.pick_dealer(bank.parse_rules(rules), stacks, last, vacated=vacated) == dealer
    assert dealer is None or dealer.reason in bank.dealer_reasons


# As TIE, but Anna stays in. Vera bets more than Boris has, so that 80 of it goes back to her.
UNEVEN = [50, 50, 500], SVARA, "2 look,2 bet 120,1 call,0 call,2 svara"


def test_the_result_of_a_svara_tells_nothing_of_the_deal_before():
    view = play("seka", *UNEVEN).view(None)
    assert "Vera takes back 80 that nobody matched." in words(view.story)
    assert words(view.result) == ["Vera wins 150 with 31."]


def test_only_the_cards_that_tied_are_kept_in_view():
    assert [shown.seat for shown in play("seka", *UNEVEN).view(None).details.last_showdown] == [2, 1]


def test_the_tied_are_in_the_svara_once_the_vote_is_over():
    voting, inviting = (
        play("seka", [500] * 3, SVARA, moves).view(None) for moves in (TIED, TIED + ",2 svara")
    )
    assert [str(seat.status) for seat in voting.seats] == ["folded", "in the tie", "in the tie"]
    assert [str(seat.status) for seat in inviting.seats] == ["folded", "in the svara", "in the svara"]
