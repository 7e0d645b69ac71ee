import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from league.ledger.verify import verify
from league.players.models import Player
from tests.harness.selection import short_or_long
from tests.nights import make_night
from tournaments.events.models import Tournament

ROSTER = Path(__file__).with_name("russian-excel.csv")


def rehearse(capsys, *arguments):
    call_command("rehearse", *map(str, arguments), "--json")
    return json.loads(capsys.readouterr().out)


def test_a_roster_is_ranked_in_both_games_and_verify_names_an_altered_balance(new_site):
    site = new_site(migrated=False)
    for game in ("bank", "seka"):
        flags = ("--roster", ROSTER, "--rounds", 3, "--hands", 6, "--seed", 5, "--keep", "--json")
        standings = json.loads(site.command("rehearse", "--game", game, *flags).stdout)["standings"]
        assert len({row["name"] for row in standings}) == 13
        assert sum(row["score"] for row in standings) == 0
        assert json.loads(site.command("verify", "--json").stdout)["ok"] is True
    with closing(sqlite3.connect(site.home / "trikon.sqlite3")) as database, database:
        database.execute("UPDATE ledger_account SET balance = balance + 1 WHERE key = 'member:1'")
    result = site.command("verify", "--json")
    assert result.returncode == 1
    [problem] = json.loads(result.stdout)["problems"]
    assert "Соколова Анна" in problem
    assert "holds 1501, but its transfers add up to 1500" in problem


@pytest.mark.parametrize("game", ["bank", "seka"])
def test_one_seed_gives_one_result_and_the_records_replay_to_the_ledger(db, capsys, tmp_path, game):
    flags = ("--game", game, "--players", 5, "--rounds", 2, "--hands", 4)
    first = rehearse(capsys, *flags, "--seed", 7, "--records", tmp_path / "hands.jsonl")
    assert rehearse(capsys, *flags, "--seed", 7) == first
    assert rehearse(capsys, *flags, "--seed", 8)["standings"] != first["standings"]
    call_command("replay", tmp_path / "hands.jsonl", "--json")
    replayed = [json.loads(line)["stacks"] for line in capsys.readouterr().out.splitlines()]
    expected = [json.loads(line)["expect"]["stacks"] for line in (tmp_path / "hands.jsonl").open()]
    assert replayed == expected
    assert len(expected) == first["hands"]


@pytest.mark.parametrize(
    "flags",
    [
        ("--players", 1),
        ("--players", 5, "--table-size", 5),
        ("--players", 5, "--hands", 0),
        ("--players", 5, "--rounds", -1),
        ("--roster", "nowhere.csv"),
        ("--players", 2, "--hands", 1, "--records", "nowhere/hands.jsonl"),
    ],
)
def test_bad_flags_change_nothing(db, capsys, flags):
    with pytest.raises(CommandError):
        rehearse(capsys, "--game", "bank", *flags)
    assert not Player.objects.exists()
    assert not Tournament.objects.exists()


def test_a_site_with_a_real_tournament_is_left_alone(club, capsys):
    make_night(2)
    with pytest.raises(CommandError, match="real tournament"):
        rehearse(capsys, "--game", "bank", "--players", 4, "--keep")


LARGE_FIELDS = [pytest.param(players, marks=pytest.mark.slow) for players in (13, 41)]


@pytest.mark.parametrize("players", short_or_long([2, 11], [2, 5, 11, *LARGE_FIELDS]))
@pytest.mark.parametrize("format", ["rounds", "swiss", "knockout"])
@pytest.mark.parametrize("game", ["bank", "seka"])
def test_every_format_finishes_for_any_field_and_the_books_agree(db, capsys, game, format, players):
    flags = ("--game", game, "--format", format, "--players", players, "--rounds", 2, "--hands", 1)
    rows = rehearse(capsys, *flags, "--seed", players)["standings"]
    assert len(rows) == players
    assert sum(row["score"] for row in rows) == (1000 * players if format == "knockout" else 0)
    assert verify().problems == []
