"""Filling an empty site with a long history that `verify` accepts.

Bots play one night of Seka through the use cases, and it is copied for each later day. A few regulars
play every night, so theirs are the longest records that such a club could have.
"""

import uuid
from datetime import timedelta
from random import Random

import time_machine
from django.db import connection, transaction
from django.db.models import OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from bench.cloning import Original, last_ids
from league.audit.triggers import install_triggers, lift_triggers
from league.database import open_database
from league.ledger.accounts import house
from league.ledger.models import CLUB_CHIPS, Account, Transfer
from league.ledger.opening_balances import give_opening_chips
from league.players.models import Player
from league.players.setup import set_up_club
from league.seasons.lifecycle import save_season
from league.seasons.models import Night, Season
from league.seasons.ratings import recompute_ratings
from tests.nights import make_night, make_players, play_until, start_night
from tournaments.disputes.opening import open_dispute
from tournaments.events.models import Tournament
from tournaments.payouts.settlement import pay

REGULARS = 2
NIGHTS_A_SEASON = 100
SETTINGS = {
    "game": "seka",
    "table_size": 6,
    "round_count": 3,
    "starting_chips": 100_000,
    "buy_in": 100,
    "fee": 10,
}


def build(members: int, nights: int) -> None:
    """Runs inside the site."""
    open_database(create=True)
    lift_triggers()
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("PRAGMA cache_size = -200000")
        else:
            # Checking five million rows' foreign keys one by one would take minutes.
            cursor.execute("SET session_replication_role = replica")
        with transaction.atomic():
            fill(members, nights, field=48, hands=14)
    install_triggers()


def fill(members: int, nights: int, field: int, hands: int) -> None:
    """After the finished nights come one in play, with an open dispute, and one that is scheduled."""
    with time_machine.travel(timezone.now() - timedelta(days=nights)):
        set_up_club("Sample club", username="organiser", password=uuid.uuid4().hex)
        players = make_players(members)
        give_opening_chips({player.pk: 1_000_000 for player in players}, by=None)
        house()
        save_season(Season(name="Sample season 1", starts_on=timezone.localdate()), by=None)
        original = _play_one(players[:field], hands)
    for number in range(1, nights):
        original.copy(number, players_along=number * (field - REGULARS) % (members - field + 1))
    original.finish()
    _add_up_balances()
    _divide_into_seasons()
    recompute_ratings()
    now = start_night(players[:field], **SETTINGS, turn_seconds=3600)
    open_dispute(now.entries.get(player=players[0]), by=None, complaint="Sample complaint")
    later = Random(1).sample(players, field)
    make_night(later, **SETTINGS, starts_at=timezone.now() + timedelta(days=300))


def _play_one(players: list[Player], hands: int) -> Original:
    before = last_ids()
    tournament = start_night(players, **SETTINGS, hands_per_round=hands)
    play_until(tournament)
    Tournament.objects.update(settle_at=None)
    pay(tournament, by=None)
    return Original(tournament, before, players[REGULARS:])


def _add_up_balances() -> None:
    def total(side: str) -> Coalesce:
        transfers = Transfer.objects.filter(**{side: OuterRef("pk")}).values(side)
        return Coalesce(Subquery(transfers.annotate(total=Sum("amount")).values("total")), 0)

    Account.objects.filter(chips=CLUB_CHIPS).update(balance=total("target") - total("source"))


def _divide_into_seasons() -> None:
    firsts = list(Night.objects.all())[NIGHTS_A_SEASON::NIGHTS_A_SEASON]
    for number, night in enumerate(firsts, 2):
        season = save_season(Season(name=f"Sample season {number}", starts_on=night.held_at.date()), by=None)
        Night.objects.filter(held_at__gte=night.held_at).update(season=season)
        Tournament.objects.filter(starts_at__gte=night.held_at).update(season=season)
