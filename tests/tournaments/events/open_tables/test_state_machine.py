"""Members, staff and the clock act at random, and any act may be cut off at any of its writes.

What each member should own is kept apart from the ledger: their start, their hands' records and the rulings.
"""

from collections import Counter
from contextlib import contextmanager, suppress
from itertools import count
from random import Random

import pytest
from celery import current_app
from django.db import connection
from django.utils import timezone

from league.ledger.accounts import club_balance
from league.ledger.models import CLUB_CHIPS, Account, Transfer
from league.ledger.verify import verify
from league.live.models import Heartbeat
from league.players.club import change_club
from league.refusals import Refused
from tests.harness.selection import short_or_long
from tests.nights import table_of
from tests.tournaments.events.open_tables.tables import members
from tournaments.clock.outages import beat
from tournaments.clock.sweep import due_rows
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.models import Ruling
from tournaments.disputes.rulings import rule
from tournaments.events.advancing import advance
from tournaments.events.models import Entry
from tournaments.events.open_tables import playing
from tournaments.events.open_tables.querysets import open_tables, tables_in_play
from tournaments.tables.models import Hand, Participant, Seat
from tournaments.tables.moves import end_turn, make_move
from tournaments.tables.turns import hand_in_play

START, MEMBERS, STEPS = 400, 6, 350
ACTS = {
    "open": 5,
    "sit": 14,
    "buy": 4,
    "stand": 4,
    "stay": 1,
    "move": 30,
    "wait": 22,
    "stray_task": 3,
    "ruling": 4,
    "debt": 3,
    "undo": 6,
    "close": 0.7,
    "outage": 1,
    "switch": 0.5,
    "restore": 0.3,
}
"""With their weights."""
MUST_HAPPEN = {"killed", "in_debt", "sit_down", "stand_up", "make_move", "rule"}
"""A run goes on until each of these acts and refusals has been seen."""


class Killed(BaseException):
    """No `except Exception` may tidy up after it."""


@contextmanager
def killed_at(write):
    """The database then rolls back what was open, as it does when a process dies."""
    writes = count(1)

    def cut(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and next(writes) == write:
            raise Killed
        return execute(sql, *rest)

    with connection.execute_wrapper(cut):
        yield


class Club:
    def __init__(self, seed, clock):
        self.rng, self.clock, self.seen = Random(seed), clock, Counter()
        self.players = members(MEMBERS, START)
        self.ruled, self.rulings = Counter(), {}

    def step(self):
        [name] = self.rng.choices(list(ACTS), list(ACTS.values()))
        tables = list(open_tables().order_by("-pk")[:3])
        in_play = [one for one in tables if one.is_running]
        choice = in_play if in_play and self.rng.random() < 0.85 else tables
        if choice or name == "open":
            self.table = self.rng.choice(choice) if choice else None
            self.player = self.rng.choice(self.players)
            getattr(self, name)()
            self.check()

    def attempt(self, act, *args, **kwargs):
        """Returns whether it was done. A third are to be killed. What is not done must move no chip."""
        before = Transfer.objects.count()
        try:
            with killed_at(self.rng.randint(1, 20) if self.rng.random() < 1 / 3 else 0):
                act(*args, **kwargs)
        except (Killed, Refused) as stopped:
            self.seen[getattr(stopped, "code", "killed")] += 1
            assert Transfer.objects.count() == before
            return False
        self.seen[act.__name__] += 1
        return True

    def buying(self, act, *args, **kwargs):
        owes, chairs = club_balance(self.player.pk) < 0, self.chairs_of(self.player)
        self.attempt(act, *args, by=None, **kwargs)
        assert not owes or self.chairs_of(self.player) == chairs, "A member with a debt sat down."

    def chairs_of(self, player):
        return list(Seat.objects.filter(participant__player=player).values_list("pk", "account__balance"))

    def chips(self):
        return self.rng.choice((100, 100, 150, 300, 0, club_balance(self.player.pk)))

    def open(self):
        game, chairs = self.rng.choice(("bank", "seka")), self.rng.choice((2, 3, 4))
        self.buying(playing.open_table, self.player, game=game, stake=50, chairs=chairs, chips=self.chips())

    def sit(self):
        chips = self.chips()
        for _tap in range(self.rng.choice((1, 1, 2))):
            self.buying(playing.sit_down, self.table, self.player, chips)

    def buy(self):
        self.buying(playing.buy_chips, self.table, self.player, self.chips())

    def stand(self):
        self.attempt(playing.stand_up, self.table, self.player, by=None)

    def stay(self):
        self.attempt(playing.stay, self.table, self.player, by=None)

    def close(self):
        self.attempt(playing.end_table, self.table, by=None)

    def restore(self):
        self.attempt(playing.close_all_now)

    def switch(self):
        change_club(by=None, allows_open_tables=False)
        self.wait()
        change_club(by=None, allows_open_tables=True)

    def move(self):
        for _move in range(3):
            if (table := table_of(self.table)).is_idle:
                return
            state = hand_in_play(table)
            move = self.table.engine.bot_move(state.view(state.to_act), self.rng)
            asked = (table.pk, table.players[state.to_act], move.name, move.amount)
            self.attempt(make_move, *asked, version=table.version, key=f"{table.pk}:{table.version}")

    def wait(self, seconds=None, *, loses=True):
        """The site runs on. Each task that falls due is lost, run, or run twice."""
        self.clock.shift(seconds or self.rng.choice((5, 5, 5, 60, 60, 500)))
        Heartbeat.objects.update_or_create(pk=1, defaults={"swept_at": timezone.now()})
        for due in due_rows(timezone.now()):
            for _run in range(self.rng.choice((0, 1, 1, 1, 2)) if loses else 1):
                self.attempt(current_app.tasks[due.task].run, due.row_id)

    def stray_task(self):
        self.attempt(advance, self.table.pk)
        self.attempt(end_turn, table_of(self.table).pk)

    def outage(self):
        self.clock.shift(3600)
        self.attempt(beat)

    def ruling(self):
        entries = list(self.table.entries.order_by("pk"))
        giver, taker, amount = self.rng.choice(entries), self.rng.choice(entries), self.rng.choice((20, 450))
        hand = Hand.objects.filter(table__tournament=self.table).exclude(ended_at=None).order_by("pk").last()
        kind = self.rng.choice(("move", "move", "penalty", "void", "disqualify"))
        changes = {
            "move": Counter({giver.player_id: -amount, taker.player_id: amount}),
            "penalty": Counter({giver.player_id: -amount}),
            "void": Counter({pk: -net for pk, net in nets(hand).items()} if hand else {}),
            "disqualify": Counter(),
        }[kind]
        draft = RulingDraft(kind, hand=hand, entry=giver, receiver=taker, amount=amount)
        self.rule(self.table, draft, changes)

    def debt(self):
        """Chance alone seldom brings a debtor to a free chair."""
        for entry in Entry.objects.filter(player=self.player).order_by("pk")[:1]:
            amount = max(0, club_balance(entry.player_id)) + 10
            draft = RulingDraft("penalty", entry=entry, amount=amount)
            self.rule(entry.tournament, draft, Counter({entry.player_id: -amount}))
            self.sit()
            self.open()

    def rule(self, table, draft, changes):
        if self.attempt(rule, table, draft, reason="A test", by=None):
            self.ruled.update(changes)
            self.rulings[Ruling.objects.latest("pk")] = changes

    def undo(self):
        if ruling := next(iter(self.rulings), None):
            draft = RulingDraft("undo", undoes=ruling)
            if self.attempt(rule, ruling.tournament, draft, reason="A slip", by=None):
                self.ruled.subtract(self.rulings.pop(ruling))

    def check(self):
        due = Counter({player.pk: START for player in self.players})
        due.update(self.ruled)
        for hand in Hand.objects.exclude(ended_at=None):
            due.update(nets(hand))
        owned, pools = Counter(), Counter()
        chairs = Seat.objects.values_list("participant__player", "table__tournament", "account__balance")
        for player, table, stack in chairs:
            assert player not in owned, "A member has two chairs."
            owned[player] = stack
            pools[table] += stack
        held = dict(Account.objects.filter(kind="member").values_list("player", "balance"))
        owned.update(held)
        assert owned == due

        in_pools = 0
        for table, is_closed, pool in open_tables().values_list("pk", "tables__closed", "pool__balance"):
            assert pool == pools[table] and not (is_closed and table in pools)
            in_pools += pool
        assert sum(held.values()) + in_pools == START * MEMBERS + self.ruled.total()
        on_tables = Account.objects.exclude(chips=CLUB_CHIPS).exclude(kind="issuer")
        assert sum(on_tables.values_list("balance", flat=True)) == in_pools

    def everyone_goes_home(self):
        for _minute in range(200):
            if not tables_in_play().exists():
                return
            self.wait(120, loses=False)
        raise AssertionError("A deserted table stayed open.")


def nets(hand):
    results = zip(hand.players, hand.record["stacks"], hand.stacks, strict=True)
    return {player: after - before for player, before, after in results if player}


@pytest.mark.parametrize("seed", short_or_long([1], range(1, 7)))
def test_chips_are_conserved_and_none_is_left_at_a_closed_table_whatever_is_killed(clock, seed):
    club = Club(seed, clock)
    for step in range(STEPS * 4):
        if step >= STEPS and club.seen.keys() >= MUST_HAPPEN:
            break
        club.step()
    club.everyone_goes_home()
    club.check()
    assert not Account.objects.exclude(kind="member").exclude(key="issuer:club").exclude(balance=0).exists()
    assert verify().problems == []
    assert club.seen.keys() >= MUST_HAPPEN, club.seen


def test_each_act_that_moves_chips_is_whole_or_nothing_at_every_write(clock):
    club = Club(0, clock)
    anna, boris, vera = club.players[:3]

    def whole(act, *args, **kwargs):
        for write in count(1):
            with suppress(Killed), killed_at(write):
                done = act(*args, **kwargs)
                assert write > 3, "It wrote less than a posting takes."
                return done
            club.check()

    table = whole(playing.open_table, anna, by=None, game="bank", stake=10, chips=100)
    whole(playing.sit_down, table, boris, 100, by=None)
    whole(playing.buy_chips, table, boris, 50, by=None)
    playing.sit_down(table, vera, 100, by=None)
    whole(playing.stand_up, table, vera, by=None)
    Participant.objects.filter(player=boris).update(away=True)
    whole(advance, table.pk)
    whole(playing.end_table, table, by=None)
    assert [club_balance(player.pk) for player in club.players] == [START] * MEMBERS
