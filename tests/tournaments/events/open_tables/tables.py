"""A club that allows open tables, and members with chips to bring to them."""

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.players.club import change_club
from tests.nights import make_players, table_of
from tournaments.events.open_tables.playing import open_table, sit_down

START = 1000


def members(count, chips=START):
    change_club(by=None, allows_open_tables=True)
    players = make_players(count)
    give_opening_chips({player.pk: chips for player in players}, by=None)
    return players


def seated(host, *others, chips=200, **choices):
    """An open table, not yet dealt at."""
    opened = open_table(host, by=None, chips=chips, **{"game": "bank", "stake": 10} | choices)
    for player in others:
        sit_down(opened, player, chips, by=None)
    return opened


def stacks(opened):
    return dict(table_of(opened).seats.values_list("participant__player", "account__balance"))


def balances(players):
    return [club_balance(player.pk) for player in players]
