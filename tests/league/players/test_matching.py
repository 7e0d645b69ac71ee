"""Who a row of a sheet is."""

import json
from collections import Counter
from dataclasses import dataclass
from random import Random

import pytest
from django.core.management import CommandError, call_command

from league.ledger.accounts import club_balance
from league.membership.anonymising import anonymise
from league.membership.merging import merge
from league.membership.roster_import import import_roster, missing_members, plan_roster, save_roster
from league.players.import_plan import NEW, SKIP, Decisions
from league.players.members import add_player, change_player
from league.players.models import Player
from league.refusals import Refused
from league.seasons.importing import import_nights, import_points, plan_nights, plan_points
from league.seasons.lifecycle import current_season
from league.seasons.models import Result
from league.seasons.opening_points import opening_points_of
from league.sheets.nights import read_nights
from league.sheets.reading import read_points, read_roster
from tests.harness.selection import short_or_long
from tests.league.players.samples import ROSTERS

COUNT_BOTH = {"counted-twice": "both"}

pytestmark = pytest.mark.usefixtures("club")
HEADINGS = "Name;Nickname;E-mail;Phone;Chips\n"


def roster(rows):
    return read_roster((HEADINGS + rows).encode())


def load(rows, *answers):
    asked = plan_roster(roster(rows), {}).questions
    decisions = Decisions(dict(zip(asked, map(str, answers), strict=True)))
    return import_roster((HEADINGS + rows).encode(), decisions, by=None)


def verdicts(rows):
    """For each row: the member's label, "new", or "?" and the labels that are offered."""
    plan = plan_roster(roster(rows), {})
    said = {step.line.row: step.player.full_label or "new" for step in plan.steps}
    for asked in plan.unanswered:
        offered = Player.objects.filter(pk__in=[option.value for option in asked.options[:-2]]).order_by("pk")
        said[asked.row] = "? " + ", ".join(player.full_label for player in offered)
    return [said for _row, said in sorted((said | dict(plan.problems)).items())]


def stored():
    players = Player.objects.order_by("pk")
    return [(one.name, one.phone or one.email, club_balance(one.pk)) for one in players]


MEMBERS = """Ёлкин Пётр;Ёж;petr@example.org;+79000000103
Ivan Roe;;roes@example.org;
Maria Dunn;;;5550101
Ann Lee;;a@example.org;
Ann Lee;;;5550102"""


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("ЕЛКИН  петр;еж;;", ["Ёлкин Пётр"]),
        ("Пётр Ёлкин;;;8 (900) 000-01-03", ["Ёлкин Пётр"]),
        ("Ёлкин Пётр;;PETR@example.org;5550199", ["Ёлкин Пётр"]),
        ("Ivan Roe;Hawk;;5550199", ["Ivan Roe"]),
        ("Ann Lee;;;555-0102", ["Ann Lee #2"]),
        ("Ann Lee #1;;;", ["Ann Lee #1"]),
        ("Ann Lee;;;\nAnn Lee;;a@example.org;", ["Ann Lee #2", "Ann Lee #1"]),
        ("Olga Kim;;roes@example.org;", ["new"]),
        ("Ivan Roe;;roes@example.org;\nOlga Roe;;roes@example.org;", ["Ivan Roe", "new"]),
        ("Ivan Roe;;roes@example.org;\nIvan Roe;Junior;roes@example.org;5550199", ["Ivan Roe", "twice"]),
        ("Ivan Roe;;roes@example.org;\nIvan Roe;;ivan@example.org;", ["Ivan Roe", "new"]),
        ("Ivan Roe;;;\nIvan Rae;;;", ["Ivan Roe", "new"]),
        ("Ivan Rae;;;", ["? Ivan Roe"]),
        ("Иван Рое;;;", ["? Ivan Roe"]),
        ("Ёлкин Пётр Ильич;;;\nM. Dunn;;;", ["? Ёлкин Пётр", "? Maria Dunn"]),
        ("Ёж;;;", ["? Ёлкин Пётр"]),
        ("Maria Stone;;;5550101", ["? Maria Dunn"]),
        ("Masha;;;5550101", ["? Maria Dunn"]),
        ("Ivan Roe;;ivan@example.org;", ["? Ivan Roe"]),
        ("Ёлкин Пётр;Младший;petr@example.org;", ["? Ёлкин Пётр"]),
        ("Ivan Roe;;;5550101", ["? Ivan Roe, Maria Dunn"]),
        ("Ann Lee;;;", ["? Ann Lee #1, Ann Lee #2"]),
        ("Ann Lee;;a@example.org;5550102", ["? Ann Lee #1, Ann Lee #2"]),
        ("Bob Ray;;;\nBOB RAY;;;", ["new", "twice"]),
    ],
)
def test_a_row_is_a_member_only_when_nothing_speaks_against_it(rows, expected):
    load(MEMBERS)
    twice = "row 2 looks like the same person. Delete one row, or give one of them a nickname."
    assert ["twice" if one.endswith(twice) else one for one in verdicts(rows)] == expected


def test_swapped_phones_change_two_phones():
    first = load("Ivan Roe;;;5550101;500\nMaria Dunn;;;5550102;70")
    again = load("Ivan Roe;;;5550102;500\nMaria Dunn;;;5550101;70")
    assert stored() == [("Ivan Roe", "5550102", 500), ("Maria Dunn", "5550101", 70)]
    assert [(one.pk, one.link_token) for one in again] == [(one.pk, one.link_token) for one in first]


def test_a_family_may_share_an_address():
    for number in (1, 2, 1, 2):
        call_command("import_players", ROSTERS / f"shared-email-renames-{number}.csv")
    assert stored() == [("Ivan Roe", "roes@example.com", 5000), ("Maria Dunn", "roes@example.com", 0)]


def test_a_new_nickname_is_an_update():
    assert load("Ivan Roe;;;;500") == load("Ivan Roe;Hawk;;;500")
    assert (stored(), Player.objects.get().nickname) == ([("Ivan Roe", "", 500)], "Hawk")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("same", [("Ivan Roe", "", 500)]),
        (NEW, [("Ivan Reo", "", 500), ("Ivan Roe", "", 500)]),
        (SKIP, [("Ivan Reo", "", 500)]),
    ],
)
def test_a_mended_name_is_whom_the_organiser_says(answer, expected):
    [ivan] = load("Ivan Reo;;;;500")
    load("Ivan Roe;;;;500", ivan.pk if answer == "same" else answer)
    assert stored() == expected


def test_an_answer_names_only_an_offered_member_and_only_for_one_row():
    ivan, maria = load("Ivan Roe;;;\nMaria Dunn;;;")
    with pytest.raises(Refused, match="may be Ivan Roe"):
        load("Ivan Rae;;;", maria.pk)
    with pytest.raises(Refused, match="Row 3: Ivan Rue: row 2 looks like the same person"):
        load("Ivan Rae;;;\nIvan Rue;;;", ivan.pk, ivan.pk)


def test_the_command_reports_a_question_as_a_problem_and_names_the_missing(tmp_path, capsys):
    load("Ivan Reo;;;;500\nMaria Dunn;;;;150\nOlga Kim;;;")
    (file := tmp_path / "list.csv").write_text(HEADINGS + "Ivan Roe;;;;500\nMaria Dunn;;;;1500")
    with pytest.raises(CommandError, match="Nothing was saved"):
        call_command("import_players", file, "--json")
    answer = json.loads(capsys.readouterr().out)
    assert "“Ivan Roe” may be Ivan Reo" in answer["problems"][0]["message"]
    assert [(one["booked"], one["chips"]) for one in answer["differences"]] == [(150, 1500)]
    assert (answer["unchanged"], answer["missing"]) == ([], ["Olga Kim"])
    call_command("import_players", file, "--skip-problems")
    assert "! Maria Dunn · In the books: 150. In the list: 1,500." in capsys.readouterr().out
    assert stored() == [("Ivan Reo", "", 500), ("Maria Dunn", "", 150), ("Olga Kim", "", 0)]


def test_a_short_list_names_nobody_as_missing():
    load(MEMBERS)
    assert missing_members(plan_roster(roster("Olga Kim;;;"), {})) == []


def test_a_merged_name_leads_to_the_kept_record_in_every_sheet():
    rows = "Ivan Roe;;;5550101;500\nVanya R;;;5550102;70\nMaria Dunn;;;;0"
    ivan, vanya, maria = load(rows)
    merge(ivan, vanya, by=None)
    assert [step.outcome for step in plan_roster(roster(rows), {}).steps] == ["unchanged"] * 3
    season = current_season()
    import_points(read_points(b"Name,Points\nIvan Roe,3\nVanya R,4"), season, by=None)
    nights = read_nights(b"1.3.2025\n1. Vanya R\n2. Maria Dunn", "bank")
    import_nights(nights, season, Decisions(COUNT_BOTH), by=None)
    assert {pk: opening.points for pk, opening in opening_points_of(season).items()} == {ivan.pk: 7}
    assert sorted(Result.objects.values_list("player", "place")) == [(ivan.pk, 1), (maria.pk, 2)]


def test_a_former_name_and_an_anonymised_namesakes_are_questions():
    maria, first, _second = load("Maria Dunn;;;\nAnn Lee;;a@example.org;\nAnn Lee;;b@example.org;")
    change_player(maria, name="Masha Stone", by=None)
    anonymise(first, by=None)
    assert verdicts("Maria Dunn;;;\nAnn Lee;;;") == ["? Masha Stone", "? Ann Lee #2"]
    assert (verdicts("Ann Lee #1;;;"), verdicts("Ann Lee #2;;;")) == (["? Ann Lee #2"], ["Ann Lee #2"])


def test_an_exported_id_with_another_name_is_a_question():
    maria = add_player("Maria Dunn", by=None)
    plan = plan_roster(read_roster(f"Name;Trikon ID\nOlga Kim;{maria.pk}".encode()), {})
    assert [asked.options[0].detail for asked in plan.unanswered] == ["Maria Dunn"]


def test_hundreds_of_rows_with_one_name_are_refused():
    with pytest.raises(Refused, match="More than 200 rows"):
        load("\n".join(f"Ann Lee;;a{number}@example.org;" for number in range(201)))


@dataclass(eq=False)
class Human:
    name: str
    nickname: str
    email: str
    phone: str
    chips: int
    is_namesake: bool = False


class Club:
    """People as they really are, lists of them with the usual slips, and an organiser who knows them all."""

    def __init__(self, seed):
        self.luck, self.owner, self.asked = Random(seed), {}, 0
        given = ["Ivan", "Ivana", "Maria", "Alexandr", "Alexandra", "Olga"]
        names = self.luck.sample([f"{a} {b}" for a in given for b in ("Roe", "Pavlov", "Pavlova")], 7)
        self.people = [
            Human(name, f"Nick{n}", f"p{n}@example.org", f"555010{n}", 100 * n + 1)
            for n, name in enumerate(names)
        ]
        # Two couples share a contact. Namesakes always give their own address, or nothing tells them apart.
        self.people[1].email, self.people[3].phone = self.people[0].email, self.people[2].phone
        self.people[6].name = self.people[5].name
        self.people[5].is_namesake = self.people[6].is_namesake = True

    def cells(self, people):
        luck, rows = self.luck, []
        for one in people:
            name = luck.choice([one.name] * 4 + [" ".join(one.name.split()[::-1]), one.name + "s"])
            details = [luck.choice([value, ""]) for value in (one.nickname, one.email, one.phone)]
            rows.append([one.name, "", one.email, ""] if one.is_namesake else [name, *details])
        plain = [row for row, one in zip(rows, people, strict=True) if not one.is_namesake]
        if len(plain) > 1 and luck.random() < 0.5:
            (first, second), column = luck.sample(plain, 2), luck.choice([2, 3])
            first[column], second[column] = second[column], first[column]
        return [";".join(row) for row in rows]

    def decide(self, plan, people):
        answers = dict(COUNT_BOTH)
        while questions := plan(answers).unanswered:
            for question in questions:
                self.asked += 1
                one, offered = people[question.row - 2], [option.value for option in question.options]
                own = [str(pk) for pk, owner in self.owner.items() if owner is one and str(pk) in offered]
                answers[question.key] = NEW if "2025" in question.subject or not own else own[0]
        return Decisions(answers, add_new=True)

    def note(self, players, people):
        for player, one in zip(players, people, strict=True):
            assert self.owner.setdefault(player.pk, one) is one

    def import_one(self, day, results):
        people = self.luck.sample(self.people, self.luck.randint(2, 7))
        rows, season = self.cells(people), current_season()
        if self.luck.random() < 0.6:
            sheet = roster("\n".join(f"{row};{one.chips}" for row, one in zip(rows, people, strict=True)))
            saved = save_roster(sheet, self.decide(lambda said: plan_roster(sheet, said), people), by=None)
        elif self.luck.random() < 0.6:
            text = "".join(f"\n{row};{day}.3.2025;{place}" for place, row in enumerate(rows, 1))
            sheet = read_nights(f"Name;Nickname;E-mail;Phone;Date;Place{text}".encode(), "bank")
            decisions = self.decide(lambda said: plan_nights(sheet, said, season), people)
            saved = import_nights(sheet, season, decisions, by=None)
            results.update((one, place) for place, one in enumerate(people, 1))
        else:
            text = "".join(f"\n{row};{one.chips}" for row, one in zip(rows, people, strict=True))
            sheet = read_points(f"Name;Nickname;E-mail;Phone;Points{text}".encode())
            decisions = self.decide(lambda said: plan_points(sheet, said, season), people)
            saved = import_points(sheet, season, decisions, by=None)
        self.note([player for step in saved.steps for player in step.players], people)


@pytest.mark.parametrize("seed", range(short_or_long(5, 20)))
def test_no_sequence_of_imports_moves_anything_between_people_without_a_question(seed):
    club, results, cards = Club(seed), Counter(), {}
    for day in range(1, 9):
        club.import_one(day, results)
        for player in Player.objects.all():
            one = club.owner[player.pk]
            assert cards.setdefault(player.link_token, one) is one
            assert set(player.name.removesuffix("s").split()) == set(one.name.split())
            assert club_balance(player.pk) in (0, one.chips)
        assert (
            Counter((club.owner[pk], at) for pk, at in Result.objects.values_list("player", "place"))
            == results
        )
        assert all(
            got.points == club.owner[pk].chips for pk, got in opening_points_of(current_season()).items()
        )
        assert len(set(club.owner.values())) == len(club.owner), "someone has a second record"
    assert club.asked
