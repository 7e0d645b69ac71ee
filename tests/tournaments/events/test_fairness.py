"""What must hold on any night: seeded nights in every format, with rulings, leavers, latecomers and ties."""

from collections import Counter
from contextlib import contextmanager, suppress
from random import Random

import pytest
from django.db import transaction

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.refusals import Refused
from league.seasons.models import Figures, Night, Rating, Season
from league.seasons.plackett_luce import RatingState, rate_night
from league.seasons.schemes import points_for
from tests.harness.selection import short_or_long
from tests.nights import make_night, make_players, unclosed_tables
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.rulings import rule
from tournaments.events.advancing import advance
from tournaments.events.entries import enter, withdraw
from tournaments.events.models import Entry, RoundEntry
from tournaments.events.organiser_actions import start_now
from tournaments.events.scores import ScoreChange
from tournaments.events.standings import Proposal, standings
from tournaments.payouts.prizes import outcome
from tournaments.payouts.settlement import pay, settle
from tournaments.rehearsal.bots import play_hand
from tournaments.tables.models import Hand

FORMATS = {
    "rounds": {},
    "swiss": {"format": "swiss"},
    "final": {"final_table": 3},
    "knockout": {"format": "knockout", "level_hands": 1, "levels": [20, 50]},
}
NIGHTS = [(name, scoring) for name in ("rounds", "swiss", "final") for scoring in ("chips", "place")]
NIGHTS += [("knockout", "chips")]
SCHEMES = [
    Season(scheme="players_beaten"),
    Season(scheme="fixed_table", place_points="10/6/6/1", turning_up_points=2),
    Season(scheme="square_root"),
]
ALL_RUNS = [(name, scoring, seed) for name, scoring in NIGHTS for seed in range(2)]
# Every format, and the nights on which undoing and disqualifying meet the hardest cases.
SHORT_RUNS = [("rounds", "place", 1), ("rounds", "chips", 0)]
SHORT_RUNS += [("swiss", "chips", 0), ("final", "place", 0), ("knockout", "chips", 0)]


class RandomNight:
    """Stacks are small and rulings come in tens, so that results are often level."""

    def __init__(self, clock, name, scoring, seed):
        self.clock, self.rng = clock, Random(f"{name} {scoring} {seed}")
        rng, self.players = self.rng, make_players(self.rng.randint(4, 8))
        give_opening_chips({player.pk: 100 for player in self.players}, by=None)
        self.skills = {p.pk: RatingState(rng.uniform(15, 35), rng.uniform(2, 8)) for p in self.players}
        settings = FORMATS[name]
        if name != "knockout":
            settings = settings | {
                "round_count": 2,
                "hands_per_round": 2,
                "scoring": scoring,
                "absence_score": rng.choice([None, None, 0]),
                "tie_breaks": rng.sample(["table_wins", "best_round", "shared_tables"], rng.randint(0, 3)),
            }
        self.tournament = make_night(
            self.players[:-1],
            game="seka",
            table_size=rng.randint(2, 4),
            starting_chips=60,
            gap_seconds=5,
            break_seconds=5,
            buy_in=100,
            added_chips=rng.choice([0, 1]),
            shares=rng.choice(["", "", "40/30/30", "34/33/22/11"]),
            season=Season.objects.create(name="Sample season"),
            **settings,
        )
        start_now(self.tournament, by=None, shuffler=rng.shuffle)

    def between_hands(self):
        """Play the night, and stop after each hand and at its end, once the prizes are paid."""
        night, rng = self.tournament, self.rng
        for _hand in range(100):
            for table in unclosed_tables(night):
                if not table.is_idle:
                    play_hand(table, rng)
            self.catch_up()
            if night.is_finished:
                with suppress(Refused):
                    pay(night, by=None)
                yield
                return
            yield
            with suppress(Refused):
                if rng.random() < 0.25:
                    withdraw(rng.choice(self.entries()), by=None)
                elif rng.random() < 0.4:
                    enter(night, self.players[-1], by=None)
            if rng.random() < 0.5:
                self.rule(self.any_ruling())
            self.clock.shift(5)
            self.catch_up()
        raise AssertionError("The night did not end.")

    def catch_up(self):
        advance(self.tournament.pk, shuffler=self.rng.shuffle)
        settle(self.tournament.pk)
        self.tournament.refresh_from_db()

    def entries(self):
        return list(self.tournament.entries.exclude(participant=None).order_by("pk"))

    def round_entries(self):
        return list(RoundEntry.objects.exclude(account=None).select_related("round", "entry").order_by("pk"))

    def any_ruling(self):
        rng, round_entry = self.rng, self.rng.choice(self.round_entries())
        about = {"entry": round_entry.entry, "amount": rng.choice([10, 20, 200])}
        drafts = [
            RulingDraft("void", hand=rng.choice(list(Hand.objects.exclude(ended_at=None).order_by("pk")))),
            RulingDraft("move", round=round_entry.round, receiver=rng.choice(self.entries()), **about),
            RulingDraft("penalty", round=round_entry.round, **about),
            RulingDraft("penalty", **about),
            RulingDraft("disqualify", entry=round_entry.entry),
        ]
        return rng.choice(drafts)

    def rule(self, draft):
        """The ruling, or None if the night as it stands allows no such thing."""
        with suppress(Refused):
            return rule(self.tournament, draft, reason="Sample reason", by=None)

    def gains(self, entry, proposed=None):
        """The player's place, points under each scheme, prize, and rating after each match alone."""
        result = outcome(self.tournament, proposed)
        line = next(line for line in result.lines if line.entry == entry)
        sharing = Counter(one.standing.place for one in result.lines)
        place, night = line.standing.place, Night(field_size=len(result.finishes), buy_in=100)
        ratings = []
        for match in result.matches:
            if entry.player_id in dict(match):
                states = dict(self.skills)
                rate_night([dict(match)], states)
                ratings.append(states[entry.player_id].mu)
        return place, [points_for(s, night, place, sharing[place]) for s in SCHEMES], line.prize, ratings

    def figures(self):
        night = self.tournament
        lines = outcome(night).lines
        shown = {x.entry.pk: (x.standing.place, x.standing.score, x.standing.final, x.prize) for x in lines}
        stored = [
            list(night.season.lines.order_by("player").values_list("player", "place", "total")),
            list(Rating.objects.order_by("player").values_list("player", "mu", "sigma")),
            list(Figures.objects.order_by("player").values_list("player", "counts")),
            [club_balance(player.pk) for player in self.players],
        ]
        return shown, stored


@contextmanager
def taken_back(night):
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    night.tournament.refresh_from_db()


def assert_no_worse(before, after):
    assert after[0] <= before[0]
    assert all(new >= old for old, new in zip(before[1], after[1], strict=True))
    assert after[2] >= before[2] - 1
    assert all(new >= old - 1e-9 for old, new in zip(before[3], after[3], strict=True))


def check_a_better_result_costs_nothing(night):
    knockout = night.tournament.format == "knockout"
    placed = [one for one in night.round_entries() if not one.entry.disqualified]
    for round_entry in night.rng.sample(placed, min(len(placed), 5)):
        entry, before = round_entry.entry, night.gains(round_entry.entry)
        if knockout and entry.out_order is not None:
            later = Entry.objects.filter(out_order__gte=entry.out_order).order_by("pk")
            with taken_back(night):
                order = night.rng.choice([one.out_order for one in later]) + night.rng.randint(0, 1)
                Entry.objects.filter(pk=entry.pk).update(out_order=order)
                assert_no_worse(before, night.gains(entry))
        else:
            better = ScoreChange(entry.pk, round_entry.round_id, night.rng.choice([1, 10, 20, 100]))
            assert_no_worse(before, night.gains(entry, Proposal([better])))


def check_chips_from_another_player_never_lower_a_score(night):
    def score(proposed=None):
        return next(row.score for row in standings(night.tournament, proposed) if row.entry == taker.entry)

    round_entries = night.round_entries()
    for taker in [one for one in round_entries if one.left] or round_entries[:1]:
        giver = night.rng.choice([one for one in round_entries if one.round == taker.round and one != taker])
        moved = [
            ScoreChange(one.entry_id, one.round_id, chips, "move")
            for one, chips in ((taker, 30), (giver, -30))
        ]
        assert score(Proposal(moved)) >= score()


def check_a_disqualification_lowers_no_other_place_or_prize(night):
    before = outcome(night.tournament)
    for entry in night.entries():
        after = outcome(night.tournament, Proposal(disqualified={entry.pk: True}))
        assert len(after.finishes) == len(before.finishes)
        now = {line.entry: line for line in after.lines}
        for line in before.lines:
            if line.entry != entry and line.standing.place is not None:
                assert now[line.entry].standing.place <= line.standing.place
                assert now[line.entry].prize >= line.prize


def check_undoing_gives_everything_back(night):
    before = night.figures()
    with taken_back(night):
        was_running = night.tournament.is_running
        if ruling := night.rule(night.any_ruling()):
            night.catch_up()
            rule(night.tournament, RulingDraft("undo", undoes=ruling), reason="A slip", by=None)
            night.catch_up()
            after = night.figures()
            assert after[0] == before[0]
            assert was_running or after[1] == before[1]


@pytest.mark.parametrize(("name", "scoring", "seed"), short_or_long(SHORT_RUNS, ALL_RUNS))
def test_any_night_is_fair_after_every_hand_and_once_it_is_paid(club, clock, name, scoring, seed):
    night = RandomNight(clock, name, scoring, seed)
    for _stop in night.between_hands():
        check_a_better_result_costs_nothing(night)
        check_chips_from_another_player_never_lower_a_score(night)
        check_a_disqualification_lowers_no_other_place_or_prize(night)
        for _ruling in range(3 if night.tournament.is_finished else 1):
            check_undoing_gives_everything_back(night)
    assert verify().problems == []
