"""The demo's open table. Its two regulars enter no tournament, which would call them away."""

from contextlib import suppress

from django.db.models import QuerySet

from league.ledger.opening_balances import give_opening_chips
from league.players.club import change_club
from league.players.members import add_players
from league.players.models import Player
from league.refusals import Refused
from tournaments.events.open_tables.playing import buy_chips, open_table, sit_down
from tournaments.events.open_tables.querysets import tables_in_play

REGULARS = ("Инна Шестёркина", "Eli Deuce")
OPENING_CHIPS, STACK = 5000, 500


def regulars() -> QuerySet[Player]:
    return Player.objects.active().filter(is_bot=True, name__in=REGULARS).order_by("pk")


def add_regulars() -> None:
    added = add_players([Player(name=name, is_bot=True) for name in REGULARS], by=None)
    give_opening_chips({player.pk: OPENING_CHIPS for player in added}, by=None)
    change_club(by=None, allows_open_tables=True)


def keep_a_table_open() -> None:
    """A visitor at the desk may have switched open tables off, or taken the regulars' chips."""
    for player in regulars():
        table = tables_in_play().filter(entries__player__in=regulars()).first()
        with suppress(Refused):
            if table is None:
                open_table(player, by=None, game="seka", stake=10, chips=STACK)
            elif table.tables.filter(seats__account__player=player, seats__account__balance=0).exists():
                buy_chips(table, player, STACK, by=None)
            else:
                sit_down(table, player, STACK, by=None)
