"""A night with real cards, from the door to the final standings."""

from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from league.players.members import add_player
from league.players.setup import set_up_club
from league.players.sign_in_codes import card_code
from tests.harness.browsers import DESKTOP
from tests.nights import make_night


def open_club():
    set_up_club("Sample club", time_zone="Europe/Berlin", username="organiser", password="correct horse")
    anna, boris, yolkina = (add_player(name, by=None) for name in ("Anna", "Boris", "Ёлкина"))
    later = timezone.now() + timedelta(hours=1)
    settings = {"real_cards": True, "check_in": True, "late_entry": "free_chair", "starting_chips": 100}
    make_night([boris, yolkina], starts_at=later, round_count=2, **settings)
    return [card_code(anna), card_code(boris)]


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def type_code(page, code):
    page.goto("/sign-in/")
    page.get_by_label("The code on your card").fill(code)
    press(page, "Sign in with the code")


def type_chips(page, **chips):
    for name, stack in chips.items():
        page.get_by_label(name, exact=True).and_(page.locator("input")).fill(str(stack))


def confirm_round(desk):
    press(desk, "Confirm the round", "link")
    press(desk, "Confirm the round")


def test_a_real_cards_night_from_check_in_to_final_standings(new_site, new_page):
    site = new_site()
    codes = site.call(open_club)
    site.start()
    desk, anna, boris = new_page(site, viewport=DESKTOP), new_page(site), new_page(site)
    type_code(anna, codes[0])
    press(anna, "Enter the tournament")
    anna.goto("/")
    expect(anna.get_by_role("button", name="I am here")).to_have_count(1)
    press(anna, "I am here")
    type_code(boris, codes[1])

    desk.goto("/admin/events/tournament/1/check-in/")
    desk.fill("[name=username]", "organiser")
    desk.fill("[name=password]", "correct horse")
    desk.keyboard.press("Enter")
    sees(desk, "Here: 1 of 3")
    press(desk, "Check in Boris")
    sees(boris, "You are checked in.")
    desk.get_by_label("Who has come?").fill("елк")
    desk.keyboard.press("Enter")
    sees(desk, "Here: 3 of 3")
    desk.goto("/admin/events/tournament/1/start/")
    press(desk, "Start now")
    sees(anna, "Table 1, seat")

    press(desk, "Check-in and walk-ins", "link")
    desk.get_by_label("Who has come?").fill("Zoya")
    desk.keyboard.press("Enter")
    sees(desk, "Zoya: table 1, seat 4.")

    desk.locator("li", has_text="Boris").get_by_role("link", name="Another device").click()
    press(desk, "Show the code")
    borrowed = new_page(site)
    type_code(borrowed, desk.locator(".desk-code").inner_text())
    sees(boris, "moved you to another device")
    sees(desk, "signed in on the new device")
    desk.goto("/admin/events/tournament/1/")

    press(anna, "Enter the chips", "link")
    type_chips(anna, Anna=160, Boris=90, Ёлкина=80)
    expect(anna.locator("output")).to_have_text("Still missing: 70")
    type_chips(anna, Zoya="1,000")
    expect(anna.locator("output")).to_have_text("Too many by: 930")
    type_chips(anna, Zoya=75)
    expect(anna.locator("output")).to_have_text("Too many by: 5")
    press(anna, "Send the result")
    sees(anna, "There are 5 chips too many.")
    type_chips(anna, Zoya=70)
    press(anna, "Send the result")
    press(borrowed, "Check the chips", "link")
    press(borrowed, "These are right")
    sees(anna, "Your table's result is in.")
    confirm_round(desk)

    sees(anna, "Waiting for the organiser")
    press(desk, "Start the next round", "link")
    press(desk, "Start now")
    sees(desk, "Round 2 of 2")
    press(desk, "Enter the chips", "link")
    type_chips(desk, Anna=50, Boris=200, Ёлкина=100, Zoya=45)
    desk.get_by_label("To accept the difference").fill("One chip rolled away")
    press(desk, "Send the result")
    desk.goto("/admin/events/tournament/1/")
    confirm_round(desk)

    expect(anna.locator(".page-head")).to_contain_text("Finished")
    rows = anna.locator("tr[data-player]")
    expect(rows).to_contain_text(["Boris", "Anna", "Ёлкина", "Zoya"])
    expect(rows).to_contain_text(["+90", "+10", "−20", "−85"])
    assert site.command("verify").returncode == 0
