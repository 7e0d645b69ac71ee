"""Buy-ins, hands, cancellations, disputes, rulings, undoing and payouts in any order, against a model."""

from collections import Counter
from random import Random

import pytest

from games.record import read_record, replay
from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.refusals import Refused
from league.seasons.models import Result
from tests.harness.selection import short_or_long
from tests.nights import make_night, make_players, scores, unclosed_tables
from tests.tournaments.disputes.books_model import ModelNight
from tests.tournaments.disputes.cases import ruled
from tournaments.disputes.opening import open_dispute
from tournaments.events.advancing import advance
from tournaments.events.entries import enter_all
from tournaments.events.organiser_actions import cancel, start_now
from tournaments.payouts.settlement import pay, settle
from tournaments.rehearsal.bots import play_hand
from tournaments.tables.models import Hand

STEPS = 90


def accepted(use_case, *args, **kwargs):
    try:
        return use_case(*args, **kwargs) or True
    except Refused:
        return False


class Night:
    """One tournament beside its model. A step returns true if it did something."""

    def __init__(self, rng, players, balances):
        self.rng, self.players = rng, players
        money = {"buy_in": rng.choice([35, 60]), "fee": rng.choice([0, 4])}
        self.model = ModelNight(balances, **money, added=rng.choice([0, 11]))
        settings = {"round_count": 2, "hands_per_round": 1, "table_size": 3, "starting_chips": 200}
        self.real = make_night(
            [],
            game=rng.choice(["bank", "seka"]),
            shares="50/30/20",
            added_chips=self.model.added,
            **money | settings,
        )
        self.hands, self.void, self.in_force, self.disputes = [], set(), [], {}

    def steps(self):
        rulings = {
            self.void_hand: 2,
            self.penalty: 1,
            self.move: 1,
            self.undo: 2,
            self.dispute: 1,
            self.dismiss: 2,
        }
        return {
            "scheduled": {self.buy_in: 8, self.start: 3, self.cancel: 0.5},
            "running": {self.play: 12, self.cancel: 0.5, self.pay: 0.5} | rulings,
            "finished": {self.pay: 4, self.disqualify: 2, self.cancel: 0.3} | rulings,
            "cancelled": {self.pay: 0.2},
        }[self.model.state]

    def entry(self, player):
        return self.real.entries.get(player=player)

    def buy_in(self):
        for player in self.rng.sample(self.players, 2):
            entered = self.model.enter(player.pk)
            accepted(enter_all, self.real, [player], by=None)
            assert self.real.entries.count() == len(self.model.field)
        return entered

    def start(self):
        if len(self.model.field) >= 3:
            start_now(self.real, by=None, shuffler=self.rng.shuffle)
            self.model.state = "running"
            return self.count_hands()

    def cancel(self):
        done = self.model.cancel()
        assert bool(accepted(cancel, self.real, by=None)) == done
        return done

    def pay(self):
        done = self.model.pay()
        assert bool(accepted(pay, self.real, by=None)) == done
        return done

    def play(self):
        for table in unclosed_tables(self.real):
            if not table.is_idle:
                play_hand(table, self.rng)
        for _close_then_deal in range(2):
            advance(self.real.pk, shuffler=self.rng.shuffle)
        self.real.refresh_from_db()
        self.model.state = str(self.real.status)
        settle(self.real.pk)
        return self.count_hands()

    def count_hands(self):
        """The model learns what a hand came to from the engine, and never from the ledger."""
        ended = Hand.objects.filter(table__tournament=self.real).exclude(ended_at=None).order_by("pk")
        for hand in ended.exclude(pk__in=[hand.pk for hand, _won in self.hands]):
            after = replay(read_record(hand.record)).stacks
            won = {pk: after[at] - hand.record["stacks"][at] for at, pk in enumerate(hand.players) if pk}
            self.hands.append((hand, won))
            self.model.scores.update(won)
        return True

    def rule(self, kind, changes, mark=None, **fields):
        """`mark` is a set and its new member, which an undoing takes out again."""
        self.in_force.append((ruled(self.real, kind, **fields), changes, mark))
        self.model.scores.update(changes)
        if mark:
            mark[0].add(mark[1])
        self.model.post_differences()
        return True

    def void_hand(self):
        if self.hands:
            hand, won = self.rng.choice(self.hands)
            if hand.pk not in self.void:
                return self.rule("void", {pk: -won[pk] for pk in won}, (self.void, hand.pk), hand=hand)
            assert not accepted(ruled, self.real, "void", hand=hand)

    def penalty(self):
        player, amount = self.rng.choice(self.model.field), self.rng.choice([5, 70, 900])
        round = self.rng.choice([None, self.real.rounds.exclude(started_at=None).last()])
        return self.rule("penalty", {player: -amount}, entry=self.entry(player), amount=amount, round=round)

    def move(self):
        (giver, receiver), amount = self.rng.sample(self.model.field, 2), self.rng.choice([15, 400])
        round = self.rng.choice(list(self.real.rounds.exclude(started_at=None)))
        fields = {"entry": self.entry(giver), "receiver": self.entry(receiver), "round": round}
        return self.rule("move", {giver: -amount, receiver: amount}, amount=amount, **fields)

    def disqualify(self):
        if (player := self.rng.choice(self.model.field)) not in self.model.disqualified:
            return self.rule("disqualify", {}, (self.model.disqualified, player), entry=self.entry(player))

    def undo(self):
        if self.in_force:
            ruling, changes, mark = self.in_force.pop(self.rng.randrange(len(self.in_force)))
            ruled(self.real, "undo", undoes=ruling)
            self.model.scores.subtract(changes)
            if mark:
                mark[0].remove(mark[1])
            self.model.post_differences()
            return True

    def dispute(self):
        if self.hands:
            hand, won = self.rng.choice(self.hands)
            player = self.rng.choice(list(won))
            dispute = accepted(open_dispute, self.entry(player), hand=hand, by=None)
            assert bool(dispute) == (player not in self.disputes)
            if dispute:
                self.disputes[player], self.model.holds[player] = dispute, set(won)
            return dispute

    def dismiss(self):
        if self.disputes:
            player = self.rng.choice(list(self.disputes))
            ruled(self.real, "dismiss", dispute=self.disputes.pop(player))
            del self.model.holds[player]
            self.model.post_differences()
            return True

    def check(self):
        if self.model.state in ("running", "finished"):
            assert scores(self.real) == {pk: self.model.scores[pk] for pk in self.model.field}
        results = Result.objects.filter(night__tournament=self.real).values_list("player_id", "place")
        assert dict(results) == (self.model.places() if self.model.state == "finished" else {})


@pytest.mark.slow
def test_the_books_agree_with_a_model_and_verify_at_every_step(clock):
    done = Counter()
    for seed in range(short_or_long(1, 2)):
        rng, players = Random(seed), make_players(5)
        balances = Counter({player.pk: 120 for player in players})
        give_opening_chips(balances, by=None)
        nights = []
        for number in range(STEPS):
            clock.shift(1)
            if number % 30 == 0:
                nights.append(Night(rng, players, balances))
            steps = {step: weight for night in nights for step, weight in night.steps().items()}
            [step] = rng.choices(list(steps), list(steps.values()))
            night = step.__self__
            had_paid = dict(night.model.paid)
            done[step.__name__] += bool(step())
            done["difference"] += step.__name__ != "pay" and had_paid != night.model.paid
            where = f"seed {seed}, step {number}: {step.__name__}"
            assert {player.pk: club_balance(player.pk) for player in players} == dict(balances), where
            night.check()
            assert verify().problems == [], where
    wanted = "buy_in play cancel pay void_hand penalty move disqualify undo dispute dismiss difference"
    assert [name for name in wanted.split() if not done[name]] == []
