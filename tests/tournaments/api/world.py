"""A small club with one of everything, in the middle of a hand of each game."""

from contextlib import contextmanager
from datetime import time, timedelta

from django.db import transaction
from django.utils import timezone

from league.ledger.models import Reason
from league.ledger.treasury import ChipOrder, post_order
from league.membership.teams import add_team
from league.players.members import change_player
from tests.nights import deal_next, make_night, make_players, play, start_night, table_of, to_act
from tests.tournaments.disputes.cases import TwoTables, fold_out
from tests.tournaments.events.open_tables.tables import members, seated
from tournaments.events.announcements import announce
from tournaments.events.entries import check_in
from tournaments.events.models import SavedStructure
from tournaments.events.real_cards import round_entries_at, submit_result
from tournaments.events.series.lifecycle import start_series
from tournaments.events.structures import structure_of
from tournaments.tables.turns import hand_in_play

EMAIL, PHONE = "private@example.org", "+7 900 555 01 99"


@contextmanager
def undone_afterwards():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    """`dark` has bet in the dark at `seka`, where `player` is to act. `player` also has a dispute open."""

    def __init__(self):
        self.past = TwoTables()
        self.ruling = self.past.rule(
            "penalty",
            entry=self.past.d,
            amount=1,
            dispute=self.past.dispute(self.past.d, hand=self.past.other_hand),
        )
        trio = [entry.player for entry in self.past.entries[:3]]
        self.seka_night = start_night(trio, game="seka", round_count=2, house_rules={"dark": True})
        self.seka = table_of(self.seka_night)
        self.folded_hand = self.seka.hand
        fold_out(self.seka)
        deal_next(self.seka_night)
        self.dark = next(player for player in trio if player.pk == to_act(self.seka))
        play(self.seka, f"dark {hand_in_play(self.seka).legal_moves()['dark'][0]}")
        self.player = next(player for player in trio if player.pk == to_act(self.seka))
        self.entry = self.past.night.entries.get(player=self.player)
        self.dispute = self.past.dispute(self.entry, complaint="Sample complaint")
        announce(self.seka_night, "Sample announcement", by=None)

        self.bank_night = start_night(make_players(2))
        self.bank = table_of(self.bank_night)
        play(self.bank, "bet 20")
        self.other_player = self.past.d.player
        for player in (self.player, self.other_player):
            change_player(player, email=EMAIL, phone=PHONE, by=None)
        self.posting = post_order(
            ChipOrder(Reason.ISSUE, [self.player], 500, "Sample"), key="sample", by=None
        )

    def with_what_is_not_dealt(self):
        self.tomorrow = timezone.now() + timedelta(days=1)
        self.coming = make_night([self.other_player], starts_at=self.tomorrow, buy_in=0)
        check_in(self.coming.entries.get(), by=None)
        self.real_night = start_night([self.player, self.other_player], real_cards=True)
        self.real = table_of(self.real_night)
        submit_result(
            self.real, {round_entry.entry_id: 1000 for round_entry in round_entries_at(self.real)}, by=None
        )
        self.structure = SavedStructure.objects.create(
            name="Sample structure", starting_chips=1000, settings=structure_of(self.coming)
        )
        first = self.tomorrow.date()
        self.series = start_series(
            name="Sample series",
            first_day=first,
            time=time(19),
            weeks_ahead=1,
            settings={"game": "bank"},
            by=None,
        )
        self.open_table = seated(*members(2))
        self.teams = [add_team(name, by=None) for name in ("Sample team", "Another team")]
        return self

    def ids(self):
        """For each name that the schema gives to an id, some that exist."""
        nights = [self.seka_night, self.past.night, self.coming, self.real_night]
        rows = {
            "player": [self.player, self.other_player],
            "season": [self.past.night.season],
            "tournament": nights,
            "entry": [self.entry, self.coming.entries.get(), self.seka_night.entries.get(player=self.player)],
            "table": [self.seka, self.real, self.bank],
            "hand": [self.past.hand, self.folded_hand],
            "posting": [self.posting],
            "dispute": [self.dispute],
            "ruling": [self.ruling],
            "act": [self.coming.acts.get()],
            "series": [self.series],
            "open_table": [self.open_table],
            "structure": [self.structure],
            "team": self.teams,
        }
        return {name: [row.pk for row in found] for name, found in rows.items()}
