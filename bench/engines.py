"""Whole hands for each CPU second, with random legal moves: `python -m bench.engines`."""

import sys
import time
from collections.abc import Callable
from random import Random

import pokerkit
import pyspiel
import rlcard

from bench.figures import Figure, show
from games.catalogue import GAMES
from games.protocols import SeatMove

TURNS, SECONDS_A_TURN = 5, 0.6
rng = Random(1)
OneHand = Callable[[], None]


def trikon(name: str, seats: int) -> OneHand:
    """Through the contract, as a table uses it: pick the dealer, shuffle, deal, and play to the end."""
    game, stacks = GAMES[name], [1000] * seats
    rules = game.parse_rules({})

    def one_hand() -> None:
        dealer = game.pick_dealer(rules, stacks)
        assert dealer is not None
        hand = game.start(rules, stacks, dealer.seat, game.shuffle(rules, stacks, rng.shuffle), dealer.run)
        while (seat := hand.to_act) is not None:
            move, span = rng.choice(list(hand.legal_moves().items()))
            hand = hand.play(SeatMove(seat, move, rng.randint(*span) if span else None))

    return one_hand


def rlcard_blackjack() -> OneHand:
    table = rlcard.make("blackjack", config={"game_num_players": 3, "seed": 1})

    def one_hand() -> None:
        state, _player = table.reset()
        while not table.is_over():
            state, _player = table.step(rng.choice(list(state["legal_actions"])))
        table.get_payoffs()

    return one_hand


def openspiel_blackjack() -> OneHand:
    game = pyspiel.load_game("blackjack")

    def one_hand() -> None:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(rng.choice(state.legal_actions()))
        state.returns()

    return one_hand


def pokerkit_holdem() -> OneHand:
    game = pokerkit.FixedLimitTexasHoldem(tuple(pokerkit.Automation), True, 0, (5, 10), 10, 20)

    def one_hand() -> None:
        state = game(1000, 6)
        while state.status:
            moves = (
                (state.can_fold, state.fold),
                (state.can_check_or_call, state.check_or_call),
                (state.can_complete_bet_or_raise_to, state.complete_bet_or_raise_to),
            )
            rng.choice([move for allowed, move in moves if allowed()])()

    return one_hand


def rate(one_hand: OneHand) -> float:
    began, hands = time.process_time(), 0
    while (spent := time.process_time() - began) < SECONDS_A_TURN:
        for _ in range(20):
            one_hand()
        hands += 20
    return hands / spent


def main() -> int:
    runners = [
        trikon("bank", 4),
        rlcard_blackjack(),
        openspiel_blackjack(),
        trikon("seka", 6),
        pokerkit_holdem(),
    ]
    # They take turns, so that a busy moment on the machine falls on all alike.
    turns = [[rate(runner) for runner in runners] for _ in range(TURNS)]
    bank, blackjack, spiel, seka, holdem = map(max, zip(*turns, strict=True))
    return show(
        "Engines: hands for each CPU second",
        [
            Figure("RLCard's blackjack, 3 players", f"{blackjack:,.0f}"),
            Figure("OpenSpiel's blackjack, 1 player, in C++", f"{spiel:,.0f}"),
            Figure(
                "Bank, 3 players and the banker",
                f"{bank:,.0f}, {bank / blackjack:.1f} times RLCard",
                "1.5 times",
                bank >= 1.5 * blackjack,
            ),
            Figure("PokerKit's fixed-limit hold'em, 6 seats", f"{holdem:,.0f}"),
            Figure(
                "Seka, 6 seats",
                f"{seka:,.0f}, {seka / holdem:.1f} times PokerKit",
                "10 times",
                seka >= 10 * holdem,
            ),
        ],
    )


if __name__ == "__main__":
    sys.exit(main())
