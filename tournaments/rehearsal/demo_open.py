"""The sample club's open: one that was played down to its final, and the next, which takes sign-ups."""

from datetime import datetime, timedelta
from random import Random
from typing import Any

from league.membership.guests import add_guests
from league.membership.teams import set_teams_by_name
from league.players.models import Player
from tournaments.events.entries import enter_all
from tournaments.events.guests import open_sign_up
from tournaments.events.models import Tournament
from tournaments.events.scheduling import schedule
from tournaments.payouts.settlement import pay, settle
from tournaments.rehearsal.bots import play_to_the_end, schedule_without_waits

OPEN = "Open · Открытый турнир"
VISITORS = {
    "North · Север": ("Игорь Мастин", "Катя Колодина", "Eli Deal", "Fay Trump"),
    "South · Юг": ("Лида Картина", "Миша Сдачин", "Gus Knave", "Hana Suit"),
}
SETTINGS: dict[str, Any] = {
    "name": OPEN,
    "game": "seka",
    "table_size": 4,
    "round_count": 1,
    "buy_in": 100,
    "season": None,
}
CUT: dict[str, Any] = {"semi_finalists": 8, "final_table": 4}


def hold_the_open(members: list[Player], evening: datetime) -> None:
    rng, clubs = Random(2), {name: club for club, names in VISITORS.items() for name in names}
    guests = add_guests([Player(name=name, is_bot=True) for name in clubs], by=None)
    set_teams_by_name({guest.pk: clubs[guest.name] for guest in guests}, by=None)
    held_at = evening - timedelta(days=10)
    past = schedule_without_waits(
        [*members[:4], *guests], rng, starts_at=held_at, hands_per_round=3, **SETTINGS, **CUT
    )
    for _table in play_to_the_end(past, rng):
        pass
    Tournament.objects.filter(pk=past.pk).update(started_at=held_at)
    settle(past.pk)
    pay(past, by=None)
    coming = schedule(by=None, starts_at=evening + timedelta(weeks=5), **SETTINGS, **CUT)
    open_sign_up(coming, by=None)
    enter_all(coming, guests[::2], by=None)
