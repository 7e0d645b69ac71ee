"""Chromium, Firefox and WebKit sit at one table, and play a night of each game. `make browsers` runs it."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from league.players.models import Club, Player
from league.players.sign_in import sign_in_path
from tests.harness.processes import wait_until
from tests.harness.selection import short_or_long
from tests.harness.webdriver import Chromium, firefox, sound_card, webkit
from tests.nights import make_night, make_players, table_of
from tournaments.events.organiser_actions import start_now
from tournaments.tables.models import Move, Table

pytestmark = pytest.mark.three_browsers

HANDS = short_or_long(2, 6)
# In order of preference. The decks are random, so a tie may offer others.
MOVES = {"bank": ["stand", "bet", "hit"], "seka": ["show", "call", "bet", "look"]}
WATCH = """(() => {
    window.seen = { errors: [], results: {}, notes: 0 };
    addEventListener("error", ({ message }) => seen.errors.push(message));
    addEventListener("unhandledrejection", ({ reason }) => seen.errors.push(String(reason)));
    document.addEventListener("live:update", () => {
        const { hand } = document.querySelector(".game").dataset;
        if (document.querySelector(".outcome-banner.is-large")) seen.results[hand] ??= [performance.now()];
        else seen.results[hand - 1]?.push(performance.now());
    });
    const [{ resume }, { start }] = [AudioContext.prototype, OscillatorNode.prototype];
    AudioContext.prototype.resume = function () { window.audio = this; return resume.call(this); };
    OscillatorNode.prototype.start = function (at) {
        seen.notes++;
        window.audio = this.context;
        start.call(this, at);
    };
})()"""
OFFERED = (
    """[...document.querySelectorAll("[data-move]:not([aria-disabled])")].map((one) => one.dataset.move)"""
)
SOUND = """[document.querySelector("#sound").dataset.state, window.audio?.state === "running"]"""


def found_the_club():
    """This and the next three run against the site's database."""
    Club.objects.create(pk=1, name="Sample club")
    return [sign_in_path(player) for player in make_players(3)]


def start(game, hands):
    players = list(Player.objects.all())
    night = make_night(
        players, game=game, round_count=1, hands_per_round=hands, gap_seconds=2, turn_seconds=120
    )
    start_now(night, by=None)
    return f"/tables/{table_of(night).pk}/"


def locks_given():
    return sum(map(bool, Table.objects.latest("pk").shuffle.get("locks", ())))


def ways_of_moving():
    return sorted(set(Move.objects.values_list("how", flat=True)))


def text_of(browser, selector):
    return browser.evaluate(
        f"""[...document.querySelectorAll("{selector}")].filter((one) => one.offsetHeight)
            .map((one) => one.innerText).join(" ")"""
    )


def wait_for(browser, selector):
    return wait_until(lambda: text_of(browser, selector), f"{selector} in {browser.name}")


def try_the_sound_button(browser):
    def sound():
        return browser.evaluate(SOUND)

    def turn_on():
        notes = browser.evaluate("seen.notes")
        browser.tap("#sound")
        wait_until(lambda: sound() == ["on", True], f"sound in {browser.name}")
        wait_until(lambda: browser.evaluate("seen.notes") > notes, f"a sample in {browser.name}")

    # Chromium alone may carry a tap's permission over from the page before.
    if browser.name != "Chromium" or sound()[0] != "on":
        assert sound() == ["blocked", False], browser.name
        turn_on()
    browser.tap("#sound")
    wait_until(lambda: sound() == ["off", False], f"silence in {browser.name}")
    turn_on()


def play_to_the_end(browsers, game):
    def is_over():
        for browser in browsers:
            offered = browser.evaluate(OFFERED)
            if wanted := [move for move in MOVES[game] if move in offered] or offered:
                browser.tap(f"#move-{wanted[0]}")
        return all(text_of(browser, ".is-closed .moment") for browser in browsers)

    wait_until(is_over, f"the end of {game}", timeout=60 * HANDS)


def test_a_night_of_each_game(running_site, new_page, tmp_path_factory):
    site, folder = running_site, tmp_path_factory.mktemp("browsers")
    with sound_card(folder), ExitStack() as opened, ThreadPoolExecutor() as pool:
        starting = [pool.submit(opened.enter_context, launch(site, folder)) for launch in (firefox, webkit)]
        links = site.call(found_the_club)
        browsers = [Chromium(new_page(site)), *(one.result() for one in starting)]
        for browser, link in zip(browsers, links, strict=True):
            browser.goto(link)
            browser.tap("main button")
            wait_for(browser, "main .hero")

        for game in MOVES:
            table = site.call(start, game, HANDS)
            for browser in browsers:
                browser.goto(table)
                wait_for(browser, "[data-connected] .is-own")
                browser.evaluate(WATCH)
                if game == "bank":
                    try_the_sound_button(browser)

            # A banker has no move to send a lock with, and bots could end the hand before it goes by itself.
            wait_until(lambda: site.call(locks_given) == len(browsers), "every phone's lock")
            play_to_the_end(browsers, game)
            if game == "bank":
                # The next banker has no move to make, so their result outlasts the pause of two seconds.
                results = [browser.evaluate("seen.results[1]") or [0, 0] for browser in browsers]
                assert max(gone - shown for shown, gone, *_later in results) > 2800
            for browser in browsers:
                assert browser.evaluate("seen.errors") == [], browser.name
                assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), browser.name
                browser.tap("a[href$='/check/']")
            for browser in browsers:
                assert "This deal checks out" in wait_for(browser, ".verdict"), browser.name

    assert site.call(ways_of_moving) == ["chosen"]
    assert site.command("verify").returncode == 0
