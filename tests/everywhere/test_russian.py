"""On a club where nobody has typed a Latin letter, an English word on a Russian page is ours."""

import re
from datetime import UTC, datetime

import polib
import pytest
from bs4 import BeautifulSoup
from django.utils import translation
from django.utils.formats import date_format

from tests.everywhere.addresses import path_of
from tests.everywhere.desk_addresses import DESK
from tests.everywhere.site_pages import PAGES
from tests.harness.processes import ROOT

READ_ALOUD = ("title", "alt", "placeholder", "aria-label", "aria-description", "label")
# Code, addresses, folders and the names of time zones are the same in any language.
NOT_PROSE = "script, style, code, pre, kbd, textarea[readonly], [lang=en], [name=time_zone]"
ADDRESS = re.compile(r"\S*(?:://|@)\S+|testserver\S*|\S*/\w+|\?rows=")
NAMES = {
    "Trikon",
    *("SFTP", "ssh", "example", "org"),
    *("Telegram", "Apprise", "SMTP", "SOCKS", "HTTP", "MTProto", "smtp", "yandex", "ru"),
    *("SSH", "CloudPub", "Tuna", "cloudflared", "ngrok", "localhost", "run", "PNG", "JPEG"),
    *("macOS", "Linux", "VPN", "Python"),
    "CSV",
    "Excel",
    "ICM",
    "OpenDocument",
    "QR",
    "Wi",
    "Fi",
    "API",
    "JSON",
    "English",
    "JavaScript",
    "HTML",
    "ics",
    "Enter",
    "log",
    "anna",
}
SEARCHES = [
    ("visitor", "lobby:players", "Ёлкин"),
    ("organiser", "admin:players_player_changelist", "Ёлкин"),
    ("organiser", "membership:choose idle", "Ёлкин"),
    ("referee", "admin:disputes_dispute_changelist", "Ёлкин"),
    ("referee", "admin:disputes_dispute_changelist", "Весёлый"),
    ("treasurer", "treasury:balances", "Ёлкин"),
    ("treasurer", "trail:list", "Ёжику"),
]


def english_in(html):
    page = BeautifulSoup(html, "html.parser")
    for part in page.select(NOT_PROSE):
        part.extract()
    texts = list(page.stripped_strings)
    texts += [tag[name] for tag in page.find_all() for name in READ_ALOUD if tag.has_attr(name)]
    texts += [button.get("value", "") for button in page.select("input[type=submit]")]
    return {text for text in texts if set(re.findall("[A-Za-z]{2,}", ADDRESS.sub("", text))) - NAMES}


def test_english_is_found_in_text_and_in_attributes():
    assert english_in('<p title="Close">Стол <b>one</b> в Excel <code>verify</code>') == {"Close", "one"}


@pytest.mark.slow
@pytest.mark.parametrize("who", sorted({*PAGES, "organiser", "referee", "treasurer"}))
def test_no_russian_page_has_an_english_word(things, browser_of, who):
    desk = [address for address, roles in DESK.items() if who == min(roles, default="")]
    addresses = [*PAGES.get(who, []), *desk, *(["admin:login"] if who == "visitor" else ["admin:index"])]
    client, found = browser_of(who, "ru"), {}
    for address in addresses:
        path = path_of(address, things)
        pages = [client.get(path, follow=True)]
        if address.endswith(("add", "password_change", "join")):
            # An empty form comes back with its errors.
            pages.append(client.post(path, follow=True))
        for page in pages:
            if "html" in page["Content-Type"]:
                found |= dict.fromkeys(english_in(page.text), address)
    assert not found, "\n".join(f"{address}: {text}" for text, address in found.items())


@pytest.mark.parametrize("language", ["en", "ru"])
def test_a_date_at_the_end_of_a_sentence_has_one_stop(language):
    sentence_ends = re.compile(r"""\|date(?::"([^"]*)")? ?(?:}}|%}[^{]*{{ \w+ }})\.""")
    formats = {
        found or "DATE_FORMAT"
        for path in (ROOT / "templates").rglob("*.html")
        for found in sentence_ends.findall(path.read_text())
    }
    assert formats
    with translation.override(language):
        said = [date_format(datetime(2027, 1, 15, 19, 30, tzinfo=UTC), one) for one in formats]
    assert [text for text in said if text.endswith(".")] == []


def test_a_count_takes_the_right_one_of_three_forms():
    catalogue = polib.pofile(ROOT / "league/site/locale/ru/LC_MESSAGES/django.po")
    counted = [entry for entry in catalogue if entry.msgid_plural and not entry.msgctxt]
    forms = {1: 0, 21: 0, 101: 0, 2: 1, 24: 1, 0: 2, 5: 2, 11: 2, 12: 2, 111: 2}
    with translation.override("ru"):
        for entry in counted:
            said = {count: translation.ngettext(entry.msgid, entry.msgid_plural, count) for count in forms}
            assert said == {count: entry.msgstr_plural[form] for count, form in forms.items()}
    # The first form serves 21 too, so it cannot leave the number out.
    slots = re.compile(r"%\(\w+\)")
    assert counted
    assert [
        e.msgid
        for e in counted
        if set(slots.findall(e.msgstr_plural[2])) - set(slots.findall(e.msgstr_plural[0]))
    ] == []


@pytest.mark.parametrize(("who", "address", "word"), SEARCHES)
def test_a_search_ignores_case_and_yo(things, browser_of, who, address, word):
    client, path = browser_of(who), path_of(address, things)
    plain = word.lower().replace("ё", "е")
    for typed in (plain, plain.upper(), word.swapcase()):
        assert word in client.get(path, {"q": typed}).text, typed
    assert word not in client.get(path, {"q": "щщщ"}).text
