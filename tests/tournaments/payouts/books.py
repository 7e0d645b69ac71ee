"""A finished night whose totals are chosen, and what a ruling does to it."""

import uuid

from django.db import transaction

from league.ledger.accounts import club_balance
from league.ledger.models import Account, Reason
from league.ledger.treasury import ChipOrder, post_order
from tests.nights import make_players, play_until, scores, start_night
from tournaments.events.adjustments import adjust, set_disqualified
from tournaments.events.locking import lock_tournament
from tournaments.payouts.settlement import settle


def issue(players, amount, by=None):
    return post_order(ChipOrder(Reason.ISSUE, players, amount, "Sample chips"), key=uuid.uuid4().hex, by=by)


def finished_night(totals=(40, 30, 20, 10), **settings):
    """By default four pay 250, which is all that they have, and the prizes are 500, 300 and 200."""
    settings = {"buy_in": 250, "shares": "50/30/20", "tie_breaks": []} | settings
    players = make_players(len(totals))
    if settings["buy_in"]:
        issue(players, settings["buy_in"])
    night = start_night(players, game="seka", round_count=1, hands_per_round=1, **settings)
    play_until(night)
    rescore(night, totals)
    return night


def entries(night):
    return list(night.entries.order_by("player_id"))


@transaction.atomic
def rescore(night, totals):
    now = scores(night)
    changes = {
        entry.pk: total - now[entry.player_id] for entry, total in zip(entries(night), totals, strict=True)
    }
    adjust(lock_tournament(night.pk), night.rounds.get(), changes)
    settle(night.pk)
    night.refresh_from_db()


@transaction.atomic
def disqualify(night, chosen, disqualified=True):
    for entry in chosen:
        set_disqualified(lock_tournament(night.pk), entry, disqualified)
    settle(night.pk)


def balances(night):
    return [club_balance(entry.player_id) for entry in entries(night)]


def balance_of(key):
    return Account.objects.get(key=key).balance


def in_pool(night):
    return balance_of(f"pool:{night.pk}")
