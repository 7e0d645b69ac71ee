"""What holds for every route: who gets in, the shape of errors, limits, and pages."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver

from league.players.club import change_club
from league.players.members import add_player, add_practice_player
from league.players.sign_in import login_for
from tests.conftest import make_staff
from tests.nights import make_players, start_night, table_of
from tests.tournaments.api.callers import ROOT, Caller, operations
from tests.tournaments.api.world import World
from tournaments.api import permissions
from tournaments.api.views import club as club_resource


def address(path, pk=1):
    return re.sub(r"\{\w+\}", str(pk), path).removeprefix(ROOT)


def test_a_visitor_can_write_nothing_and_reads_only_what_the_pages_show(club):
    visitor = Caller()
    let_in = {
        about["operationId"]
        for path, method, about in operations()
        if visitor.send(method, address(path)).status_code != 401
    }
    assert let_in == {
        *("list_season_awards", "list_player_awards", "get_season_prizes"),
        *("get_divisions", "list_placements", "list_division_moves"),
        *("get_club", "list_games", "list_players", "get_player", "list_seasons", "get_season"),
        *("list_season_standings", "get_season_standing", "list_ratings", "list_tournaments"),
        *("get_tournament", "list_standings", "get_announcement", "list_entries", "get_entry", "list_rounds"),
        *("list_tables", "get_table", "list_hands", "get_hand", "list_hand_steps", "list_hand_moves"),
        *("list_teams", "get_team", "list_team_standings", "list_season_team_standings"),
        *("list_open_tables", "get_open_table", "list_open_table_players", "get_open_table_limits"),
        *("get_prizes", "get_deal", "list_chair_changes", "get_hand_proof"),
    }


def test_a_members_only_club_shuts_every_route_to_visitors_and_guests_but_not_to_a_token(club):
    change_club(members_only=True, by=None)
    visitor, guest = Caller(), Caller()
    guest.client = Client()
    guest.client.force_login(login_for(add_practice_player("Guest")))
    for path, method, _about in operations():
        for caller in (visitor, guest):
            assert caller.refusal(method, address(path)) == (401, "not_signed_in")
    assert visitor.refusal("get", "schema/") == (401, "not_signed_in")
    assert Caller(add_player("Anna", by=None)).get("")["members_only"] is True


def test_the_schema_lists_every_route(club):
    api = get_resolver("tournaments.api.routes").url_patterns
    routes = {str(one.pattern).replace("<int:", "{").replace(">", "}") for one in api}
    assert {path.removeprefix(ROOT) for path, _, _ in operations()} == routes - {"schema/", "docs/"}


def test_an_id_past_what_the_database_holds_is_not_found(organiser):
    caller = Caller(make_staff("everything", "organiser", "referee", "treasurer"))
    for path, method, _about in operations():
        for pk in (2**63 - 1, 2**63, 10**40) if "{" in path and method == "get" else ():
            assert caller.refusal(method, address(path, pk)) == (404, "not_found")


@pytest.mark.parametrize(
    ("method", "path", "body", "refusal"),
    [
        ("get", "nothing/", None, (404, "not_found")),
        ("post", "players", {}, (404, "not_found")),
        ("get", "../v2/", None, (404, "not_found")),
        ("delete", "players/", None, (405, "method_not_allowed")),
        ("options", "players/", None, (405, "method_not_allowed")),
        ("get", "players/?limit=201", None, (400, "invalid")),
        ("get", "players/?serach=a", None, (400, "invalid")),
        ("get", "players/?search=a%00", None, (400, "invalid")),
        ("get", "players/?" + "a=1&" * 1001, None, (400, "invalid")),
        ("get", f"hands/?player={2**63}", None, (400, "invalid")),
        ("get", "tournaments/?starts_from=0001-01-01T00:00:00%2B14:00", None, (400, "invalid")),
        ("post", "players/", b'{"name": ', (400, "malformed")),
        ("post", "players/", b"[]", (400, "malformed")),
        ("post", "players/", b'{"name": "\xff"}', (400, "malformed")),
        ("post", "players/", {"name": "a\0"}, (400, "malformed")),
        ("post", "players/", {"\ud800": "a"}, (400, "malformed")),
        ("post", "players/", b'{"name": NaN}', (400, "malformed")),
        ("post", "players/", b'{"name": 1e999}', (400, "malformed")),
        ("post", "players/", b'{"name": ' + b"9" * 5000 + b"}", (400, "malformed")),
        ("post", "players/", b'{"name": ' + b"[" * 8 + b"]" * 8 + b"}", (400, "malformed")),
        ("post", "players/", b"[" * 60_000, (400, "malformed")),
        ("post", "players/", {"name": "a" * 66_000}, (413, "too_large")),
        ("post", "players/", {"name": "a" * 2**21}, (413, "too_large")),
        ("post", "players/", {"name": "Anna", "email": "none"}, (400, "invalid")),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_every_error_has_the_one_shape_and_its_code(organiser, method, path, body, refusal):
    assert Caller(organiser).refusal(method, path, body) == refusal


def test_a_form_is_refused_for_not_being_json(organiser):
    as_form = {"content_type": "application/x-www-form-urlencoded"}
    assert Caller(organiser).refusal("post", "players/", b"name=Anna", **as_form) == (415, "not_json")


def test_an_invalid_request_names_each_field(organiser):
    night = {"name": "Night", "game": "bank", "starts_at": "2030-01-01T19:00"}
    caller = Caller(organiser)
    slips = caller.send("post", "tournaments/", night | {"buyin": 5}).json()
    assert slips["problems"] == {"buyin": "There is no such field."}
    assert caller.send("post", "tournaments/", night | {"fee": 5}).json()["problems"].keys() == {"fee"}
    nested = caller.send("post", "tournaments/", night | {"levels": [1, "x"]}).json()
    assert nested["problems"].keys() == {"levels.1"}


def test_a_fault_of_the_site_has_the_same_shape(club, monkeypatch):
    monkeypatch.setattr(club_resource, "current_club", lambda: 1 / 0)
    response = Client(raise_request_exception=False).get(ROOT, headers={"Accept": "text/html"})
    assert (response.status_code, response.json()["code"]) == (500, "server_error")


def test_a_site_with_no_club_says_so(db):
    assert Caller().refusal("get", "players/") == (503, "not_set_up")


def test_a_session_reads_freely_and_writes_only_with_the_csrf_token(organiser):
    browser = Caller()
    browser.client.force_login(organiser)
    assert browser.get("me/")["roles"] == ["organiser"]
    assert browser.refusal("post", "players/", {"name": "Anna"}) == (403, "csrf_failed")
    browser.client.get(ROOT + "docs/")
    browser.headers["X-CSRFToken"] = browser.client.cookies["csrftoken"].value
    assert browser.post("players/", {"name": "Anna"})["name"] == "Anna"


def test_one_busy_caller_locks_out_nobody_else_at_the_same_address(clock, monkeypatch):
    monkeypatch.setattr(permissions, "REQUESTS_A_MINUTE", 3)
    busy, neighbour = map(Caller, make_players(2))
    visitor, guesser = Caller(), Caller()
    guesser.headers["Authorization"] = "Bearer trikon_wrong"
    for caller, status in ((busy, 200), (guesser, 401)):
        assert [caller.send("get", "").status_code for _ in range(4)] == [status] * 3 + [429]
    assert visitor.send("get", "")["Retry-After"] == "60"
    assert neighbour.send("get", "").status_code == 200
    assert busy.refusal("post", "tables/1/come-back/") == (404, "not_found")
    clock.shift(61)
    assert busy.send("get", "").status_code == 200


def test_following_next_gives_every_row_once(club):
    ids, visitor = [player.pk for player in make_players(5)], Caller()
    seen, path = [], "players/?limit=2"
    while path:
        page = visitor.get(path.rpartition(ROOT)[2])
        seen, path = seen + [row["id"] for row in page["results"]], page["next"]
    assert (seen, page["count"]) == (ids, 5)
    assert visitor.rows("players/?offset=5") == []


def test_no_list_makes_a_query_for_each_row(clock):
    world, caller = (
        World().with_what_is_not_dealt(),
        Caller(make_staff("all", "organiser", "referee", "treasurer")),
    )
    world.past.rule("penalty", entry=world.past.a, amount=1)
    ids = {name: found[0] for name, found in world.ids().items()}
    caller.get("me/")

    def queries(path):
        with CaptureQueriesContext(connection) as made:
            answer = caller.get(path)
        return len(made), answer

    compared = 0
    for path, method, about in operations():
        if method == "get" and about["operationId"].startswith("list_"):
            path = re.sub(r"\{(\w+)_id\}", lambda name: str(ids[name[1]]), path).removeprefix(ROOT)
            (few, _one), (many, every) = queries(f"{path}?limit=1"), queries(path)
            # A statement reads its other parties in one more query, if a page has any.
            assert many - few <= ("statement" in path), path
            compared += every["count"] > 1
    assert compared >= 15

    def for_a_field_of(size):
        night = start_night(size, game="bank", table_size=size // 2, round_count=1)
        paths = [f"tournaments/{night.pk}/{part}/" for part in ("standings", "rounds", "prizes")]
        return [queries(path)[0] for path in (*paths, f"tables/{table_of(night).pk}/")]

    assert for_a_field_of(4) == for_a_field_of(8)
