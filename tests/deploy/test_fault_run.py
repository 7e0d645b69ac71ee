"""The fault run's plan, and that each of its judges can fail."""

from collections import Counter
from hashlib import sha256

import pytest

from bench.faults import club as sample
from bench.faults.desk import Books
from bench.faults.judging import Received, broken_books, broken_deliveries, broken_promises
from bench.faults.plan import KINDS, plan_faults
from bench.phone import Tally, Tap
from league.ledger.models import Account
from tests.nights import play_until, run_for, start_night
from tournaments.tables.models import Move


@pytest.mark.parametrize("mode", KINDS)
def test_a_seed_repeats_its_faults_and_deals_every_kind_first(mode):
    plan = plan_faults(mode, 100, 1, 6)
    assert plan[:40] == plan_faults(mode, 40, 1, 6) != plan_faults(mode, 40, 2, 6)
    assert Counter(fault.kind for fault in plan[: len(KINDS[mode])]) == Counter(KINDS[mode])
    assert max(fault.seconds for fault in plan) > 6


def test_a_move_that_is_lost_doubled_or_timed_out_is_found_and_so_is_a_lost_chip(club):
    play_until(start_night(2, round_count=1, hands_per_round=2))
    found = sample.findings()
    taps = [Tap(key, name, amount, version, "", 0, 1) for key, name, amount, version in found["moves"]]

    def verdict(taps=taps, **changed):
        return " ".join(broken_promises(Tally(taps), found | changed))

    assert verdict() == ""
    assert "is missing" in verdict(moves=found["moves"][1:])
    assert "stored twice" in verdict(moves=found["moves"] + found["moves"][:1])
    assert "never answered" in verdict(taps[1:])
    assert "is running" in verdict(statuses=["running"])
    assert "status 500" in broken_promises(Tally(taps, failures=Counter(["500"])), found)[0]
    Account.objects.filter(kind="stack").update(balance=1)
    assert "verify:" in verdict(problems=sample.findings()["problems"])


def test_a_timeout_is_found(clock):
    start_night(2, turn_seconds=6, reserve_seconds=0)
    run_for(clock, 7)
    assert Move.objects.exists()
    assert "The clock moved for a player" in broken_promises(Tally(), sample.findings())[0]


def test_the_desks_own_books_find_a_chip_a_night_or_a_sum_that_differs():
    books, found = Books(Counter({1: 900}), ["Night"]), {"balances": [[1, 900]], "nights": ["Night"]}
    assert broken_books(books, found) == []
    for changed in ({"balances": [[1, 899]]}, {"balances": []}, {"nights": []}, {"nights": ["Night"] * 2}):
        assert len(broken_books(books, found | changed)) == 1
    books.expect("The prizes", 499, 500)
    assert broken_books(books, found) == ["The prizes: expected 500, and found 499."]


def test_a_message_or_a_page_that_is_missing_stale_or_repeated_too_often_is_found():
    books = Books(nights=["Night"], winners=[(1, "Night")])
    received = Received({1: ["Night: your prize"]}, ["🏆 Night"], {"index.html": b"Night"})
    found = {"sent": 2, "published": {"index.html": sha256(b"Night").hexdigest()}}

    def verdict(**changed):
        return " ".join(broken_deliveries(books, received._replace(**changed), found, repeats=1))

    assert verdict() == verdict(group=["🏆 Night"] * 2) == ""
    assert "4 messages arrived" in verdict(group=["🏆 Night"] * 3)
    assert "not told the results" in verdict(group=["🃏 Night"])
    assert "not told of their prize" in verdict(private={2: ["Night: your prize"]})
    assert "out of date" in verdict(files={"index.html": b"Night, as it was"})
    assert "not published" in verdict(files={})
