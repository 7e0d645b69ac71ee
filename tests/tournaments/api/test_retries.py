"""A request that is sent again moves nothing again."""

from datetime import timedelta

import pytest
from django.db import DatabaseError

from league.ledger.accounts import club_balance
from league.players.models import Player, Receipt
from tests.conftest import make_staff
from tests.harness.racing import race
from tests.nights import make_night, make_players, start_night, table_of, to_act
from tests.tournaments.api.callers import Caller
from tournaments.tables.models import Move

POSTINGS = "ledger/postings/"


@pytest.fixture
def issue(club):
    return {"kind": "issue", "players": [make_players(1)[0].pk], "amount": 100, "reason": "Sample"}


def balance(issue):
    return club_balance(issue["players"][0])


def test_a_retry_gets_the_first_answer_and_another_body_is_refused(treasurer, issue):
    caller = Caller(treasurer)
    first = caller.send("post", POSTINGS, issue, key="k")
    again = caller.send("post", POSTINGS, dict(reversed(issue.items())), key="k")
    assert (again.status_code, again.content) == (201, first.content)
    assert (first.get("Idempotency-Replayed"), again["Idempotency-Replayed"]) == (None, "true")
    reused = (422, "idempotency_key_reused")
    assert caller.refusal("post", POSTINGS, issue | {"amount": 5}, key="k") == reused
    assert (
        caller.refusal("post", f"{POSTINGS}{first.json()['id']}/reverse/", {"reason": "x"}, key="k") == reused
    )
    assert balance(issue) == 100


def test_chips_do_not_move_without_a_usable_key(treasurer, issue):
    for key in ("", "a b", "k" * 65):
        assert Caller(treasurer).refusal("post", POSTINGS, issue, key=key) == (400, "bad_idempotency_key")
    assert balance(issue) == 0


def test_each_login_has_keys_of_its_own(treasurer, issue):
    for user in (treasurer, make_staff("second", "treasurer")):
        Caller(user).post(POSTINGS, issue, key="k")
    assert balance(issue) == 200


def test_a_refusal_leaves_the_key_free(treasurer, issue):
    caller, entry = Caller(Player.objects.get()), {"tournament": make_night(0, buy_in=60).pk}
    assert caller.refusal("post", "entries/", entry, key="k") == (409, "not_enough_chips")
    Caller(treasurer).post(POSTINGS, issue)
    assert caller.post("entries/", entry, key="k")["status"] == "entered"
    assert balance(issue) == 40


def test_chips_move_only_together_with_the_stored_answer(treasurer, issue, monkeypatch):
    save = Receipt.save

    def fail_at_the_answer(receipt, **options):
        if receipt.answer:
            raise DatabaseError
        save(receipt, **options)

    monkeypatch.setattr(Receipt, "save", fail_at_the_answer)
    with pytest.raises(DatabaseError):
        Caller(treasurer).post(POSTINGS, issue)
    assert (balance(issue), Receipt.objects.count()) == (0, 0)


def test_a_key_is_kept_for_two_days(clock, treasurer, issue):
    caller = Caller(treasurer)
    for hours, chips in ((0, 100), (47, 100), (2, 200)):
        clock.shift(timedelta(hours=hours))
        caller.post(POSTINGS, issue, key="k")
        assert balance(issue) == chips


def test_twins_sent_at_one_instant_post_once(transactional_db, treasurer, issue):
    callers = [Caller(treasurer) for _ in range(6)]
    answers = race(*(lambda caller=caller: caller.post(POSTINGS, issue, key="k") for caller in callers))
    assert (balance(issue), [answers[0]] * 6) == (100, answers)

    def send(amount):
        return lambda: callers[amount].send("post", POSTINGS, issue | {"amount": amount}, key="other")

    sent = race(send(1), send(2), send(3))
    (won,) = (response.json() for response in sent if response.status_code != 422)
    assert balance(issue) == 100 + won["transfers"][0]["amount"]


def test_a_move_sent_twice_at_one_instant_is_made_once(transactional_db, club):
    table = table_of(start_night(2))
    callers = [Caller(Player.objects.get(pk=to_act(table))) for _ in range(3)]
    move, path = {"move": "bet", "amount": 20, "version": table.version}, f"tables/{table.pk}/moves/"
    answers = race(*(lambda caller=caller: caller.post(path, move, key="k") for caller in callers))
    assert answers == [{"move": "bet", "amount": 20, "version": table.version + 1}] * 3
    assert callers[0].refusal("post", path, move) == (409, "stale")
    assert Move.objects.count() == 1
