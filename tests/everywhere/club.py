"""A sample club with something behind every address. All that its members typed is in Russian."""

from datetime import time, timedelta
from decimal import Decimal

from django.test import Client
from django.utils import timezone, translation

from league.ledger.models import Reason
from league.ledger.treasury import ChipOrder, post_order
from league.membership.guests import make_member
from league.membership.joining import ask_to_join
from league.membership.retiring import retire
from league.membership.teams import add_team, set_team
from league.messaging.contacts import stop_token
from league.outside.models import OutsideAccess
from league.players.club import change_club
from league.players.members import add_player
from league.players.models import Club, JoinRequest, Player, Team
from league.players.roles import Role
from league.players.sign_in import login_for, sign_in_path
from league.seasons.divisions.editing import place_players, set_divisions
from league.seasons.lifecycle import close_season
from league.seasons.models import Division, OpeningPoints, Season
from league.seasons.opening_points import Opening, set_opening_points
from league.seasons.past_nights import PastNight, save_past_night
from league.seasons.results import Finish
from tests.conftest import make_staff
from tests.nights import PLAYER_LOSES, deal_next, make_night, play, play_until, start_night, unclosed_tables
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.opening import open_dispute
from tournaments.disputes.permissions import name_arbiter
from tournaments.disputes.rulings import preview, rule
from tournaments.events.announcements import announce
from tournaments.events.eliminations import eliminate
from tournaments.events.entries import check_in, enter
from tournaments.events.guests import GuestDetails, enter_guest, open_sign_up
from tournaments.events.models import Start, Tournament
from tournaments.events.open_tables.playing import open_table, sit_down, stand_up
from tournaments.events.pausing import pause
from tournaments.events.real_cards import round_entries_at, submit_result
from tournaments.events.scheduling import reschedule
from tournaments.events.series.lifecycle import start_series
from tournaments.events.series.nights import skip_night
from tournaments.events.standings import standings
from tournaments.events.structures import save_structure
from tournaments.payouts.settlement import settle
from tournaments.publishing.models import Destination
from tournaments.tables.models import Hand

NAMES = """Пётр Ёлкин, Анна Белова, Глеб Орлов, Дарья Лис, Егор Зуев, Жанна Ким,
Зоя Мороз, Илья Нос, Кира Пак, Лев Рак, Майя Сом, Нил Тур, Ольга Уж, Рая Фет, Сева Хан, Тая Цой,
Константин Константинопольский-Преображенский, Ульяна Шац, Фома Щур"""
STAFF = {"organiser": "организатор", "referee": "судья", "treasurer": "казначей"}
# Nobody runs out of time while the pages are looked at.
UNHURRIED = {"turn_seconds": 3600}


@translation.override("ru")
def build_club():
    """Returns what addresses are made of, by name, and under "sessions" each person's session key."""
    Club.objects.create(
        pk=1, name="Клуб «Пример»", time_zone="Europe/Berlin", language="ru", open_to_requests=True
    )
    # Switched off, so that a real site on this club calls nobody.
    # It has no password, so nothing is sent.
    Destination.objects.create(
        kind="sftp", server="127.0.0.1", folder="клуб", user="клуб", address="https://club.invalid/"
    )
    OutsideAccess.objects.create(pk=1, route="program", address="https://club.invalid")
    people = [add_player(name.strip(), by=None) for name in NAMES.split(",")]
    member, (idle, twin, retired) = people[0], people[-3:]
    logins = {role: make_staff(name, Role(role)) for role, name in STAFF.items()}
    logins["player"] = login_for(member)
    post_order(ChipOrder(Reason.ISSUE, people[:-1], 5000, "На игру"), key="a" * 32, by=logins["treasurer"])
    gift = post_order(
        ChipOrder(Reason.ISSUE, [idle], 10, "Подарок Ёжику"), key="b" * 32, by=logins["treasurer"]
    )
    retire(retired, by=logins["organiser"])
    ask_to_join("Юрий Новиков", note="Пришёл с другом")
    found = {
        "member": member.pk,
        "idle": idle.pk,
        "twin": twin.pk,
        "retired": retired.pk,
        "link": sign_in_path(idle).split("/")[-2],
        "stop_token": stop_token(idle),
        "staff": logins["referee"].pk,
        "gift": gift.pk,
        "account": gift.transfers.get().target_id,
        "request": JoinRequest.objects.get().pk,
    }
    found |= {"team": add_team("Совы", by=None).pk, "other_team": add_team("Лисы", by=None).pk}
    set_team(member, Team.objects.get(pk=found["team"]), by=None)
    found |= _seasons(people[:4])
    found |= _finished_nights(people, Season.objects.get(pk=found["season"]), logins["referee"])
    found |= _nights_in_play(people) | _nights_to_come(people)
    found |= _knockout_with_real_cards(people[5:10]) | _an_open()
    Start.objects.filter(tournament=found["running"]).update(asked_by=logins["organiser"])
    Tournament.objects.filter(pk=found["running"]).update(consent_until=timezone.now() + timedelta(days=1))
    casual, host, newcomer = _open_table()
    found |= casual
    logins |= {"player at an open table": login_for(host), "player who may sit": login_for(newcomer)}
    logins["player who is out"] = login_for(Player.objects.get(pk=found["out_player"]))
    logins["player who is in"] = login_for(Player.objects.get(pk=found["in_player"]))
    found |= {role: logins[role].pk for role in STAFF}
    return found | {"sessions": {who: _session(login) for who, login in logins.items()}}


def _session(login):
    client = Client()
    client.force_login(login)
    return client.session.session_key


def _seasons(players):
    day = timezone.localdate() - timedelta(days=30)
    finishes = [Finish(player.pk, place) for place, player in enumerate(players, 1)]
    closed = Season.objects.create(name="Прошлый сезон", starts_on=day - timedelta(days=300))
    save_past_night(PastNight(day - timedelta(days=200), "seka", finishes, closed), by=None)
    close_season(closed, by=None)
    spare = Season.objects.create(name="Летний сезон", starts_on=day - timedelta(days=100))
    season = Season.objects.create(name="Новый сезон", starts_on=day, team_best=2)
    night = save_past_night(PastNight(day, "bank", finishes, season), by=None)
    set_opening_points(season, {players[0].pk: Opening(Decimal(12), 2)}, by=None)
    opening = OpeningPoints.objects.get()
    divided = Season.objects.create(name="Сезон с лигами", starts_on=day - timedelta(days=150))
    leagues = [Division(name=name, going_up=1, going_down=1) for name in ("Высшая лига", "Первая лига")]
    set_divisions(divided, leagues, by=None)
    place_players(divided, {player.pk: 1 for player in players[:2]}, by=None)
    tied = [Finish(player.pk, place) for player, place in zip(players, (1, 2, 3, 3), strict=True)]
    shared = save_past_night(PastNight(divided.starts_on, "bank", tied, divided), by=None)
    return {
        "divided": divided.pk,
        "shared_night": shared.pk,
        "season": season.pk,
        "closed_season": closed.pk,
        "spare_season": spare.pk,
        "past_night": night.pk,
        "opening": opening.pk,
    }


def _finished_nights(people, season, referee):
    """In one the member's dispute is open. In the other they could still open one, and they judge one."""
    nights, hands = [], []
    for name in ("Весёлый кубок", "Осенний кубок"):
        short = {"table_size": 2, "round_count": 1, "hands_per_round": 1, "buy_in": 100}
        night = start_night(people[:4], PLAYER_LOSES, name=name, season=season, **short)
        for table, stake in zip(unclosed_tables(night), (40, 20), strict=True):
            if people[0].pk in table.players:
                own_table = table
            play(table, f"bet {stake}", "stand")
        deal_next(night)
        settle(night.pk)
        hands.append(Hand.objects.get(table=own_table))
        nights.append(night)
    disputed, finished = nights
    entry = disputed.entries.get(player=people[0])
    dispute = open_dispute(entry, by=login_for(people[0]), hand=hands[0], complaint="Пропала связь")
    draft = RulingDraft("penalty", entry=finished.entries.get(player=people[3]), amount=5)
    seen = preview(finished, draft, by=referee).fingerprint
    ruling = rule(finished, draft, reason="Опоздание", by=referee, previewed=seen)
    others = start_night(people[4:6], name="Малый кубок", game="seka", round_count=1, hands_per_round=1)
    play_until(others)
    hand = Hand.objects.filter(table__tournament=others).first()
    case = open_dispute(others.entries.get(player=people[4]), by=login_for(people[4]), hand=hand)
    name_arbiter(case, people[0], by=None)
    return {
        "disputed": disputed.pk,
        "dispute": dispute.pk,
        "case": case.pk,
        "finished": finished.pk,
        "winner": standings(finished)[0].entry.pk,
        "hand": hands[1].pk,
        "old_table": hands[1].table_id,
        "ruling": ruling.pk,
    }


def _nights_in_play(people):
    settings = {"table_size": 3, "round_count": 3, "round_minutes": 60, **UNHURRIED}
    running = start_night(people[:5], name="Пятничный вечер", **settings)
    announce(running, "Чай готов", by=None)
    table, other = sorted(unclosed_tables(running), key=lambda table: people[0].pk not in table.players)
    pause(running, table=other, by=None)
    knockout = {"format": "knockout", "game": "seka", "max_rebuys": 1, "open_until_level": 2, **UNHURRIED}
    paused = start_night(
        people[5:8], name="Сека на выбывание", starting_chips=60, add_on_chips=30, **knockout
    )
    play_until(paused, lambda night: night.entries.filter(status="out").exists())
    out = paused.entries.filter(status="out").first()
    still_in = paused.entries.active().first()
    seka_table = unclosed_tables(paused)[0]
    pause(paused, by=None)
    paused = reschedule(paused, breaks=[{"after_level": paused.level, "minutes": 10}], by=None)
    real = start_night(people[8:10], name="Живые карты", real_cards=True, starting_chips=100, round_count=2)
    (real_table,) = unclosed_tables(real)
    chips = {
        round_entry.entry_id: n
        for round_entry, n in zip(round_entries_at(real_table), (150, 50), strict=True)
    }
    result = submit_result(real_table, chips, by=None)
    larger = max(table, other, key=lambda table: len(table.players))
    return {
        "running": running.pk,
        "table": table.pk,
        "paused_table": other.pk,
        "seated": running.entries.get(player=larger.players[0]).pk,
        "other_seated": running.entries.get(player=larger.players[1]).pk,
        "latecomer": enter(running, people[9], by=None).pk,
        "paused": paused.pk,
        "level": paused.level,
        "structure": save_structure(paused, "Обычная пятница", by=None).pk,
        "seka_table": seka_table.pk,
        "knockout_entry": out.pk,
        "still_in": still_in.pk,
        "in_player": still_in.player_id,
        "out_player": out.player_id,
        "real": real.pk,
        "real_table": real_table.pk,
        "result": result.pk,
    }


def _knockout_with_real_cards(players):
    """One is out, and the final table has just been drawn."""
    settings = {"format": "knockout", "game": "seka", "real_cards": True, "level_minutes": 60}
    night = start_night(players, name="Живая сека", **settings)
    out, loser, taker, *_others = night.entries.order_by("pk")
    eliminate(out, by=None, taken_by=taker)
    return {
        "real_knockout": night.pk,
        "loser": loser.pk,
        "taker": taker.pk,
        "elimination": night.acts.get(kind="elimination").pk,
    }


def _an_open():
    night = make_night([], name="Открытый турнир", starts_at=timezone.now() + timedelta(days=40), buy_in=50)
    guest, joined = (
        enter_guest(night, GuestDetails(name), by=None).player for name in ("Ярослав Гостев", "Эмма Дальняя")
    )
    make_member(joined, by=None)
    token = open_sign_up(night, by=None).token
    return {"an_open": night.pk, "sign_up_token": token, "guest": guest.pk, "former_guest": joined.pk}


def _open_table():
    """Two are in a hand, and one of them has asked to stand up after it."""
    players = host, leaver, newcomer = [
        add_player(name, by=None) for name in ("Ия Юн", "Эдуард Як", "Яна Эрн")
    ]
    post_order(ChipOrder(Reason.ISSUE, players, 900, "На игру"), key="o" * 32, by=None)
    change_club(by=None, allows_open_tables=True)
    opened = open_table(host, by=None, game="bank", stake=10, chips=300)
    opened.tables.update(gap_seconds=0, **UNHURRIED)
    sit_down(opened, leaver, 200, by=None)
    deal_next(opened)
    stand_up(opened, leaver, by=None)
    people = {"host": host.pk, "leaver": leaver.pk, "newcomer": newcomer.pk}
    return people | {"open_table": opened.pk, "casual_table": opened.tables.get().pk}, host, newcomer


def _nights_to_come(people):
    soon = {"starts_at": timezone.now() + timedelta(minutes=50), "table_size": 2, "round_count": 2}
    coming = make_night(people[10:14], name="Вечерний банк", buy_in=50, self_entry=True, **soon)
    entered = make_night(people[14:16], name="Вечерняя сека", game="seka", check_in=True, **soon)
    enter(entered, people[0], by=None)
    check_in(entered.entries.get(player=people[15]), by=None)
    day = timezone.localdate() + timedelta(days=2)
    skipped = day + timedelta(days=7)
    rule = {"name": "Каждую неделю", "first_day": day, "time": time(19), "weeks_ahead": 3}
    series = start_series(settings={"game": "bank"}, by=None, **rule)
    skip_night(series, skipped, by=None)
    return {
        "empty": make_night([], name="Финал сезона", **soon).pk,
        "coming": coming.pk,
        "entry": coming.entries.first().pk,
        "other_entry": coming.entries.last().pk,
        "entered": entered.pk,
        "absent": entered.entries.first().pk,
        "act": entered.acts.get().pk,
        "series": series.pk,
        "day": day.isoformat(),
        "skipped_day": skipped.isoformat(),
    }
