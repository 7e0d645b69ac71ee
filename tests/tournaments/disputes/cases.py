"""Short nights whose results are known, and rulings on them."""

import pytest

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.players.sign_in import login_for
from league.refusals import Refused
from league.seasons.models import Season
from tests.nights import PLAYER_LOSES, deal_next, make_players, play, start_night, unclosed_tables
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.opening import open_dispute
from tournaments.disputes.rulings import preview, rule
from tournaments.payouts.settlement import settle
from tournaments.tables.models import Hand
from tournaments.tables.turns import hand_in_play


def refusal(call, *args, **kwargs):
    with pytest.raises(Refused) as caught:
        call(*args, **kwargs)
    return caught.value.code


def fold_out(table):
    """Play a hand of Seka in which everyone looks, and all who can fold do."""
    while not table.is_idle:
        legal = hand_in_play(table).legal_moves()
        name = next(name for name in ("look", "fold", "bet") if name in legal)
        play(table, f"bet {legal[name][0]}" if name == "bet" else name)


class TwoTables:
    """Bank at two tables of two. In the one hand at each, `a` wins 40 from `b`, and `c` wins 20 from `d`.

    Each had 100 club chips and paid them in, so the pool of 400 gives `a` 240 and `c` 160.
    """

    def __init__(self, finish=True, **settings):
        players = make_players(4)
        give_opening_chips({player.pk: 100 for player in players}, by=None)
        season = Season.objects.create(name="Sample season")
        usual = {"table_size": 2, "round_count": 1, "hands_per_round": 1, "buy_in": 100, "season": season}
        self.night = start_night(players, PLAYER_LOSES, **usual | settings)
        self.round, self.entries = self.night.rounds.first(), []
        for table, stake in zip(unclosed_tables(self.night), (40, 20), strict=True):
            self.entries += [self.night.entries.get(player=pk) for pk in table.players]
            play(table, f"bet {stake}", "stand")
        self.a, self.b, self.c, self.d = self.entries
        self.hand, self.other_hand = Hand.objects.filter(table__tournament=self.night).order_by("table")
        if finish:
            deal_next(self.night)
            settle(self.night.pk)

    def dispute(self, entry=None, **about):
        entry = entry or self.b
        return open_dispute(entry, by=login_for(entry.player), **about or {"hand": self.hand})

    def rule(self, kind, by=None, **fields):
        return ruled(self.night, kind, by, **fields)

    def balances(self):
        return [club_balance(entry.player_id) for entry in self.entries]


def ruled(night, kind, by=None, **fields):
    draft = RulingDraft(kind, **fields)
    seen = preview(night, draft, by=by).fingerprint
    return rule(night, draft, reason="Sample reason", by=by, previewed=seen)
