"""A knockout, set up and directed at the desk, while a phone and the projector follow with no reload."""

from playwright.sync_api import expect

from league.players.models import Player
from league.players.setup import set_up_club
from league.players.sign_in import sign_in_path
from tests.harness.browsers import DESKTOP
from tests.nights import make_players, play, unclosed_tables
from tests.tournaments.desk.test_first_night_in_browser import assert_usable
from tournaments.events.models import Tournament
from tournaments.tables.turns import hand_in_play


def open_club():
    set_up_club("Sample club", time_zone="Europe/Berlin", username="organiser", password="correct horse")
    make_players(5)


def second_table():
    """One of its two players: a way to sign them in, and the name of the other."""
    follower, leaver = Player.objects.filter(pk__in=unclosed_tables(Tournament.objects.get())[1].players[:2])
    return sign_in_path(follower), leaver.name


def finish_the_second_tables_hand():
    table = unclosed_tables(Tournament.objects.get())[1]
    while not table.is_idle:
        _seat, move = str(hand_in_play(table).default_move()).split(" ", 1)
        play(table, move)


def test_a_players_page_follows_them_when_their_table_is_broken(new_site, new_page):
    site = new_site()
    site.call(open_club)
    site.start()
    desk, phone, screen = new_page(site, viewport=DESKTOP), new_page(site), new_page(site, viewport=DESKTOP)
    desk.goto("/admin/events/tournament/add/")
    desk.fill("[name=username]", "organiser")
    desk.fill("[name=password]", "correct horse")
    desk.keyboard.press("Enter")
    expect(desk.locator("summary", has_text="Levels")).to_be_hidden()
    desk.get_by_role("radio", name="Knockout Stakes rise").check()
    expect(desk.get_by_role("radio", name="Stake first")).to_be_checked()
    expect(desk.locator("summary", has_text="Levels")).to_be_visible()
    expect(desk.get_by_text("Scoring and the final")).to_be_hidden()
    desk.get_by_text("Chips and clocks").click()
    desk.get_by_label("Seconds for a turn").fill("3600")
    desk.get_by_label("Seconds between hands").fill("0")
    desk.get_by_role("button", name="Schedule and choose players").click()
    desk.get_by_label("Tick all").check()
    desk.get_by_role("button", name="Enter the ticked players").click()
    desk.get_by_role("link", name="Start now").click()
    desk.get_by_role("button", name="Start now").click()
    expect(desk.get_by_text("Still playing: 2 of 2")).to_be_visible()

    link, leaver = site.call(second_table)
    phone.goto(link)
    phone.get_by_role("button", name="Sign in").click()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Table 2")
    expect(phone.locator(".table-level")).to_contain_text("Level 1")
    screen.goto("/tournaments/1/projector/")
    expect(screen.locator(".where")).to_have_count(5)

    desk.get_by_label("Announcement").fill("Tea is ready")
    desk.keyboard.press("Enter")
    for page in (phone, screen):
        expect(page.get_by_text("Tea is ready")).to_be_visible()
    assert_usable(desk)
    assert_usable(screen)

    # Four players fit at one table.
    desk.get_by_role("link", name=f"Withdraw {leaver}").click()
    desk.get_by_role("button", name="Withdraw the player").click()
    expect(desk.get_by_text("has been withdrawn")).to_be_visible()
    site.call(finish_the_second_tables_hand)
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Table 1")
    expect(desk.get_by_text("Still playing: 1 of 1")).to_be_visible()
    expect(screen.locator(".where")).to_have_text(["1"] * 4)
    # The projector turns to the next slide by itself.
    expect(screen.get_by_role("heading", name="Standings")).to_be_visible()
