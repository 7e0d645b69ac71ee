"""A seeded machine that mixes everything that can happen on a night, in every format."""

from contextlib import suppress
from random import Random

import pytest
from django.db.models import Count

from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.refusals import Refused
from tests.harness.selection import short_or_long
from tests.nights import make_night, make_players, run_for, tick, unclosed_tables
from tournaments.clock import tasks
from tournaments.events import entries, organiser_actions, pausing
from tournaments.events.adjustments import adjust, set_disqualified
from tournaments.events.locking import open_round
from tournaments.events.standings import standings
from tournaments.rehearsal.bots import play_hand
from tournaments.tables.models import Seat
from tournaments.tables.presence import come_back


class Night:
    def __init__(self, clock, seed):
        self.clock, self.rng = clock, Random(seed)
        self.players = make_players(11)
        give_opening_chips({player.pk: 250 for player in self.players}, by=None)
        format, game = ("rounds", "swiss", "knockout")[seed % 3], ("bank", "seka")[seed % 2]
        self.tournament = make_night(
            self.players[: self.rng.randint(4, 8)],
            game=game,
            format=format,
            house_rules={"stake_first": True} if game == "bank" else {},
            table_size=self.rng.randint(2, 4),
            hands_per_round=3,
            final_table=None if format == "knockout" else self.rng.choice([None, 2]),
            level_hands=2,
            max_rebuys=1,
            open_until_level=3,
            starting_chips=100,
            buy_in=100,
            max_entries=9,
            reserve_seconds=5,
            break_seconds=10,
            late_entry=self.rng.choice(["next_round", "free_chair"]),
        )
        self.began, self.ended = {}, {}

    def step(self):
        night, choose = self.tournament, self.rng.choice
        entry, table = choose(list(night.entries.order_by("pk"))), choose([*unclosed_tables(night), None])
        steps = [
            (3, lambda: entries.enter(night, choose(self.players), by=None)),
            (1, lambda: entries.withdraw(entry, by=None)),
            (2, lambda: entries.rebuy(entry, by=None)),
            (1, lambda: pausing.pause(night, by=None, table=choose([table, None]))),
            (3, self.resume),
            (1, lambda: table and organiser_actions.move_player(entry, table, by=None)),
            (1, lambda: night.is_running and adjust(night, open_round(night), {entry.pk: choose([-60, 15])})),
            (0.2, lambda: set_disqualified(night, entry, not entry.disqualified)),
            (5, lambda: run_for(self.clock, choose([1, 25]))),
            (1, lambda: (self.clock.shift(300), tick())),
            (3, lambda: [(tasks.advance(night.pk), table and tasks.end_turn(table.pk)) for _twice in "12"]),
            (6, lambda: table and self.play(table)),
        ]
        with suppress(Refused):
            self.rng.choices([step for _weight, step in steps], [weight for weight, _step in steps])[0]()

    def resume(self):
        for table in [*unclosed_tables(self.tournament), None]:
            pausing.resume(self.tournament, by=None, table=table)

    def play(self, table):
        for seat in table.seats.filter(participant__away=True):
            come_back(table.pk, seat.participant.player_id)
        table.refresh_from_db()
        if not table.is_idle:
            play_hand(table, self.rng)

    def check(self):
        night = self.tournament
        night.refresh_from_db()
        assert not Seat.objects.values("participant__player").annotate(seats=Count("pk")).filter(seats__gt=1)
        rows = standings(night)
        for round in night.rounds.exclude(started_at=None):
            assert self.began.setdefault(round.number, round.seating) == round.seating
            if round.ended_at and not round.is_final and night.format != "knockout":
                played = {row.entry.pk: row.rounds[round.number - 1] for row in rows}
                assert self.ended.setdefault(round.number, played).items() <= played.items()


@pytest.mark.parametrize("seed", range(short_or_long(3, 6)))
def test_nobody_has_two_seats_played_rounds_never_change_and_the_night_ends(clock, monkeypatch, seed):
    night = Night(clock, seed)
    monkeypatch.setattr("tournaments.tables.commitments.SystemRandom", lambda: night.rng)
    tick()
    for _step in range(70):
        night.step()
        night.check()
    with suppress(Refused):
        night.resume()
    for _step in range(200):
        for table in unclosed_tables(night.tournament):
            night.play(table)
        run_for(clock, 10)
        night.check()
        if night.tournament.is_over:
            break
    assert night.tournament.is_finished
    assert verify().problems == []
