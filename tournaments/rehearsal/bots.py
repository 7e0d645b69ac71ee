"""Bots playing a whole tournament through the same use cases as people, without waiting for clocks."""

from collections.abc import Iterator
from random import Random
from typing import Any

from django.utils import timezone

from games.catalogue import GAMES
from league.players.models import Player
from tournaments.events.advancing import advance
from tournaments.events.entries import enter_all
from tournaments.events.formats import DEFAULT_FORMAT, get_format
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.scheduling import schedule
from tournaments.payouts.settlement import settle
from tournaments.tables.models import Table
from tournaments.tables.moves import make_move
from tournaments.tables.turns import hand_in_play
from tournaments.tables.visibility import visible_to

HANDS_PER_LEVEL = 3
LEVELS = [25, 50]


def schedule_without_waits(players: list[Player], rng: Random, **settings: Any) -> Tournament:
    """A tournament in which nothing waits for a clock, so that one seed gives one result."""
    defaults: dict[str, Any] = {
        "starts_at": timezone.now(),
        "gap_seconds": 0,
        "break_seconds": 0,
        "levels": LEVELS,
        "level_minutes": None,
        "level_hands": HANDS_PER_LEVEL,
        "seed": rng.randrange(2**31),
    }
    format = get_format(settings.get("format", DEFAULT_FORMAT))
    defaults["house_rules"] = dict(format.required_rules(GAMES[settings["game"]]))
    tournament = schedule(by=None, **defaults | settings)
    enter_all(tournament, players, by=None)
    return tournament


def play_to_the_end(tournament: Tournament, rng: Random) -> Iterator[Table]:
    """Play to the end, yielding a table each time that a hand has been played at it."""
    start_now(tournament, by=None, shuffler=rng.shuffle)
    while Tournament.objects.filter(pk=tournament.pk, finished_at=None).exists():
        for table in Table.objects.filter(tournament=tournament, hand__isnull=False).order_by("pk"):
            play_hand(table, rng)
            yield table
        advance(tournament.pk, shuffler=rng.shuffle)
    settle(tournament.pk)
    tournament.refresh_from_db()


def play_hand(table: Table, rng: Random) -> None:
    game, state, version = GAMES[table.game], hand_in_play(table), table.version
    while state.to_act is not None:
        player_id = table.players[state.to_act]
        move = game.bot_move(visible_to(state, table.players, player_id, own_cards=True).view, rng)
        key = f"bot-{table.pk}-{version}"
        version = make_move(table.pk, player_id, move.name, move.amount, version=version, key=key).version
        state = state.play(move)
