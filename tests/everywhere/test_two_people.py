"""One person opens a page, another changes what it is about, and the first then sends its form."""

from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

from league.ledger.accounts import club_balance
from league.ledger.models import Reason
from league.ledger.treasury import ChipOrder, post_order
from league.players.models import Player
from league.seasons.lifecycle import close_season
from league.seasons.models import Season
from league.seasons.opening_points import Opening, set_opening_points
from tests.everywhere.acts import ACTS, Act
from tests.everywhere.addresses import name_of, path_of
from tests.everywhere.forms import filled, form_for, open_form, whole_database
from tournaments.events.entries import enter, withdraw
from tournaments.events.models import Entry, Tournament
from tournaments.events.organiser_actions import start_now

NIGHT = "admin:events_tournament_"
# For each form that edits something: two values for one field, and a change to another if it has one.
EDITS = {
    "admin:players_club_change 1": ("name", "One", "Other", {"members_only": "on"}),
    "publishing:settings sftp": ("folder", "one", "other", {"user": "another"}),
    "open_tables:list": ("max_stake", "20", "30", {"max_tables": "2"}),
    "outside:page": ("address", "https://one.invalid", "https://other.invalid", {"port": "8002"}),
    "admin:players_player_change member": ("nickname", "One", "Other", {"phone": "+1 202 555 0101"}),
    "teams:team team": ("name", "One", "Other", {}),
    "admin:players_user_change staff": ("roles", "treasurer", "organiser", {"player": "{idle}"}),
    "admin:seasons_season_change season": ("least_played", "2", "3", {"starts_on": "2020-01-01"}),
    "admin:seasons_night_change past_night": ("weight", "2", "3", {"game": "seka"}),
    "admin:seasons_openingpoints_change opening": ("played", "5", "6", {"points": "7.0000"}),
    "seasons:divisions divided": ("name_1", "One", "Other", {"going_up_2": "3"}),
    "seasons:division_nights divided": ("night_{shared_night}", "1", "2", {}),
    "seasons:prizes season": ("fee_share", "50.00", "60.00", {"shares": "60/40"}),
    "admin:events_series_settings series": ("round_count", "5", "4", {"starts_at": "{day}T20:00"}),
    "admin:events_series_move series day": ("starts_at", "{day}T21:00", "{day}T22:00", {}),
    NIGHT + "change coming": ("round_count", "3", "4", {"break_seconds": "77"}),
    NIGHT + "round_times running": ("2", "{day}T21:00", "{day}T20:00", {"3": "{day}T23:00"}),
    "admin:disputes_dispute_name dispute": ("member", "{idle}", "{twin}", {}),
}
# Forms whose fields start empty or with a suggestion, and so hold no stored value to write back.
NOT_EDITS = {
    *("teams:list", "teams:players", "teams:past_night", NIGHT + "teams"),
    *("admin:password_change", "admin:players_user_password", "staff_tokens", "roster:import"),
    *(f"admin:{model}_add" for model in ("players_player", "players_user", "events_series")),
    *(f"admin:seasons_{model}_add" for model in ("season", "night", "openingpoints")),
    *("admin:seasons_season_reopen", "results:import_nights", "results:import_points"),
    *("seasons:close", "seasons:division_players"),
    *("admin:events_series_like", "membership:anonymise"),
    *("messaging:proxy", "messaging:member"),
    *(NIGHT + page for page in ("deal", "guests", "import")),
    *(NIGHT + page for page in ("add", "copy", "enter", "check_in", "add_time", "move_player")),
    *(
        NIGHT + page
        for page in ("cancel", "take_back_start", "keep_apart", "swap", "scorers", "level", "break")
    ),
    *("admin:disputes_dispute_open", "admin:disputes_dispute_rule", "admin:disputes_ruling_new"),
    NIGHT + "structure",  # It has a guard of its own, which desk/test_structure.py tests.
    *(f"treasury:{page}" for page in ("issue", "take_back", "move", "reverse")),
}
FIELDS = "input[name]:not([type=hidden], [type=submit]), select[name], textarea[name]"


def test_every_staff_form_that_edits_something_notices_a_change_made_meanwhile(things, browser_of):
    """A new act fails here until it calls `merge_changes` and is in `EDITS`, or is in `NOT_EDITS`."""
    noticing, others, unguarded = set(), set(), set()
    for act in ACTS:
        act.prepare(things)
        response = browser_of(act.who).get(path_of(act.page or act.address, things), follow=True)
        sent = form_for(path_of(act.address, things), response)
        page = BeautifulSoup(response.text, "html.parser")
        if "shown" in sent:
            noticing.add(name_of(act.address))
        elif sent.keys() & {field["name"] for field in page.select(FIELDS)}:
            others.add(name_of(act.address))
        if "confirmed" in sent and not sent.keys() & {"promised", "previewed"}:
            unguarded.add(act.address)
    assert noticing == set(map(name_of, EDITS))
    assert others - NOT_EDITS == set()
    assert unguarded == set()


@pytest.fixture
def desk(things, browser_of):
    """`desk(address)` opens a page, and gives a function that sends its form with some fields changed."""

    def open_page(address, who="organiser"):
        client, target = browser_of(who), path_of(address, things)
        held = form_for(target, client.get(target))

        def send(typed=()):
            typed = {filled(name, things): filled(value, things) for name, value in dict(typed).items()}
            response = client.post(target, held | typed)
            if response.status_code == 200:
                held.clear()
                held.update(form_for(target, response))
            return response

        send.held = held
        return send

    return open_page


def holds(page, typed, things):
    return all(page.held[filled(name, things)] == [filled(value, things)] for name, value in typed.items())


@pytest.mark.parametrize("address", EDITS, ids=name_of)
def test_changes_to_different_fields_are_both_kept_and_the_second_to_one_field_is_told(things, desk, address):
    field, one, other, elsewhere = EDITS[address]
    first, second, third = (desk(address) for _ in range(3))
    assert first({field: one}).status_code == 302
    assert second(elsewhere).status_code == 302
    assert holds(desk(address), {field: one, **elsewhere}, things)

    before = whole_database()
    assert "Someone else has just set this to" in third({field: other}).text
    assert whole_database() == before
    assert third().status_code == 302
    assert holds(desk(address), {field: other, **elsewhere}, things)


def test_a_tick_taken_off_and_reordered_tie_breaks_survive_the_save_of_an_older_page(things, desk):
    first, second = desk(NIGHT + "change coming"), desk(NIGHT + "change coming")
    del first.held["self_entry"]
    last = Tournament.TieBreak.values[-1]
    first({name: "" for name in first.held if name.startswith("tie_breaks_")} | {"tie_breaks_0": last})
    second({"break_seconds": "77"})
    night = Tournament.objects.get(pk=things["coming"])
    assert (night.self_entry, night.tie_breaks, night.break_seconds) == (False, [last], 77)


def test_two_people_who_make_the_same_change_are_not_troubled(desk):
    pages = [desk(NIGHT + "change coming") for _ in range(2)]
    assert [page({"round_count": "3"}).status_code for page in pages] == [302, 302]


def test_a_setting_that_froze_while_the_form_was_open_is_not_dropped_in_silence(things, desk):
    page = desk(NIGHT + "change coming")
    start_now(Tournament.objects.get(pk=things["coming"]), by=None)
    assert "Part of this form closed" in page({"round_count": "5", "break_seconds": "77"}).text
    assert page().status_code == 302
    night = Tournament.objects.get(pk=things["coming"])
    assert (night.round_count, night.break_seconds) == (2, 77)


def test_a_season_that_closed_while_its_form_was_open_says_so(things, desk):
    page = desk("admin:seasons_season_change spare_season")
    close_season(Season.objects.get(pk=things["spare_season"]), by=None)
    response = page({"least_played": "2"})
    assert "can no longer be changed" in response.client.get(response.url).text


def _start(things):
    start_now(Tournament.objects.get(pk=things["coming"]), by=None)


def _enter_idle(things):
    enter(Tournament.objects.get(pk=things["coming"]), Player.objects.get(pk=things["idle"]), by=None)


def _gift(things):
    post_order(
        ChipOrder(Reason.ISSUE, [Player.objects.get(pk=things["twin"])], 7, "A gift"), key="c" * 32, by=None
    )


def _new_leader(things):
    set_opening_points(
        Season.objects.get(pk=things["season"]), {things["idle"]: Opening(Decimal(900), 9)}, by=None
    )


PROMISES = [
    (NIGHT + "withdraw coming entry", {}, _start),
    (NIGHT + "start coming", {}, lambda things: withdraw(Entry.objects.get(pk=things["entry"]), by=None)),
    ("membership:retire idle", {}, _enter_idle),
    ("membership:anonymise idle", {"asked": "on"}, _enter_idle),
    ("membership:merge idle twin", {}, _gift),
    ("seasons:final season?tournament={empty}&top=2&alternates=0", {}, _new_leader),
]


@pytest.mark.parametrize(("address", "typed", "meanwhile"), PROMISES, ids=[row[0] for row in PROMISES])
def test_a_promise_that_no_longer_holds_is_asked_about_again(things, desk, address, typed, meanwhile):
    page = desk(address)
    meanwhile(things)
    before = whole_database()
    assert "Things have changed since you opened this page" in page(typed).text
    assert whole_database() == before
    assert page().status_code == 302
    assert whole_database() != before


def test_chips_that_another_treasurer_has_just_issued_are_not_issued_again_unseen(things, desk):
    page = desk("treasury:issue", "treasurer")
    page({"players": "{twin}", "amount": "7", "reason": "A gift"})
    _gift(things)
    assert "The preview has changed" in page().text
    assert club_balance(things["twin"]) == 5007
    assert (page().status_code, club_balance(things["twin"])) == (302, 5014)


def test_a_player_who_was_promised_a_refund_is_asked_again_once_play_has_started(things, browser_of):
    player, client = Player.objects.get(pk=things["out_player"]), browser_of("player who is out")
    night = Tournament.objects.get(pk=things["coming"])
    Tournament.objects.filter(pk=night.pk).update(table_size=3)
    Tournament.objects.filter(pk=things["paused"]).update(status=Tournament.Status.CANCELLED)
    entry, paid = enter(night, player, by=None), club_balance(player.pk)
    target, sent = open_form(client, Act("lobby:withdraw coming"), things)
    _start(things)
    asked = client.post(target, sent)
    assert "Your buy-in is not refunded." in asked.text
    assert Entry.objects.get(pk=entry.pk).is_active
    client.post(target, form_for(target, asked))
    assert (Entry.objects.get(pk=entry.pk).status, club_balance(player.pk)) == ("withdrawn", paid)
