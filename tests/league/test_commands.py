"""What every command gets from its base class."""

import json
import sys

import pytest
from django.core.management import CommandError, call_command

from league.commands import TrikonCommand
from league.progress import progress
from league.refusals import Refused


class Greet(TrikonCommand):
    def add_arguments(self, parser):
        parser.add_argument("name")

    def handle(self, name, **options):
        if name == "nobody":
            raise Refused("Name somebody.")
        self.emit({"name": name, "json": self.as_json, "counted": list(progress(range(3), "Counting"))})


def test_json_is_all_that_is_printed(capsys):
    call_command(Greet(), "Ёжик", "--json")
    out, err = capsys.readouterr()
    assert (json.loads(out), err) == ({"name": "Ёжик", "json": True, "counted": [0, 1, 2]}, "")


def test_a_refusal_keeps_its_sentence():
    with pytest.raises(CommandError, match=r"^Name somebody\.$"):
        call_command(Greet(), "nobody")


def test_progress_shows_on_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert list(progress("abc", "Reading")) == ["a", "b", "c"]
    assert "Reading: 0/3" in capsys.readouterr().err


def test_a_command_that_reads_a_club_refuses_a_folder_with_none(new_site):
    site = new_site(migrated=False)
    result = site.command("verify")
    assert (result.returncode, result.stderr.startswith("There is no club")) == (1, True)
    assert not site.home.exists()
