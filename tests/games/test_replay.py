"""`trikon replay`. None of these tests has a database."""

import json
from contextlib import suppress

import pytest
from django.core.management import CommandError, call_command

from games.cards import FULL_DECK
from tests.games.hands import CASES, CASES_FILE

HAND = {"game": "bank", "stacks": [500, 500], "dealer": 0, "decks": ["Kh 7d 5s Td"], "moves": ["1 pass"]}
SEKA = {"game": "seka", "stacks": [500, 500], "dealer": 0, "decks": ["Ah Kc Kh Kd Qh Ks"], "moves": []}
FINISHED = {"status": "finished", "stacks": [500, 500], "next_dealer": 1}


@pytest.fixture
def answers(tmp_path, capsys):
    def run(content, encoding="utf-8"):
        path = tmp_path / "hands.json"
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode(encoding))
        with suppress(CommandError):
            call_command("replay", str(path), "--json")
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_each_case_ends_as_the_rule_books_say(case, answers):
    (answer,) = answers(case)
    assert {key: answer[key] for key in case["expect"]} == case["expect"]


def test_every_hand_is_told_in_words_and_errors_fail_the_command(capsys):
    with pytest.raises(CommandError, match="10 of 60") as failure:
        call_command("replay", str(CASES_FILE))
    told = capsys.readouterr().out
    assert failure.value.returncode == 1
    assert f"Hand 60: {CASES[-1]['name']}" in told
    assert "Error in move 1: It is seat 1's turn, not seat 2's." in told


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_are_read_however_they_were_saved(answers, encoding, newline):
    hand = HAND | {"name": "Раздача"}
    line, pretty = json.dumps(hand, ensure_ascii=False), json.dumps(hand, ensure_ascii=False, indent=2)
    assert answers(f"\n{line}\n \n{line}".replace("\n", newline), encoding) == [FINISHED] * 2
    assert answers(pretty.replace("\n", newline), encoding) == [FINISHED]


@pytest.mark.parametrize(
    "line",
    ["{", "hello", "[]", "null", "[" * 200_000, "9" * 5000, json.dumps(HAND | {"name": "x" * 2_500_000})],
    ids=["unclosed", "prose", "list", "null", "deep", "long number", "long line"],
)
def test_an_unreadable_line_is_one_error_and_the_rest_is_replayed(answers, line):
    statuses = [answer["status"] for answer in answers("\n".join([line, json.dumps(HAND)] * 2))]
    assert statuses == ["error", "finished"] * 2


def test_a_broken_pretty_printed_record_is_one_error(answers):
    assert [answer["status"] for answer in answers(json.dumps(HAND, indent=2)[:-1])] == ["error"]


@pytest.mark.parametrize(
    "record",
    [
        *({key: value for key, value in HAND.items() if key != missing} for missing in HAND),
        *(HAND | {key: wrong} for key in (*HAND, "rules", "version", "bank_run") for wrong in (None, True)),
        *(HAND | {"stacks": stacks} for stacks in ([5], [5] * 5, [5, 0], [5, -1], [5, 1.0], [5, [1]])),
        *(HAND | {"decks": decks} for decks in ([], ["Kh 7d 5s"], [["Kh"]], ["Kh 7d 5s Td", "Jk"])),
        *(HAND | {"rules": {name: value}} for name, value in [("ante", 1), ("win_pays", True)]),
        *(HAND | {"rules": {"min_stake": value}} for value in (0, 101, "10", 10.0)),
        *(SEKA | {"rules": {"deck": value}} for value in ("20", 20.0, 24, [20])),
        HAND | {"version": 2},
        HAND | {"dealer": -1},
        HAND | {"stacks": [1, 5, 5]},
        HAND | {"stacks": [10**200, 5]},
        HAND | {"moves": ["1 hit", "nonsense"]},
        HAND | {"moves": ["1 pass"] * 20_001},
        SEKA | {"rules": {"joker_replaces": "Jk"}},
        SEKA | {"rules": {"deck": 20}, "stacks": [5] * 7, "decks": [" ".join([*FULL_DECK[-20:], "Jk"])]},
    ],
)
def test_a_fault_outside_the_moves_has_no_move_number(answers, record):
    (answer,) = answers(record)
    assert (answer["status"], answer["move"]) == ("error", None)


@pytest.mark.parametrize(
    "move", ["", "pass", "1 pass 5", "1 bet", "1 bet +20", "1 bet 2_0", "1 bet ٢٠", "1 bet 20.0", 7, None]
)
def test_the_first_bad_move_is_the_one_named(answers, move):
    assert answers(HAND | {"moves": [move, "nonsense"]})[0]["move"] == 1


def test_seka_ignores_bank_run(answers):
    assert answers(SEKA | {"bank_run": "many"})[0]["status"] == "waiting"


def test_thousands_of_svaras_between_all_in_seats_are_replayed(answers):
    rules = {"tie": "svara", "max_svaras": 2999}
    record = SEKA | {"stacks": [5, 5], "rules": rules, "decks": ["Ah As Kh Ks Qh Qs"] * 3000}
    assert answers(record)[0]["stacks"] == [5, 5]


@pytest.mark.parametrize(("name", "advice"), [("missing", "Check the name"), ("empty", "is empty")])
def test_a_file_with_nothing_to_read_gets_a_sentence(tmp_path, name, advice):
    (tmp_path / "empty").touch()
    with pytest.raises(CommandError, match=advice):
        call_command("replay", str(tmp_path / name))
