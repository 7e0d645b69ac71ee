import re

from playwright.sync_api import expect

from tests.league.players.samples import ROSTERS


def test_from_the_first_start_to_a_player_signed_in_and_signed_out_again(running_site, new_page):
    desk = new_page(running_site, timezone_id="Asia/Omsk")
    desk.goto(re.search(r"/setup/\w+/", running_site.output)[0])
    expect(desk.get_by_label("Time zone")).to_have_value("Asia/Omsk")
    desk.get_by_label("Club name").fill("Sample club")
    desk.get_by_label("Your sign-in name").fill("anna")
    for field in desk.locator("[type=password]").all():
        field.fill("correct horse")
    desk.get_by_role("button", name="Create the club").click()
    desk.wait_for_url("**/admin/")

    desk.goto("/admin/players/player/")
    desk.locator(".object-tools").get_by_role("link", name="Import players").click()
    desk.get_by_label("A file").set_input_files(ROSTERS / "russian-excel.csv")
    desk.get_by_role("button", name="See the preview").click()
    for read_as, chips in [("Not imported", "0"), ("Chips", "28,200")]:
        desk.wait_for_load_state()
        desk.get_by_label("Фишки").select_option(label=read_as)
        expect(desk.locator(".stat dd").last).to_have_text(chips)
    desk.get_by_role("button", name="Import", exact=True).click()
    desk.get_by_role("row", name="Ёлкин Пётр").get_by_role("link", name="QR code").click()

    phone = new_page(running_site, allow=["404"])
    link = desk.get_by_label("Or send them the link").input_value()
    phone.goto(link)
    phone.get_by_role("button", name="Sign in").click()
    phone.wait_for_url(running_site.url + "/")
    phone.goto("/sign-in/")
    phone.locator(".account summary").click()
    expect(phone.locator(".account")).to_contain_text("Ёлкин Пётр")

    desk.get_by_role("link", name="Revoke the link").click()
    desk.get_by_role("button", name="Revoke the link").click()
    expect(desk.get_by_text("The old link no longer works")).to_be_visible()
    phone.goto(link)
    expect(phone.get_by_role("alert")).to_contain_text("no longer works")
    expect(phone.locator(".account")).to_have_count(0)
