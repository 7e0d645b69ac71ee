"""Each write of the API and its page, sent to the same club: they store the same rows, or both refuse."""

import json
import re
from contextlib import contextmanager
from random import Random
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest
import time_machine
from bs4 import BeautifulSoup
from django.apps import apps
from django.conf import settings
from django.contrib import messages
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve
from django.utils import timezone

from league.membership.retiring import retire
from league.players.models import Player, User
from league.players.sign_in import login_for
from league.seasons.lifecycle import close_season
from league.seasons.models import Season
from tests.everywhere.addresses import path_of
from tests.everywhere.forms import form_for
from tests.everywhere.twins import PREVIEWS, TWINS
from tests.nights import make_players, play_until, start_night, to_act, unclosed_tables
from tests.tournaments.api.callers import ROOT, operations
from tournaments.api.tokens import make_token
from tournaments.events.models import Entry, Series, Tournament
from tournaments.events.organiser_actions import cancel, start_now
from tournaments.events.series.lifecycle import NIGHT_SETTINGS, sample_night
from tournaments.payouts.models import SeasonPool
from tournaments.payouts.settlement import settle
from tournaments.tables.models import Table

STAFF = ("organiser", "referee", "treasurer")
# How a request came in, and not what it did.
PLUMBING = ("sessions.Session", "api.Token", "players.Receipt")
# Drawn anew each time, so only whether they changed is compared.
RANDOM = {"password", "link_token", "key"}
WRITE = re.compile(r'(?:INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "(\w+)"')


class Outcome(NamedTuple):
    refused: bool
    rows: dict
    """What changed, by model and id. None is a deleted row."""


@pytest.fixture(scope="module")
def two_real_tables(_built, django_db_blocker):
    """It is rolled back with the sample club."""
    with django_db_blocker.unblock():
        night = start_night(make_players(5), real_cards=True, table_size=3, starting_chips=100, season=None)
        smaller, larger = sorted(unclosed_tables(night), key=lambda table: table.seats.count())
        carrier = night.entries.filter(participant__seat__table=larger).first()
    return {"two_real_tables": night.pk, "carrier": carrier.pk, "real_target": smaller.pk}


@pytest.fixture(scope="module")
def divided_night(_built, django_db_blocker):
    with django_db_blocker.unblock():
        season = Season.objects.get(pk=_built["divided"])
        night = start_night(2, season=season, round_count=1, hands_per_round=1)
        play_until(night)
        settle(night.pk)
        night.refresh_from_db()
    return {"divided_tournament": night.pk, "divided_night": night.night_id}


@pytest.fixture(scope="module")
def credentials(_built, django_db_blocker):
    """Each person's session and token. They too are rolled back with the sample club."""
    with django_db_blocker.unblock():
        players = {"player": _built["member"], "player who is out": _built["out_player"]}
        players |= {
            "player to act": to_act(Table.objects.get(pk=_built["table"])),
            "player who is in": _built["in_player"],
            "bystander": _built["twin"],
            **{who: _built[who] for who in ("host", "leaver", "newcomer")},
        }
        logins = {who: login_for(Player.objects.get(pk=pk)) for who, pk in players.items()}
        logins |= {role: User.objects.get(pk=_built[role]) for role in STAFF}
        browsers = {who: Client() for who in logins}
        for who, login in logins.items():
            browsers[who].force_login(login)
        return {
            "sessions": {who: browser.session.session_key for who, browser in browsers.items()},
            "tokens": {who: make_token(login, "Twin", by=None)[1] for who, login in logins.items()},
        }


@pytest.fixture
def things(things, two_real_tables, divided_night, credentials, monkeypatch):
    """The sample club, with time stopped and the same luck for both ways in."""
    entries, table = Entry.objects.order_by("pk"), Table.objects.get(pk=things["table"])
    real_entry, other_real_entry = entries.filter(tournament=things["real"])
    own = entries.filter(player=things["member"])
    others = Table.objects.filter(tournament=table.tournament_id).exclude(
        seats__participant__entry=things["seated"]
    )
    # No preset means the first, which is how a form then stores it.
    Tournament.objects.filter(game="bank", preset="").update(preset="traditional")
    Tournament.objects.filter(pk=things["real"]).update(season=None, season_chosen=True)
    luck = Random()
    SeasonPool.objects.create(season_id=things["closed_season"], added_chips=100)
    monkeypatch.setattr("tournaments.tables.commitments.SystemRandom", lambda: luck)
    monkeypatch.setattr("tournaments.events.models.tournament.randbelow", luck.randrange)
    monkeypatch.setattr("tournaments.api.endpoints.BaseView.throttle_classes", [])
    with time_machine.travel(timezone.now(), tick=False):
        yield (
            things
            | two_real_tables
            | divided_night
            | credentials
            | {
                "real_entry": real_entry.pk,
                "other_real_entry": other_real_entry.pk,
                "own_entry": own.get(tournament=things["entered"]).pk,
                "own_result": own.get(tournament=things["finished"]).pk,
                "entered_player": entries.get(pk=things["entry"]).player_id,
                "smaller_table": others.get().pk,
                "version": table.version,
                "luck": luck,
            }
        )


def fill(value, things):
    if isinstance(value, dict):
        return {fill(name, things): fill(each, things) for name, each in value.items()}
    if isinstance(value, list):
        return [fill(each, things) for each in value]
    if isinstance(value, str) and re.fullmatch(r"{\w+}", value):
        return things[value[1:-1]]
    return value.format(**things) if isinstance(value, str) else value


def by_api(request, body, who, things, key="twin"):
    """Returns whether it was refused."""
    method, address = request.format(**things).split()
    headers = {"Authorization": f"Bearer {things['tokens'][who]}", "Idempotency-Key": key}
    data = "" if body is None else json.dumps(fill(body, things))
    headers["Accept-Language"] = "en"
    response = Client().generic(method.upper(), ROOT + address, data, "application/json", headers=headers)
    assert response.status_code < 500
    return response.status_code >= 400


def browser(who, things):
    client = Client(headers={"Accept-Language": "en"})
    client.cookies[settings.SESSION_COOKIE_NAME] = things["sessions"][who]
    return client


def what_the_form_sends(twin, things):
    """Of a page that will not open, or is not a form, only what is typed.

    The API is promised nothing, so the page's promise is left out: test_two_people.py tests that.
    """
    act, held = twin.page, {"confirmed": "yes", "key": "twin"}
    target = path_of(act.address, things)
    page = browser(twin.who, things).get(path_of(act.page or act.address, things))
    if page.status_code == 200 and not (
        twin.refused and 'name="_save"' not in page.text and "_form" in page.text
    ):
        held = form_for(target, page)
    return target, {name: value for name, value in held.items() if name != "promised"} | fill(
        act.typed, things
    )


def by_page(target, sent, who, things):
    """Returns whether it was refused. A preview is confirmed."""
    client, account_ids = browser(who, things), read_sequences("ledger_account")
    response = client.post(target, sent)
    if response.status_code == 200 and "text/html" in response["Content-Type"]:
        page = BeautifulSoup(response.text, "html.parser")
        if page.select(".field-error, .errorlist, .notice-bad") or not page.select("[name=confirmed]"):
            return True
        # A preview that locks members' accounts uses up ids, though it opens none.
        rewind(account_ids)
        response = client.post(target, form_for(target, response))
    if response.status_code == 200:
        return "text/html" in response["Content-Type"]
    assert response.status_code < 500
    said = messages.get_messages(response.wsgi_request)
    to_sign_in = "next=" in urlsplit(response.get("Location", "")).query
    return response.status_code >= 400 or to_sign_in or any(one.level == messages.ERROR for one in said)


def read_sequences(prefix=""):
    """PostgreSQL's sequences are not rolled back, and both ways in must be given the same ids."""
    if connection.vendor != "postgresql":
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT sequencename, coalesce(last_value, 1), last_value IS NOT NULL FROM pg_sequences"
        )
        return [sequence for sequence in cursor.fetchall() if sequence[0].startswith(prefix)]


def rewind(sequences):
    if sequences:
        with connection.cursor() as cursor:
            cursor.execute("SELECT " + ", ".join(["setval(%s, %s, %s)"] * len(sequences)), sum(sequences, ()))


@contextmanager
def undone():
    sequences = read_sequences()
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    rewind(sequences)


def outcome_of(things, send, *arguments):
    tables = set()

    def note(execute, sql, *more):
        tables.update(WRITE.findall(sql))
        return execute(sql, *more)

    def rows():
        models = apps.get_models(include_auto_created=True)
        written = [m for m in models if m._meta.db_table in tables and m._meta.label not in PLUMBING]
        return {
            (m._meta.label, row[m._meta.pk.attname]): row for m in written for row in m._base_manager.values()
        }

    things["luck"].seed(1)
    with undone(), connection.execute_wrapper(note):
        refused = send(*arguments, things)
        after = rows()
    before = rows()
    changed = dict.fromkeys(before.keys() - after.keys())
    for name, row in after.items():
        old = before.get(name, {})
        if name[0] == "events.Series" and not old:
            # A form spells out the defaults, which a script may leave unsaid.
            night = sample_night(Series(**row))
            row["settings"] = [
                row["settings"].get("season"),
                *(getattr(night, each) for each in NIGHT_SETTINGS),
            ]
        if new := {k: "new" if k in RANDOM else v for k, v in row.items() if k not in old or old[k] != v}:
            changed[name] = new
    return Outcome(refused, changed)


def differences(twin, form, who, things):
    api = outcome_of(things, by_api, twin.request, twin.body, who)
    page = outcome_of(things, by_page, *form, who)
    found = [f"the API {'refuses' if api.refused else 'accepts'}, and not the page"] * (
        api.refused != page.refused
    )
    for name in api.rows.keys() | page.rows.keys():
        one, other = api.rows.get(name) or {}, page.rows.get(name) or {}
        if api.rows.get(name, ...) != page.rows.get(name, ...):
            unlike = {
                k: (one.get(k), other.get(k)) for k in one.keys() | other.keys() if one.get(k) != other.get(k)
            }
            found.append(f"{name} by the API and by the page: {unlike}")
    if api.refused and api.rows:
        found.append("a refusal wrote something")
    return api, [f"{twin.request} as {who}: {each}" for each in found]


def route_of(request, things):
    method, address = request.format(**things).split()
    return "/" + resolve(ROOT + address).route.replace("<int:", "{").replace(">", "}"), method


def test_every_write_of_the_api_has_a_page_beside_it(things):
    writes = {(path, method) for path, method, _about in operations() if method != "get"}
    walked = [*(twin.request for twin in TWINS if not twin.refused), *PREVIEWS]
    assert writes == {route_of(request, things) for request in walked}
    for request, (who, body) in PREVIEWS.items():
        assert outcome_of(things, by_api, request, body, who) == (False, {})


@pytest.mark.parametrize("twin", TWINS, ids=lambda twin: twin.request + " refused" * twin.refused)
def test_the_api_and_the_page_do_the_same_for_each_role_and_when_it_was_done_already(things, twin):
    form = what_the_form_sends(twin, things)
    api, found = differences(twin, form, twin.who, things)
    assert not found, "\n".join(found)
    assert (api.refused, not api.rows) == (twin.refused, twin.refused)
    if twin.refused:
        return
    for who in {*STAFF, "bystander"} - {twin.who} if twin.who in STAFF else ():
        found += differences(twin, form, who, things)[1]
    by_api(twin.request, twin.body, twin.who, things, key="earlier")
    found += differences(twin, form, twin.who, things)[1]
    assert not found, "\n".join(found)


def play_has_started(things):
    start_now(Tournament.objects.get(pk=things["coming"]), by=None)


def all_is_over(things):
    for night in Tournament.objects.listed().filter(finished_at=None):
        cancel(night, by=None)
    for season in Season.objects.filter(closed_at=None):
        close_season(season, by=None)
    retire(Player.objects.get(pk=things["idle"]), by=None)


@pytest.mark.parametrize("meanwhile", [play_has_started, all_is_over])
def test_the_api_and_the_page_do_the_same_when_they_come_too_late(things, meanwhile):
    twins = [twin for twin in TWINS if not twin.refused]
    if meanwhile is play_has_started:
        twins = [twin for twin in twins if re.search("{(coming|entry|entered_player)}", str(twin))]
    forms = [what_the_form_sends(twin, things) for twin in twins]
    meanwhile(things)
    pairs = zip(twins, forms, strict=True)
    found = [each for twin, form in pairs for each in differences(twin, form, twin.who, things)[1]]
    assert not found, "\n".join(found)
