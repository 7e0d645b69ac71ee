"""Two devices at one door, and what a change from the other does to the page under one's finger."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from league.players.members import add_player
from league.players.setup import set_up_club
from tests.harness.browsers import DESKTOP, PHONE
from tests.nights import make_night

NIGHT = "/admin/events/tournament/1/"
NAMES = ["Anna", "Boris", "Vera", "Gleb", "Dina", "Egor", "Zoya", "Ilya", "Kira", "Lev"]
# Taps the point as soon as the next frame is shown, as a finger that was already on its way would.
TAP_AT_NEXT_FRAME = """([x, y]) => {
  window.tapWasTaken = new Promise((done) => document.addEventListener("live:update", () => setTimeout(() => {
    const tap = new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1, clientX: x, clientY: y});
    done(document.elementFromPoint(x, y).dispatchEvent(tap));
  }), {once: true}));
}"""


def open_club():
    set_up_club("Sample club", time_zone="Europe/Berlin", username="organiser", password="correct horse")
    players = [add_player(name, by=None) for name in NAMES]
    make_night(players, starts_at=timezone.now() + timedelta(hours=1), check_in=True)


def desk(new_page, site, viewport, language="en", address="check-in/"):
    page = new_page(site, viewport=viewport, language=language)
    page.goto(NIGHT + address)
    page.fill("[name=username]", "organiser")
    page.fill("[name=password]", "correct horse")
    page.keyboard.press("Enter")
    page.wait_for_selector("html[data-connected]")
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def places(page):
    rows = page.locator("[data-keep-rows] > li")
    return rows.evaluate_all("rows => rows.map(row => [row.id, Math.round(row.getBoundingClientRect().top)])")


def gaps(rows):
    return {name: top - rows[0][1] for name, top in rows}


def test_two_devices_at_the_door(new_site, new_page):
    site = new_site()
    site.call(open_club)
    site.start()
    phone, laptop = desk(new_page, site, PHONE), desk(new_page, site, DESKTOP)

    # A check-in, a withdrawal and a newcomer whose name sorts first move no row, in longer words either.
    russian = [desk(new_page, site, PHONE, "ru", page) for page in ("check-in/", "")]
    russian_before = [places(page) for page in russian]
    before = places(phone)
    button(laptop, "Check in Anna").click()
    expect(button(phone, "Not here Anna")).to_be_visible()
    laptop.goto(NIGHT + "withdraw/2/")
    button(laptop, "Withdraw the player").click()
    expect(phone.get_by_text("Here: 1 of 9")).to_be_visible()
    laptop.goto(NIGHT + "check-in/")
    laptop.get_by_label("Who has come?").fill("Abel Sample")
    button(laptop, "Add as a new member").click()
    expect(phone.get_by_text("Here: 2 of 10")).to_be_visible()
    assert places(phone)[:-1] == before
    expect(phone.locator("#entry-2 button")).to_be_hidden()
    for page, then in zip(russian, russian_before, strict=True):
        expect(page.locator("#entry-11")).to_be_attached()
        assert gaps(places(page)[:-1]) == pytest.approx(gaps(then), abs=1)
        page.close()

    # The phone adds the same newcomer.
    phone.get_by_label("Who has come?").fill("abel sample")
    button(phone, "Add as a new member").click()
    expect(phone.get_by_text("Abel Sample was added on another device")).to_be_visible()
    expect(phone.get_by_text("Here: 2 of 10")).to_be_visible()

    # "Check in" turns into "Not here" under the finger.
    phone.goto(NIGHT + "check-in/")
    phone.wait_for_selector("html[data-connected]")
    button(phone, "Check in Dina").scroll_into_view_if_needed()
    box = button(phone, "Check in Dina").bounding_box()
    phone.evaluate(TAP_AT_NEXT_FRAME, [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
    button(laptop, "Check in Dina").click()
    assert phone.evaluate("tapWasTaken") is False
    expect(phone.get_by_text("Here: 3 of 10")).to_be_visible()

    # In the control room, an announcement appears above the list.
    phone.goto(NIGHT)
    phone.wait_for_selector("html[data-connected]")
    button(phone, "Check in Kira").scroll_into_view_if_needed()
    before = places(phone)
    laptop.goto(NIGHT)
    laptop.locator("[name=text]").fill("Tea is ready in the kitchen, and play starts in ten minutes")
    laptop.keyboard.press("Enter")
    expect(phone.get_by_text("Tea is ready")).to_be_attached()
    assert all(abs(now[1] - then[1]) <= 1 for now, then in zip(places(phone), before, strict=True))

    # Both have the settings open.
    for page in (phone, laptop):
        page.goto(NIGHT + "change/")
    laptop.fill("[name=round_count]", "5")
    laptop.fill("[name=name]", "Winter cup")
    button(laptop, "Save").click()
    expect(laptop.get_by_text("The settings are saved.")).to_be_visible()
    phone.fill("[name=round_count]", "4")
    button(phone, "Save").click()
    expect(phone.get_by_text("Someone else has just set this to “5”")).to_be_visible()
    expect(phone.locator("[name=name]")).to_have_value("Winter cup")

    # Play starts, by a double click, while a refund is being promised.
    phone.goto(NIGHT + "withdraw/1/")
    expect(phone.get_by_text("any buy-in is refunded")).to_be_visible()
    laptop.goto(NIGHT + "start/")
    button(laptop, "Start now").dblclick()
    expect(button(laptop, "Pause play")).to_be_visible()
    expect(laptop.locator(".notice").filter(has_text="still being played")).to_have_count(0)
    button(phone, "Withdraw the player").click()
    expect(phone.get_by_text("Things have changed since you opened this page")).to_be_visible()
    expect(phone.get_by_text("They leave after the hand in play")).to_be_visible()
