"""Setting up a tournament, and playing it by hand or by the clock."""

import uuid
from datetime import timedelta
from random import Random

from celery import current_app
from django.utils import timezone

from league.live.models import Heartbeat
from league.players.members import add_players
from league.players.models import Player
from tournaments.clock import tasks  # noqa: F401 - registers the tasks that `tick` runs
from tournaments.clock.outages import beat
from tournaments.clock.sweep import due_rows
from tournaments.events.advancing import advance
from tournaments.events.entries import enter_all
from tournaments.events.organiser_actions import start_now
from tournaments.events.scheduling import schedule
from tournaments.events.standings import standings
from tournaments.payouts.settlement import settle
from tournaments.rehearsal.bots import play_hand
from tournaments.tables.models import Table
from tournaments.tables.moves import make_move
from tournaments.tables.turns import hand_in_play

# Bank for two: the player holds 18 against the banker's 19, or 20 against it.
PLAYER_LOSES, PLAYER_WINS = "Kh Td 8s 9d", "Kh Td Qs 9d"


def make_players(count, **fields):
    first = Player.objects.count() + 1
    return add_players([Player(name=f"Player {n}", **fields) for n in range(first, first + count)], by=None)


def make_night(players=4, **settings):
    """A scheduled tournament with its entries. `players` is a number or a list."""
    defaults = {"name": "Sample night", "game": "bank", "starts_at": timezone.now(), "table_size": 4}
    tournament = schedule(by=None, **defaults | {"gap_seconds": 0, "break_seconds": 0, "seed": 1} | settings)
    enter_all(tournament, make_players(players) if isinstance(players, int) else players, by=None)
    return tournament


def start_night(players=4, deck="", **settings):
    tournament = make_night(players, **settings)
    start_now(tournament, by=None, shuffler=stacked(deck))
    tournament.refresh_from_db()
    return tournament


def stacked(cards=""):
    """A shuffler that puts these cards on top. The rest run low to high, so nobody is dealt 21 in Bank."""
    top = cards.split()

    def shuffler(deck):
        deck.sort(key=lambda card: (top.index(card) if card in top else len(top), card[0] == "A", card))

    return shuffler


def unclosed_tables(tournament):
    return list(Table.objects.filter(tournament=tournament, closed=False).order_by("pk"))


def table_of(tournament):
    return Table.objects.filter(tournament=tournament).latest("pk")


def to_act(table):
    """The id of the player whose turn it is."""
    table.refresh_from_db()
    return table.players[hand_in_play(table).to_act]


def play(table, *moves):
    """Make moves such as "bet 20", each for whoever is to act."""
    for move in moves:
        name, *amount = move.split()
        player = to_act(table)
        make_move(table.pk, player, name, *map(int, amount), version=table.version, key=uuid.uuid4().hex)
    table.refresh_from_db()


def deal_next(tournament, deck=""):
    advance(tournament.pk, shuffler=stacked(deck))
    tournament.refresh_from_db()


def play_until(tournament, done=lambda tournament: False, seed=1):
    """Bots play until `done`, or to the end. It needs no gap and no break."""
    rng = Random(seed)
    for _step in range(5000):
        tournament.refresh_from_db()
        if tournament.is_over or done(tournament):
            settle(tournament.pk)
            return tournament.refresh_from_db()
        for table in unclosed_tables(tournament):
            if not table.is_idle:
                play_hand(table, rng)
        advance(tournament.pk, shuffler=rng.shuffle)
    raise AssertionError("The tournament did not get there.")


def scores(tournament):
    return {row.entry.player_id: row.score for row in standings(tournament)}


def tick():
    """One sweep, with each task that is due run here and now."""
    now = timezone.now()
    if beat():
        for due in due_rows(now):
            if due.at <= now:
                current_app.tasks[due.task](due.row_id)


def run_for(clock, seconds):
    """Let time pass on a running site. `clock` is the fixture of that name."""
    clock.shift(timedelta(seconds=seconds))
    Heartbeat.objects.update_or_create(pk=1, defaults={"swept_at": timezone.now()})
    tick()
