import io
import json

import openpyxl
import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from league.audit.models import AuditEntry
from league.ledger.accounts import club_balance, issuer, member_account
from league.ledger.models import Reason, Transfer
from league.ledger.posting import Leg, post
from league.membership.roster_import import import_roster, plan_roster
from league.players.import_plan import Decisions
from league.players.members import add_player, add_practice_player
from league.players.models import Player
from league.refusals import Forbidden, Refused
from league.sheets.reading import read_roster
from tests.league.players.samples import ROSTERS, THIRTEEN, sample

pytestmark = pytest.mark.usefixtures("club")


def load(text):
    return import_roster(text.encode(), by=None)


def everything():
    return list(Player.objects.values_list()), Transfer.objects.count(), AuditEntry.objects.count()


def test_russian_excel_gives_thirteen_players_and_their_chips(organiser):
    players = import_roster(sample("russian-excel.csv"), by=organiser)
    assert [(p.name, p.nickname, p.email, p.phone, club_balance(p.pk)) for p in players] == THIRTEEN
    assert issuer().balance == -28_200
    assert [p.label for p in players[4:6]] == ["Иванов Сергей (Серый)", "Иванов Сергей (Профессор)"]


@pytest.mark.parametrize("again", ["clean.csv", "russian-excel.csv", "split-names.tsv", "clean.xls"])
def test_importing_again_changes_nothing(again):
    first = import_roster(sample("clean.csv"), by=None)
    before = everything()
    assert import_roster(sample(again), by=None) == first
    assert everything() == before


def test_nothing_is_saved_until_problems_are_mended_or_skipped():
    with pytest.raises(Refused, match="Row 7: There is no name"):
        import_roster(sample("with-problems.csv"), by=None)
    assert not Player.objects.exists()
    assert len(import_roster(sample("with-problems.csv"), Decisions(skip_problems=True), by=None)) == 3


def test_namesakes_are_never_merged():
    add_practice_player("Ann")
    text = "Name;Nick;Email\nAnn;;a@example.org\nAnn;;b@example.org\nAnn;;\nAnn;Owl;"
    players = load(text)
    assert [player.label for player in players] == ["Ann #1", "Ann #2", "Ann #3", "Ann (Owl)"]
    assert load(text) == players


def test_opening_chips_are_given_once_and_a_negative_one_is_a_debt():
    load("Name;Chips\nAnn;500\nBob;-300\nCy;")
    players = load("Name;Chips\nAnn;900\nBob;0\nCy;40")
    assert [club_balance(player.pk) for player in players] == [500, -300, 40]
    assert issuer().balance == -240


def test_only_an_organiser_imports(treasurer):
    with pytest.raises(Forbidden):
        import_roster(b"Ann", by=treasurer)


def test_queries_do_not_grow_with_rows():
    def queries(prefix, count):
        with CaptureQueriesContext(connection) as made:
            load("Name;Chips\n" + "".join(f"{prefix} {n};5\n" for n in range(count)))
        return len(made)

    issuer()
    assert queries("Ann", 2) == queries("Bob", 40)


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_an_export_imports_again_with_no_change(client, organiser, extension, language):
    import_roster(sample("clean.csv"), by=None)
    for name in [
        "=1+1",
        "'=2",
        "@Ace",
        "<b>Ace</b>",
        'A;"B"',
        "Twin",
        "Twin",
        "Итого",
        "Name",
        "007",
        "-",
        "???",
    ]:
        winner = add_player(name, nickname="-", phone="ask Ann" * (name == "Twin"), by=None)
    post("prize", "Prize", [Leg(issuer().pk, member_account(winner.pk).pk, 70, Reason.PRIZE)])
    client.force_login(organiser)
    client.cookies["django_language"] = language
    plan = plan_roster(read_roster(client.get(reverse("roster:export", args=[extension])).content), {})
    assert (plan.unsettled, [step.outcome for step in plan.steps]) == ([], ["unchanged"] * 25)


def test_a_formula_stays_text_in_both_exports(client, organiser):
    [player] = load("Name;Chips\n=1+1;-5")
    client.force_login(organiser)
    text = client.get(reverse("roster:export", args=["csv"])).content.decode()
    assert text == f"\ufeffName;Nickname;E-mail;Phone;Chips;Trikon ID\r\n'=1+1;;;;-5;{player.pk}\r\n"
    sheet = openpyxl.load_workbook(
        io.BytesIO(client.get(reverse("roster:export", args=["xlsx"])).content)
    ).active
    assert (sheet["A2"].value, sheet["A2"].data_type, sheet["E2"].value) == ("=1+1", "s", -5)


def test_the_command_answers_in_json_and_a_dry_run_saves_nothing(capsys):
    call_command("import_players", ROSTERS / "clean.csv", "--json", "--dry-run")
    answer = json.loads(capsys.readouterr().out)
    assert answer.pop("added")[1] == {
        "name": "Ким Виктор", "nickname": "", "email": "v.kim@example.org", "phone": "", "chips": 1000,
    }  # fmt: skip
    assert answer == {"updated": [], "unchanged": [], "differences": [], "problems": [], "missing": []}
    assert not Player.objects.exists()


def test_the_command_fails_on_problems_unless_told_to_skip_them(capsys):
    with pytest.raises(CommandError, match="--skip-problems"):
        call_command("import_players", ROSTERS / "with-problems.csv", "--json")
    assert [problem["row"] for problem in json.loads(capsys.readouterr().out)["problems"]] == [7, 8]
    assert not Player.objects.exists()
    call_command("import_players", ROSTERS / "with-problems.csv", "--skip-problems")
    assert Player.objects.count() == 3


@pytest.mark.parametrize("flags", [[], ["--json"], ["--dry-run"]])
def test_the_command_names_the_encoding_when_it_stops_on_problems(tmp_path, capsys, flags):
    file = tmp_path / "players.csv"
    file.write_bytes("Имя;Фишки\nАнна Пикова;100\nБорис Бубнов;много\n".encode("cp1251"))
    with pytest.raises(CommandError, match="Nothing was saved"):
        call_command("import_players", file, *flags)
    assert "Encoding: Windows-1251." in capsys.readouterr().err
