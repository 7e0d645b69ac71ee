"""A club with every case that a change of rules may touch. `make kept-backup` saves it for later releases."""

from datetime import time, timedelta
from decimal import Decimal

from django.contrib import auth
from django.test import Client, RequestFactory
from django.utils import timezone

from league.ledger.models import Account, Transfer
from league.ledger.opening_balances import give_opening_chips
from league.membership.anonymising import anonymise
from league.membership.merging import merge
from league.players.club import clear_club_cache
from league.players.members import add_players
from league.players.models import Club, Player
from league.players.setup import set_up_club
from league.players.sign_in import login_for, sign_in_path
from league.players.sign_in_codes import card_code, issue_desk_code
from league.players.staff import add_staff
from league.seasons.models import Figures, Night, Rating, RatingStep, Season
from league.seasons.past_nights import PastNight, save_past_night
from league.seasons.results import Finish
from tests.nights import PLAYER_LOSES, deal_next, make_night, play, play_until, start_night, unclosed_tables
from tests.tournaments.disputes.cases import ruled
from tournaments.api.tokens import make_token
from tournaments.disputes.opening import open_dispute
from tournaments.events.entries import withdraw
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.real_cards import confirm_round, round_entries_at, submit_result
from tournaments.events.seasons import close_season
from tournaments.events.series.lifecycle import start_series
from tournaments.events.standings import standings
from tournaments.lobby.views.calendar import feed_url
from tournaments.payouts.payout_sheet import payout_sheet
from tournaments.payouts.season_prizes import pay_season_prizes, season_prizes, set_season_pool
from tournaments.payouts.settlement import pay, settle
from tournaments.tables.models import Hand, Move

PASSWORD = "correct horse"
ADDRESS = "sample.address@example.org"
"""In the club of 0.1.0 it was typed as a nickname."""
SHORT = {"table_size": 2, "round_count": 1, "hands_per_round": 1, "buy_in": 100}


def browser():
    return Client(SERVER_NAME="localhost")


def fill():
    """Returns what people and programs hold: cards, tokens, sessions and a calendar's address."""
    organiser = set_up_club("Sample club", time_zone="Europe/Berlin", username="organiser", password=PASSWORD)
    add_staff("referee", PASSWORD, ["referee"], by=None)
    people = _members()
    _closed_season(people)
    season = Season.objects.create(name="Open season")
    _rounds_with_rulings(people, season)
    _real_cards(people, season)
    _other_formats(people, season)
    # The record that goes has a result and chips. Of the namesakes, the one that goes is the last.
    merge(people[11], people[12], by=None)
    anonymise(people[13], by=None)
    first_day = timezone.localdate() + timedelta(days=2)
    settings = {"game": "bank", "buy_in": 50, "season": season}
    start_series(settings=settings, by=None, name="Weekly", first_day=first_day, time=time(19), weeks_ahead=5)
    make_night(people[:3], name="Coming", buy_in=20, starts_at=timezone.now() + timedelta(days=1))
    in_play = start_night(people[:4], name="In play", game="seka", turn_seconds=600, **_in(season, 4, 2))
    play(unclosed_tables(in_play)[0], "look")
    Club.objects.update(members_only=True)
    clear_club_cache()
    return _credentials(organiser, people)


def _in(season, table_size=2, rounds=1, **more):
    return SHORT | {"season": season, "table_size": table_size, "round_count": rounds} | more


def _members():
    players = [
        Player(name=f"Sample {letter}", phone=f"+1 202 555 01{n:02}") for n, letter in enumerate("ABCDEFG")
    ]
    players += [Player(name="Анна Образцова") for _namesake in range(3)]
    players += [Player(name="Sample Address", email=ADDRESS), Player(name="Пётр Образцов", nickname="Туз")]
    players += [Player(name="Петр Образцов", email="petr@example.org"), Player(name="Sample Leaver")]
    people = add_players(players, by=None)
    give_opening_chips({player.pk: 5000 for player in people}, by=None)
    return people


def _two_tables(people, name, stakes, **settings):
    """At each table of two, the first seat wins the stake. Returns the night, and its entries by seat."""
    night, entries = start_night(people, PLAYER_LOSES, name=name, **settings), []
    for table, stake in zip(unclosed_tables(night), stakes, strict=True):
        entries += [night.entries.get(player=pk) for pk in table.players]
        play(table, f"bet {stake}", "stand")
    deal_next(night)
    settle(night.pk)
    return night, entries


def _finish(night):
    play_until(night)
    pay(night, by=None)


def _closed_season(people):
    day = timezone.localdate() - timedelta(days=60)
    season = Season.objects.create(name="Closed season", starts_on=day)
    set_season_pool(season, fee_share=Decimal(100), by=None)
    finishes = [Finish(player.pk, place) for player, place in zip(people, (1, 1, 3, 4, 5, 6), strict=False)]
    save_past_night(PastNight(day, "bank", finishes, season), by=None)
    finishes = [Finish(people[number].pk, place) for place, number in enumerate((12, 13, 7, 8, 9, 10), 1)]
    save_past_night(PastNight(day + timedelta(days=7), "seka", finishes, season), by=None)
    pay(_two_tables(people[:4], "With a fee", (40, 20), **_in(season, fee=20))[0], by=None)
    make_night([], name="Left ahead", season=season, starts_at=timezone.now() + timedelta(days=3))
    close_season(season, by=None)
    pay_season_prizes(season, by=None)


def _rounds_with_rulings(people, season):
    night, entries = _two_tables(people[:4], "Disqualified after paying", (40, 20), **_in(season))
    pay(night, by=None)
    ruled(night, "disqualify", entry=entries[1])

    night, entries = _two_tables(people[4:8], "Disqualified and unpaid", (40, 20), **_in(season))
    ruled(night, "disqualify", entry=entries[3])

    pay(_two_tables(people[:6], "Ties", (40, 40, 20), **_in(season))[0], by=None)

    night, entries = _two_tables(people[2:6], "Voided hand", (40, 20), **_in(season))
    first, second = Hand.objects.filter(table__tournament=night).order_by("table")
    ruled(night, "void", hand=first)
    pay(night, by=None)
    open_dispute(entries[3], by=login_for(entries[3].player), hand=second, complaint="Sample complaint")

    settings = _in(season, 4, 2, scoring="place", hands_per_round=3)
    night = start_night(people[4:8], name="Leaver with a penalty", **settings)
    play_until(night, lambda night: Hand.objects.filter(table__tournament=night).count() > 1)
    leaver = night.entries.get(player=people[5])
    ruled(night, "penalty", entry=leaver, amount=300, round=night.rounds.first())
    withdraw(leaver, by=None)
    _finish(night)


def _real_cards(people, season):
    """The winner of the first round goes home before its slip is typed."""
    night = start_night(people[:4], name="Real cards", real_cards=True, **_in(season, 4, 2))
    (table,) = unclosed_tables(night)
    entries = [round_entry.entry for round_entry in round_entries_at(table)]
    withdraw(entries[0], by=None)
    for chips in ((1600, 800, 900, 700), (1200, 1000, 800)):
        if not unclosed_tables(night):
            start_now(night, by=None)
        (table,) = unclosed_tables(night)
        seated = [round_entry.entry_id for round_entry in round_entries_at(table)]
        submit_result(table, dict(zip(seated, chips, strict=True)), by=None)
        confirm_round(night, by=None)
    _finish(night)


def _other_formats(people, season):
    _finish(start_night(people[:7], name="Swiss with byes", format="swiss", **_in(season, 2, 3)))
    _finish(start_night(people[7:10], name="Only a bye", **_in(season)))
    early = _in(season, 3, 2, final_table=2, starts_at=timezone.now() + timedelta(days=1))
    _finish(start_night(people[5:11], name="Started early, with a final", game="seka", **early))
    knockout = {"format": "knockout", "starting_chips": 60, "buy_in": 100, "season": season}
    _finish(start_night(people[8:12], name="Knockout", game="seka", **knockout))


def _credentials(organiser, people):
    member, desk, phone = login_for(people[0]), browser(), browser()
    desk.force_login(organiser)
    phone.force_login(member)
    issue_desk_code(people[1], by=organiser)
    tokens = [make_token(user, "Sample program", by=None)[1] for user in (organiser, member)]
    headers = {"authorization": f"Bearer {tokens[0]}", "idempotency-key": "kept"}
    added = browser().post(
        "/api/v1/players/", {"name": "Sample Newcomer"}, "application/json", headers=headers
    )
    assert added.status_code == 201, added.text
    request = RequestFactory(SERVER_NAME="localhost").get("/")
    request.user = member
    feed = "/" + feed_url(request).split("/", 3)[3]
    members = Player.objects.active().order_by("pk")
    return {
        "at": timezone.now().isoformat(),
        "cards": [[player.pk, sign_in_path(player), card_code(player)] for player in members],
        "tokens": tokens,
        "sessions": [[organiser.pk, desk.session.session_key], [member.pk, phone.session.session_key]],
        "feed": feed,
        "events": events_in(browser().get(feed)),
    }


def events_in(feed):
    assert feed.status_code == 200
    return sorted(line for line in feed.text.splitlines() if line.startswith("UID:"))


def what_signs_in(held):
    """Tries each thing that `fill` returned, in a browser of its own."""

    def player_after(path, **form):
        phone = browser()
        phone.post(path, form)
        return auth.get_user(phone).player_id if auth.SESSION_KEY in phone.session else None

    def login_of(session_key):
        phone = browser()
        phone.cookies["sessionid"] = session_key
        return phone.get("/sign-in/").wsgi_request.user.pk

    bearers = [{"authorization": f"Bearer {token}"} for token in held["tokens"]]
    return {
        "sessions": [login_of(key) for _user, key in held["sessions"]],
        "links": [player_after(link) for _player, link, _digits in held["cards"]],
        "digits": [player_after("/sign-in/", code=digits) for _player, _link, digits in held["cards"]],
        "tokens": [browser().get("/api/v1/players/", headers=headers).status_code for headers in bearers],
        "events": events_in(browser().get(held["feed"])),
        "retry": browser()
        .post(
            "/api/v1/players/",
            {"name": "Sample Newcomer"},
            "application/json",
            headers=bearers[0] | {"idempotency-key": "kept"},
        )
        .get("Idempotency-Replayed"),
        # Last, because signing in may hash the password afresh, which ends its tokens.
        "password": browser().login(username="organiser", password=PASSWORD),
    }


def results():
    """What no upgrade may change, in words that outlast a change to the tables."""
    return {
        "finished": {night.name: _sheet(night) for night in Tournament.objects.filter(status="finished")},
        "reported": {
            night.tournament.topic if night.played_on_site else f"past:{night.pk}": [
                night.season_id,
                *night.results.order_by("player").values_list("player", "place", "chips_won"),
            ]
            for night in Night.objects.all()
        },
        "seasons": {
            season.name: list(season.lines.order_by("player").values_list("player", "place", "total"))
            for season in Season.objects.all()
        },
        "season prizes": [
            [prize.player.pk, prize.amount, prize.paid]
            for prize in season_prizes(Season.objects.get(name="Closed season")).prizes
        ],
        "balances": list(Account.objects.order_by("pk").values_list("balance", flat=True)),
        "transfers": Transfer.objects.count(),
    }


def _sheet(night):
    score = {row.entry.pk: str(row.score) for row in standings(night)}
    rows = payout_sheet(night).rows
    return [[row.entry.player_id, row.place, score[row.entry.pk], row.prize, row.paid] for row in rows]


def records():
    return {
        "members": list(Player.objects.order_by("pk").values_list("pk", "name", "phone")),
        "namesakes": list(Player.objects.filter(name="Анна Образцова").order_by("pk").values_list("label")),
        "nights": list(Tournament.objects.order_by("pk").values_list("name", "status")),
        "moves": Move.objects.count(),
        "figures": list(Figures.objects.order_by("night", "player").values_list("night", "player", "counts")),
        "rated": list(Rating.objects.order_by("game", "player").values_list("game", "player", "matches")),
    }


def first_rating_changes():
    """Of the six newcomers who finished 1, 1, 3, 4, 5 and 6."""
    steps = RatingStep.objects.filter(night=Night.objects.earliest("held_at"))
    return list(steps.order_by("player").values_list("change", flat=True))
