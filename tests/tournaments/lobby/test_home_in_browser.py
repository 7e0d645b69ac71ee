"""What a phone that waits on Home is shown, and where it is taken."""

from collections import Counter
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from league.players.models import Club
from league.players.sign_in import sign_in_path
from tests.nights import make_night, make_players, play_until, start_night
from tournaments.disputes.opening import open_dispute
from tournaments.disputes.permissions import name_arbiter
from tournaments.events.models import Tournament


def signed_in(page, link):
    page.goto(link)
    page.get_by_role("main").get_by_role("button").first.click()
    page.wait_for_selector("html[data-connected]")
    return page


def a_dispute_and_a_night_ahead():
    Club.objects.create(pk=1, name="Sample club")
    night = start_night(2, round_count=1, hands_per_round=1)
    play_until(night)
    entry, [arbiter] = night.entries.first(), make_players(1)
    name_arbiter(open_dispute(entry, by=None), arbiter, by=None)
    make_night(2, starts_at=timezone.now() + timedelta(days=1))
    return sign_in_path(entry.player), sign_in_path(arbiter)


def test_notices_of_disputes_show_and_a_practice_guest_is_asked_to_sign_in(new_site, new_page):
    site = new_site()
    links = site.call(a_dispute_and_a_night_ahead)
    site.start()
    for link, notice in zip(links, ("Your dispute is with the referee.", "asks you to rule"), strict=True):
        expect(signed_in(new_page(site), link).get_by_text(notice)).to_be_visible()

    guest = new_page(site)
    guest.goto("/games/bank/")
    guest.locator("form[action*=practi] button").first.click()
    guest.wait_for_url("**/tables/*/")
    guest.wait_for_selector("html[data-connected]")
    guest.goto("/")
    expect(guest.get_by_role("link", name="Sign in to enter")).to_be_visible()
    expect(guest.get_by_role("button", name="Enter the tournament")).to_have_count(0)


def two_nights_soon():
    Club.objects.create(pk=1, name="Sample club")
    soon = timezone.now() + timedelta(hours=1)
    nights = [make_night(2, starts_at=soon, turn_seconds=600) for _ in range(2)]
    return [sign_in_path(night.entries.first().player) for night in nights]


def both_are_due():
    Tournament.objects.update(starts_at=timezone.now(), wake_at=timezone.now())


def test_players_on_home_are_taken_to_their_tables_when_two_tournaments_start_together(new_site, new_page):
    site = new_site()
    links = site.call(two_nights_soon)
    site.start()
    pages = [new_page(site) for _link in links]
    for page, link in zip(pages, links, strict=True):
        # With no shell, they load the table's page.
        page.route("**/table-shell/", lambda route: route.fulfill(body="", status=204))
        signed_in(page, link)
    # The table's page is slow to come, so that Home hears of the second tournament on the way there.
    held = []
    for page in pages:
        page.route("**/tables/*/", lambda route: held.append(route), times=1)
    site.call(both_are_due)
    for _wait in range(100):
        if len(held) == len(pages):
            break
        pages[0].wait_for_timeout(300)
    pages[0].wait_for_timeout(2000)
    for route in held:
        route.continue_()
    for page in pages:
        expect(page.locator(".dock")).to_be_visible()


def waiting_with_shell(page, link):
    with page.expect_request(lambda request: "/live/stream" in request.url and "&n=" in request.url):
        signed_in(page, link)
    page.wait_for_selector("html[data-connected]")
    return page


def a_night_soon():
    Club.objects.create(pk=1, name="Sample club")
    night = make_night(2, starts_at=timezone.now() + timedelta(hours=1), turn_seconds=600)
    return [sign_in_path(entry.player) for entry in night.entries.all()]


def renamed_and_due():
    Tournament.objects.update(name="<b>Late</b> cup")
    both_are_due()


def test_a_waiting_phone_reaches_its_table_with_no_request_and_plays_there(new_site, new_page):
    site = new_site()
    links = site.call(a_night_soon)
    site.start()
    pages, asked = [waiting_with_shell(new_page(site), link) for link in links], []
    for page in pages:
        page.on("request", lambda request: asked.append(request.url))
    site.call(renamed_and_due)
    for page in pages:
        expect(page.locator(".dock")).to_be_visible()
        expect(page.get_by_role("heading", level=1)).to_contain_text("<b>Late</b> cup")
        expect(page.locator(".masthead, .dock-elsewhere, [data-seat-free]")).to_have_count(0)
    assert [url for url in asked if "/static/" not in url and not url.endswith("/value/")] == []
    files = pages[0].evaluate("performance.getEntriesByType('resource').map((f) => [f.name, f.transferSize])")
    downloads = Counter(name for name, size in files if size and "/static/tables/" in name)
    assert len(downloads) > 20 and set(downloads.values()) == {1}

    mover, other = pages if pages[0].locator(".is-my-turn").count() else pages[::-1]
    turn = other.locator(".game").get_attribute("data-turn")
    # The stream that opens after a break must be the table's.
    other.evaluate("Live.reconnect()")
    mover.locator("[data-move]:not([data-unread])").first.click()
    expect(other.locator(".game")).not_to_have_attribute("data-turn", turn)

    def described():
        parts = "document.querySelector('#play').dataset, document.querySelector('[name=next]').value"
        styles = "[...document.styleSheets].filter((one) => !one.media.length).map((one) => one.href)"
        texts = "document.querySelector('.table-bar').textContent.split(/\\s+/).join(' ')"
        found = other.evaluate(f"((play, next) => [{{...play, csrf: ''}}, next, {styles}, {texts}])({parts})")
        return [*found, other.title().split(" · ")[-3:]]

    turned_to = described()
    other.reload()
    expect(other.locator(".dock")).to_be_visible()
    assert described() == turned_to
    for page in pages:
        page.go_back()
        expect(page.get_by_role("link", name="Go to your table")).to_be_visible()
