"""A seeded machine that makes slips all through a night, and takes them back.

Each slip is lived through twice from one state: with the slip and its undoing, and with neither.
"""

from collections import Counter
from contextlib import contextmanager, suppress
from functools import partial
from random import Random

import pytest
from django.db import transaction
from django.utils import timezone

from league.ledger.accounts import club_balance, house
from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.refusals import Refused
from tests.harness.selection import short_or_long
from tests.nights import make_night, make_players, unclosed_tables
from tournaments.events import entries, organiser_actions, real_cards
from tournaments.events.add_ons import add_on
from tournaments.events.advancing import advance
from tournaments.events.chair_swaps import preview_swap, swap_chairs
from tournaments.events.eliminations import eliminate
from tournaments.events.latecomers import preview_late_seating, seat_latecomer
from tournaments.events.locking import open_round
from tournaments.events.pool import pool_of
from tournaments.events.result_sheets import table_totals
from tournaments.events.standings import standings
from tournaments.events.walk_in import walk_in
from tournaments.payouts.deals import make_deal, still_in
from tournaments.payouts.settlement import settle
from tournaments.rehearsal.bots import play_hand
from tournaments.tables.models import Seat
from tournaments.undo.striking_out import strike_out
from tournaments.undo.undoing import acts_of, kind_of, undo, why_not_undo

GAP = 2
NIGHTS = [(format, real) for format in ("rounds", "knockout", "swiss") for real in (False, True)]


def with_counted_chips(preview, act, *players, by):
    act(*players, by=by, chips={entry.pk: 170 for entry in preview(*players, by=by).counted})


class Night:
    def __init__(self, clock, seed):
        self.clock, self.rng, self.undone = clock, Random(seed), Counter()
        self.players = make_players(9)
        give_opening_chips({player.pk: 400 for player in self.players}, by=None)
        format, real = NIGHTS[seed % len(NIGHTS)]
        game = self.rng.choice(["bank", "seka"])
        self.tournament = make_night(
            self.players[: self.rng.choice([3, 5, 5, 7])],
            starts_at=timezone.now().replace(hour=23),
            game=game,
            format=format,
            real_cards=real,
            house_rules={"stake_first": True} if game == "bank" else {},
            table_size=self.rng.choice([2, 3, 4, 4]),
            round_count=2,
            hands_per_round=None if real else 2,
            starting_chips=self.rng.choice([200, 60] if not real else [200]),
            buy_in=100,
            fee=10,
            max_entries=6,
            max_rebuys=1,
            open_until_level=1,
            gap_seconds=GAP,
            turn_seconds=3600,
            break_seconds=3000,
            **{"bounty": 20, "add_on_chips": 50, "add_on_price": 30} if format == "knockout" else {},
        )

    @property
    def night(self):
        self.tournament.refresh_from_db()
        return self.tournament

    def any_act(self):
        """A function that does one thing at the desk, or is refused."""
        night, choose = self.night, self.rng.choice
        everyone = list(night.entries.order_by("pk"))
        playing = [entry for entry in everyone if entry.is_active] or everyone
        entry, other, tables = choose(playing), choose(playing), unclosed_tables(night)
        elsewhere = [one for one in tables if not one.seats.filter(participant__entry=entry)]
        table = choose(elsewhere or tables or [None])
        acts = [partial(entries.withdraw, choose(everyone)), partial(walk_in, night, choose(self.players))]
        if night.is_scheduled:
            acts.append(partial(entries.check_in, entry))
        if table:
            chips = 150 if night.takes_table_results else None
            acts += [
                partial(entries.withdraw, entry, left_early=night.takes_table_results or None),
                *[partial(organiser_actions.move_player, entry, table, chips=chips)] * 3,
                partial(strike_out, entry),
                partial(with_counted_chips, preview_swap, swap_chairs, entry, other),
                partial(entries.rebuy, choose([one for one in everyone if one.status == "out"] or playing)),
            ]
            if waiting := [one for one in playing if one.participant_id is None]:
                acts += [partial(with_counted_chips, preview_late_seating, seat_latecomer, waiting[0])] * 2
        if table and night.add_on_chips:
            acts.append(partial(add_on, entry))
        # A deal drops any hand in play, and undoing it does not bring that back.
        if table and night.format_rules.allows_deals and all(one.is_idle for one in tables):
            counted = {one.pk: 200 for one in still_in(night)} if night.real_cards else None
            acts.append(partial(make_deal, night, "icm", counted=counted))
        if table and night.may_end_rounds_early:
            acts.append(partial(organiser_actions.end_round_after_this_hand, night))
        if night.reports_eliminations:
            acts += [partial(eliminate, entry, taken_by=other if other != entry else None)] * 2
        if night.takes_table_results and not real_cards.why_not_confirm(night):
            acts += [partial(real_cards.confirm_round, night)] * 2
        return partial(choose(acts), by=None)

    def advance(self):
        advance(self.tournament.pk, shuffler=lambda deck: Random(1).shuffle(deck))
        settle(self.tournament.pk)

    def wait(self):
        self.clock.shift(GAP)
        self.advance()

    def finish_hands(self, luck):
        for table in unclosed_tables(self.tournament):
            if not table.is_idle:
                play_hand(table, Random(luck))
        self.advance()

    def play_on(self):
        night = self.night
        if not open_round(night):
            organiser_actions.start_now(night, by=None, shuffler=self.rng.shuffle)
        elif night.takes_table_results and (table := real_cards.missing_results(open_round(night)).first()):
            first, *others = [one.entry_id for one in real_cards.round_entries_at(table)]
            chips = {first: table_totals(table.round)[table.pk], **dict.fromkeys(others, 0)}
            real_cards.submit_result(table, chips, by=None)
        elif any(not table.is_idle for table in unclosed_tables(night)):
            self.finish_hands(self.rng.random())
        else:
            self.wait()

    def figures(self):
        night = self.night
        round = open_round(night)
        seats = Seat.objects.filter(table__tournament=night, table__closed=False)
        entered = night.entries.exclude(status="cancelled")
        return {
            "state": (night.status, night.round_number, round is not None, night.night_id is not None),
            "club chips": [house().balance, *(club_balance(player.pk) for player in self.players)],
            "pool": pool_of(night),
            "entries": set(entered.values_list("player", "status", "checked_in", "rebuys")),
            "chairs": set(seats.values_list("participant__player", "table__number", "position")),
            "stacks": set(seats.values_list("participant__player", "account__balance")),
            "standings": {row.entry.player_id: (row.score, row.place) for row in standings(night)},
            "totals": round and night.takes_table_results and +Counter(table_totals(round)),
        }

    @contextmanager
    def what_if(self):
        now = timezone.now()
        with transaction.atomic():
            yield
            transaction.set_rollback(True)
        self.clock.move_to(now)

    def try_a_slip(self):
        slip = self.any_act()
        meanwhile = [self.advance, partial(self.finish_hands, self.rng.random()), self.wait]
        meanwhile = meanwhile[: self.rng.randint(0, 3)]
        with self.what_if():
            earlier = acts_of(self.night).first()
            with suppress(Refused):
                slip()
            if (act := acts_of(self.night).first()) == earlier:
                return
            for step in meanwhile:
                step()
            act = acts_of(self.night).get(pk=act.pk)
            if why_not_undo(act):
                return
            said = [kind_of(act).describe(), *kind_of(act).preview(), len(meanwhile)]
            undo(act, by=None)
            after_undoing = self.settled_figures()
            assert verify().problems == [], said
        with self.what_if():
            for step in meanwhile:
                step()
            assert after_undoing == self.settled_figures(), said
        self.undone[act.kind] += 1

    def settled_figures(self):
        """Once each table has been dealt its next hand, which a table that reopens waits for."""
        self.advance()
        self.wait()
        return self.figures()

    def undo_an_old_act(self):
        """Anything may have happened since, so there is only the refusal or the books to check."""
        if acts := list(acts_of(self.night).standing().exclude(kind="start")[:6]):
            act = self.rng.choice(acts)
            if why_not_undo(act):
                with pytest.raises(Refused):
                    undo(act, by=None)
            else:
                undo(act, by=None)
                self.advance()
                assert verify().problems == []

    def step(self):
        steps = [self.play_on, self.any_act(), self.undo_an_old_act]
        with suppress(Refused):
            self.rng.choices(steps, [12 if self.night.is_scheduled else 4, 3, 1])[0]()
        self.advance()


@pytest.mark.parametrize("seed", short_or_long([0, 1, 3, 8], range(24)))
def test_an_act_that_is_undone_leaves_the_figures_as_if_it_had_never_been(clock, season, monkeypatch, seed):
    monkeypatch.setattr("tournaments.tables.commitments.SystemRandom", lambda: Random(1))
    night = Night(clock, seed)
    for _step in range(short_or_long(8, 14)):
        night.try_a_slip()
        night.try_a_slip()
        night.step()
        if night.night.is_over:
            break
    assert night.undone, "Nothing was undone, so nothing was compared."
    assert verify().problems == []
