"""An organiser sets a night up, while a player's phone and a visitor's follow it without a reload."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from league.players.members import add_player
from league.players.setup import set_up_club
from league.players.sign_in import sign_in_path
from tests.tournaments.lobby.evening import NAMES


def open_club():
    set_up_club("Sample club", time_zone="Europe/Berlin", username="organiser", password="correct horse")
    return [sign_in_path(add_player(name, by=None)) for name in NAMES]


def assert_usable(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    # Preloading would look for imported stylesheets beside the page, not beside their importer.
    options = {"preload": False, "resultTypes": ["violations"]}
    findings = Axe().run(page, options=options).response["violations"]
    assert [found["id"] for found in findings if found["impact"] in ("serious", "critical")] == [], page.url


def test_a_player_is_taken_to_their_table_once_and_may_then_look_around(new_site, new_page):
    site = new_site()
    links = site.call(open_club)
    site.start()
    desk, phone, visitor = new_page(site), new_page(site, color_scheme="dark"), new_page(site)
    visitor.goto("/")
    phone.goto(links[0])
    phone.get_by_role("button", name="Sign in").click()

    desk.goto("/admin/")
    desk.fill("[name=username]", "organiser")
    desk.fill("[name=password]", "correct horse")
    desk.keyboard.press("Enter")
    desk.get_by_role("link", name="Schedule it").click()
    desk.get_by_role("radio", name="Seka").check()
    expect(desk.get_by_label("Table size")).to_have_value("6")
    expect(desk.get_by_text("Bank goes round")).to_be_hidden()
    desk.get_by_label("Name", exact=True).fill("Friday Seka")
    assert_usable(desk)
    desk.get_by_role("button", name="Schedule and choose players").click()

    desk.get_by_label("Find a player").fill("елкина")
    desk.keyboard.press("Enter")
    expect(desk.locator("[data-ticked]")).to_have_text("1")
    desk.get_by_label("Tick all").check()
    desk.get_by_role("button", name="Enter the ticked players").click()
    expect(desk.get_by_text("5 players were entered")).to_be_visible()
    expect(phone.get_by_text("You are entered.")).to_be_visible()

    desk.get_by_role("link", name="Start now").click()
    desk.get_by_role("button", name="Start now").click()
    back = phone.get_by_role("link", name="Back to your table")
    expect(phone).to_have_url(re.compile("/table"))
    expect(back).to_be_hidden()
    expect(visitor.get_by_text("Round 1 of 3")).to_be_visible()

    phone.goto("/tournaments/1/")
    expect(phone.locator("tr.is-you")).to_contain_text(NAMES[0])
    desk.get_by_role("button", name="Pause play").click()
    expect(phone.locator(".page-head")).to_contain_text("Paused")
    assert_usable(phone)
    back.click()
    expect(phone).to_have_url(re.compile("/table"))
