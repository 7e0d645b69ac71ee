"""The sample club of `trikon serve --demo`. All its people are invented, and all are bots."""

import secrets
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import cycle
from pathlib import Path
from random import Random
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from league.ledger.opening_balances import give_opening_chips
from league.membership.teams import set_teams_by_name
from league.players.logo import set_logo
from league.players.members import add_players
from league.players.models import Club, Player
from league.players.setup import set_up_club
from league.seasons.divisions.editing import place_players, set_divisions
from league.seasons.lifecycle import save_season
from league.seasons.models import Division, Season
from league.seasons.past_nights import PastNight, save_past_night
from league.seasons.results import Finish
from tournaments.disputes.opening import open_dispute
from tournaments.events.entries import enter_all
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.scheduling import schedule
from tournaments.events.series.lifecycle import start_series
from tournaments.payouts.season_final import enter_finalists
from tournaments.payouts.season_prizes import set_season_pool
from tournaments.payouts.settlement import pay, settle
from tournaments.rehearsal.bots import play_to_the_end, schedule_without_waits
from tournaments.rehearsal.demo_open import OPEN, hold_the_open
from tournaments.rehearsal.demo_open_table import add_regulars, keep_a_table_open, regulars
from tournaments.tables.models import Hand

STAFF_USERNAME = "sample-organiser"
MEMBERS = (
    *(("Анна Пикова", "Сова"), ("Борис Бубнов", ""), ("Вера Червонная", "Лиса"), ("Глеб Трефилов", "")),
    *(("Дина Тузова", "Пчела"), ("Егор Валетов", ""), ("Женя Козырева", ""), ("Захар Королёв", "Ёж")),
    *(("Ada Spade", ""), ("Ben Diamond", "Lucky"), ("Cora Hart", ""), ("Dan Clubb", "Professor")),
)
NIGHTS = {"bank": "Bank · Банк", "seka": "Seka · Сека"}
PAST_NIGHTS = ("bank", "seka", "bank", "bank", "seka")
ON_PAPER = "Kept on paper · По записям"
TEAMS = ("Owls · Совы", "Foxes · Лисы", "Bees · Пчёлы", "Hares · Зайцы")
DIVISIONS = ("First · Первый", "Second · Второй")
OPENING_CHIPS = 2000
COMPLAINT = "My Wi-Fi dropped in this hand. · В этой раздаче у меня пропал Wi-Fi."
ABOUT = (
    "An invented club, where bots play Bank and Seka every week.\n"
    "Выдуманный клуб, где боты каждую неделю играют в банк и секу."
)
VENUE = "Sample café · Кафе «Образец»"
DESCRIPTION = "Newcomers are welcome: we teach the rules. · Новичкам рады: правилам научим."
LOGO = Path(__file__).with_name("sample-logo.png")


def prepare() -> None:
    """Fill an empty site with the sample club, and make sure that a tournament is running."""
    if not Club.objects.exists():
        _create_club()
    keep_playing()
    keep_a_table_open()


@transaction.atomic
def _create_club() -> None:
    # Nobody needs this password: the demo's staff button signs the visitor in.
    set_up_club("Sample club · Клуб-образец", username=STAFF_USERNAME, password=secrets.token_urlsafe())
    members = add_players([Player(name=name, nickname=nick, is_bot=True) for name, nick in MEMBERS], by=None)
    give_opening_chips({member.pk: OPENING_CHIPS for member in members}, by=None)
    set_teams_by_name({member.pk: name for member, name in zip(members, cycle(TEAMS))}, by=None)
    Club.objects.update(welcome_chips=OPENING_CHIPS, about=ABOUT, colour="#0f6b6b")
    set_logo(LOGO.read_bytes(), by=None)
    rng, evening = Random(1), timezone.now().replace(hour=19, minute=0, second=0, microsecond=0)
    first = evening - timedelta(weeks=len(PAST_NIGHTS))
    season = save_season(
        Season(
            name="Sample season · Сезон-образец", starts_on=first.date() - timedelta(weeks=1), team_best=2
        ),
        by=None,
    )
    set_season_pool(season, added_chips=1000, fee_share=Decimal(50), by=None)
    _divide(season, members)
    on_paper = [Finish(member.pk, place) for place, member in enumerate(members[::-1], 1)]
    save_past_night(PastNight(season.starts_on, "seka", on_paper, season, ON_PAPER), by=None)
    for week, game in enumerate(PAST_NIGHTS):
        tournament = schedule_without_waits(
            rng.sample(members, rng.choice((8, 11, 12))),
            rng,
            **_night_settings(game, week + 1),
            starts_at=first + timedelta(weeks=week),
            round_count=2,
            hands_per_round=3,
            buy_in=100,
            fee=10,
            team_share=20,
        )
        for _table in play_to_the_end(tournament, rng):
            pass
        # It was played just now, but is listed under its own evening.
        Tournament.objects.filter(pk=tournament.pk).update(started_at=tournament.starts_at)
        settle(tournament.pk)
        if week < len(PAST_NIGHTS) - 1:
            pay(tournament, by=None)
        else:
            _dispute_a_hand(tournament)
    _start_the_series(evening + timedelta(days=3), members[:7])
    hold_the_open(members, evening)
    final = schedule(
        by=None, name="Final · Финал", game="seka", starts_at=evening + timedelta(weeks=4), season=None
    )
    enter_finalists(season, final, top=4, alternates=2, by=None)
    add_regulars()


def _divide(season: Season, members: list[Player]) -> None:
    """Two divisions. The other nights feed both, and this gives the lower a night of its own."""
    set_divisions(season, [Division(name=name, going_up=2, going_down=2) for name in DIVISIONS], by=None)
    place_players(season, {member.pk: 1 for member in members[::2]}, by=None)
    finishes = [Finish(member.pk, place) for place, member in enumerate(members[1::2], 1)]
    day = season.starts_on + timedelta(days=3)
    save_past_night(PastNight(day, "bank", finishes, season, NIGHTS["bank"], division=2), by=None)


def _dispute_a_hand(tournament: Tournament) -> None:
    """Leave a case for the referee, which also leaves the treasurer with held prizes."""
    hands = Hand.objects.filter(table__tournament=tournament)
    hand = max(hands.annotate(length=Count("moves")).order_by("pk"), key=lambda hand: hand.length)
    entry = tournament.entries.get(player=hand.players[0])
    open_dispute(entry, by=None, hand=hand, complaint=COMPLAINT)


def _start_the_series(first: datetime, keen: list[Player]) -> None:
    series = start_series(
        by=None,
        name="Club night · Клубный вечер",
        first_day=first.date(),
        time=first.time(),
        weeks_ahead=3,
        settings={
            "game": "bank",
            "table_size": 4,
            "buy_in": 100,
            "fee": 10,
            "venue": VENUE,
            "description": DESCRIPTION,
        },
    )
    coming = Tournament.objects.filter(series_night__series=series).earliest("starts_at")
    enter_all(coming, keen, by=None)


@transaction.atomic
def keep_playing() -> None:
    real = Tournament.objects.filter(kind=Tournament.Kind.REAL)
    if real.filter(status=Tournament.Status.RUNNING).exists():
        return
    number = real.exclude(name=OPEN).filter(series_night=None, season_final=None).count() + 1
    game = list(NIGHTS)[(number + 1) % len(NIGHTS)]
    tournament = schedule(
        by=None, **_night_settings(game, number), starts_at=timezone.now(), round_count=4, break_seconds=20
    )
    bots = Player.objects.active().filter(is_bot=True).exclude(pk__in=regulars())
    enter_all(tournament, bots.order_by("pk"), by=None)
    start_now(tournament, by=None)


def _night_settings(game: str, number: int) -> dict[str, Any]:
    return {
        "name": f"{NIGHTS[game]} №{number}",
        "game": game,
        "table_size": 4,
        "venue": VENUE,
        "team_best": 2,
    }
