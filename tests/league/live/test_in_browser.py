"""live.js, in Chromium."""

import re

from playwright.sync_api import expect

CONNECTED = "html[data-connected]"


def test_one_stream_updates_every_part_and_keeps_what_the_reader_was_doing(start_sample, new_page):
    site = start_sample()
    page = new_page(site)
    streams = []
    page.on("request", lambda request: "/live/stream" in request.url and streams.append(request))
    page.goto("/page/?feed=notice&feed=hand")
    assert page.evaluate("isSecureContext") is False
    page.evaluate("addEventListener('live:update', () => window.updated = true)")
    page.get_by_text("More").click()
    page.get_by_label("Note").fill("half typed")

    site.get("/announce/second/")
    expect(page.locator("h1")).to_have_text("second")
    expect(page.locator("#hand")).to_have_text("second for None")
    expect(page.get_by_label("Note")).to_be_focused()
    expect(page.get_by_label("Note")).to_have_value("half typed")
    expect(page.locator("details")).to_have_attribute("open", "")
    expect(page.locator("[data-countdown]")).to_have_text(re.compile(r"^\d+:\d\d:\d\d$"))
    assert page.evaluate("window.updated") is True
    assert len(streams) == 1

    page.evaluate("Live.show(document.querySelector('[data-live]'), 1, '<h1>older</h1>')")
    assert page.locator("h1").inner_text() == "second"

    site.get("/announce/go/")
    expect(page).to_have_url(f"{site.url}/elsewhere/")
    page.wait_for_selector(CONNECTED)
    page.goto("/page/")
    page.wait_for_selector(CONNECTED)
    assert page.url == f"{site.url}/page/"


def test_a_page_catches_up_after_being_hidden_and_after_a_restart(start_sample, new_page):
    site = start_sample()
    page = new_page(site, allow=["net::ERR_", "503"])
    page.goto("/page/")
    page.wait_for_selector(CONNECTED)
    hide = """hidden => {
        Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.evaluate(hide, True)
    expect(page.locator(CONNECTED)).to_have_count(0)
    site.get("/announce/unseen/")
    page.evaluate(hide, False)
    expect(page.locator("h1")).to_have_text("unseen")

    site.kill()
    page.wait_for_selector("html[data-offline]")
    site.start().get("/announce/back/")
    expect(page.locator("h1")).to_have_text("back")
    expect(page.locator("html[data-offline]")).to_have_count(0)


def test_a_frame_made_before_the_clock_was_set_back_does_not_hide_the_next(start_sample, new_page):
    site = start_sample()
    page = new_page(site)
    page.goto("/page/")
    page.wait_for_selector(CONNECTED)
    # The next frame finds one that is dated an hour ahead, with no heartbeat in between.
    page.evaluate("""() => {
        const { parse } = JSON;
        JSON.parse = (text) => {
            if (text.includes("second")) {
                document.querySelector("[data-live]").dataset.version = (Live.now() + 3600e3) * 1000;
                JSON.parse = parse;
            }
            return parse(text);
        };
    }""")
    site.get("/announce/second/")
    expect(page.locator("h1")).to_have_text("second")


def test_a_page_whose_login_ended_loads_again_as_a_visitor(start_sample, new_page):
    site = start_sample()
    page = new_page(site, allow=["favicon"])
    player_id = page.goto("/as/anna/").text()
    page.goto("/page/?feed=hand")
    expect(page.locator("#hand")).to_have_text(f"first for {player_id}")
    page.evaluate("fetch('/out/')")
    expect(page.locator("#hand")).to_have_text("first for None")
