import ast
import re
import sys
from functools import partial
from pathlib import Path

import pytest
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.urls import reverse

from league.ledger.accounts import club_balance
from tests.nights import PLAYER_LOSES, deal_next, make_night, make_players, play, stacked, unclosed_tables
from tests.tournaments.desk.addresses import url
from tests.tournaments.desk.test_tournament_form import send  # noqa: F401
from tournaments.events import formats
from tournaments.events.advancing import advance
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.standings import standings
from tournaments.payouts.payout_sheet import fingerprint, payout_sheet
from tournaments.payouts.settlement import settle

ROOT = Path(__file__).parents[3]
PACKAGE = Path(formats.__file__).parent
CONFIRMED = {"confirmed": "1"}


@pytest.fixture
def lowball(monkeypatch):
    """As if sample_format/lowball.py had been in the package when Django started."""
    monkeypatch.setattr(
        formats, "__path__", [*formats.__path__, str(Path(__file__).parent / "sample_format")]
    )
    apps.get_app_config("events").ready()
    yield
    del formats.FORMATS["lowest_total_wins"], sys.modules[f"{formats.__name__}.lowball"]


@pytest.mark.usefixtures("lowball")
def test_a_format_from_one_file_is_scheduled_played_ranked_and_paid(send, client, treasurer, monkeypatch):  # noqa: F811
    call_command("makemigrations", "events", check=True, dry_run=True, verbosity=0)
    assert "Lose all that you can." in client.get(url("add")).text
    typed = {"table_size": 2, "round_count": 1, "hands_per_round": 1, "gap_seconds": 0, "bank_preset": ""}
    send(format="lowest_total_wins", final_table=2, added_chips=100, shares="70/30", **typed)
    night = Tournament.objects.get()
    assert (night.format, night.final_table) == ("lowest_total_wins", None)

    players = make_players(4)
    client.post(url("enter", night), {"players": [player.pk for player in players]})
    monkeypatch.setattr(
        "tournaments.desk.views.control_room.start_now", partial(start_now, shuffler=stacked(PLAYER_LOSES))
    )
    client.post(url("start", night), CONFIRMED)
    tables = unclosed_tables(night)
    ids = [player.pk for player in players]
    assert [[seat.participant.player_id for seat in t.seats.order_by("position")] for t in tables] == [
        [ids[3], ids[2]],
        [ids[1], ids[0]],
    ]
    room = client.get(url("night", night)).text
    assert "Lowball" in room and "Round 1 of 1" in room

    for table, stake in zip(tables, (30, 20), strict=True):
        play(table, f"bet {stake}", "stand")
    deal_next(night)
    settle(night.pk)
    rows = standings(night)
    assert [(row.place, row.score) for row in rows] == [(1, -30), (2, -20), (3, 20), (4, 30)]
    page = client.get(reverse("lobby:tournament", args=[night.pk])).text
    assert "Damage" in page and "The lowest total wins." in page

    client.force_login(treasurer)
    previewed = fingerprint(payout_sheet(night).rows)
    client.post(reverse("payouts:pay", args=[night.pk]), CONFIRMED | {"previewed": previewed})
    assert [club_balance(row.entry.player_id) for row in rows] == [70, 30, 0, 0]


def test_an_unknown_stored_format_fails_and_is_never_played_as_another(club):
    night = make_night()
    Tournament.objects.update(format="gone")
    for act in (lambda: advance(night.pk), lambda: start_now(night, by=None)):
        with pytest.raises(ImproperlyConfigured, match="Unknown tournament format 'gone'"):
            act()
    night.refresh_from_db()
    assert night.is_scheduled and not night.rounds.exists()


def test_two_formats_cannot_share_a_name():
    with pytest.raises(ImproperlyConfigured, match="Two formats"):
        formats.register(type("Copy", (formats.FORMATS["swiss"],), {}))


# "rounds" is also an ordinary word, so that format is caught only where it is compared or imported.
NAME = "|".join(set(formats.FORMATS) - {"rounds"})
ASKS = re.compile(
    rf"""{NAME}|formats\.(?:{"|".join(formats.FORMATS)})\b|import\s.*\b(?-i:Rounds)\b
    |format\b['"\])]*\s*(?:[=!]=|in\s|not\sin\s)|[=!]=\s*[\w.]*\.format\b|format(?:__\w+)?=['"]rounds
    |(?:[=!]=|\bis|\bis\snot)\s(?:DEFAULT_FORMAT|FORMATS)|format_rules\.(?:name|__class__)\b
    |(?:isinstance|type)\([\w.]*format_rules|match\s[\w.]*\.format:""",
    re.I | re.X,
)
PROSE = re.compile(r"""\{%\s*translate\s+"[^"]*"|\{#.*?#\}|//\s.*|/\*[\s\S]*?\*/""")


def questions(text, suffix):
    """The lines of code that name or compare a format. Sentences and comments may speak of one."""
    if suffix == ".py":
        tree = ast.parse(text)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value:
                node.value = ""
        # A loop over all the formats asks nothing.
        text = re.sub(r"\bfor (\w+, )?format in\b", "for", ast.unparse(tree))
    else:
        text = PROSE.sub("", text)
    return [line.strip() for line in text.splitlines() if ASKS.search(line)]


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("tournament.is_knockout", ".py"),
        ('tournament.format == "rounds"', ".py"),
        ("tournament.format != DEFAULT_FORMAT", ".py"),
        ('nights.filter(format="rounds")', ".py"),
        ("isinstance(tournament.format_rules, kind)", ".py"),
        ("from tournaments.events.formats.rounds import Rounds", ".py"),
        ('{% if tournament.format == "rounds" %}', ".html"),
        ("{% if tournament.format_rules.name in names %}", ".html"),
        ('fieldValue("format") === "rounds"', ".js"),
        ("const swiss = true;", ".js"),
    ],
)
def test_a_question_about_the_format_is_noticed(text, suffix):
    assert questions(text, suffix)


def test_nothing_outside_the_package_names_or_compares_a_format():
    # planning/ holds the Swiss pairing algorithm, and knows nothing of tournaments.
    exempt = (PACKAGE, ROOT / "tournaments/planning")
    paths = [
        path
        for folder in ("games", "league", "tournaments", "templates")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".html", ".js") and not {"migrations", "vendor"} & set(path.parts)
        if not any(map(path.is_relative_to, exempt))
    ]
    assert len(paths) > 300
    texts = {path: path.read_text() for path in paths}
    suspects = {path: text for path, text in texts.items() if re.search(f"format|{NAME}", text, re.I)}
    assert [
        (path.name, line) for path, text in suspects.items() for line in questions(text, path.suffix)
    ] == []
