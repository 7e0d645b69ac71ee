"""The seeded machine of a night, with swaps, late seatings and strike-outs, and their undoing, mixed in."""

from contextlib import suppress

import pytest

from league.ledger.accounts import club_balance
from league.refusals import Refused
from tests.harness.selection import short_or_long
from tests.nights import run_for, tick, unclosed_tables
from tests.tournaments.events.test_any_night import Night
from tests.tournaments.events.test_chairs import books_are_right
from tournaments.events.chair_swaps import swap_chairs
from tournaments.events.latecomers import seat_latecomer
from tournaments.events.standings import standings
from tournaments.undo.striking_out import strike_out
from tournaments.undo.undoing import acts_of, undo


def change_chairs(night):
    entries = list(night.tournament.entries.order_by("pk"))
    first, second = night.rng.sample(entries, 2)
    act = acts_of(night.tournament).standing().filter(kind__in=["swap", "late_seating", "strike_out"]).first()
    steps = [
        lambda: swap_chairs(first, second, by=None),
        lambda: seat_latecomer(max(entries, key=lambda entry: entry.entered_at), by=None),
        lambda: act and undo(act, by=None),
        lambda: strike_out(first, by=None),
    ]
    with suppress(Refused):
        night.rng.choices(steps, [3, 3, 4, 1])[0]()


@pytest.mark.parametrize("seed", range(short_or_long(1, 18)))
def test_the_night_ends_the_books_are_right_and_the_struck_out_have_paid_nothing(clock, monkeypatch, seed):
    night = Night(clock, seed)
    tournament = night.tournament
    monkeypatch.setattr("tournaments.tables.commitments.SystemRandom", lambda: night.rng)
    tick()
    for _step in range(40):
        tournament.refresh_from_db()
        night.step()
        change_chairs(night)
    with suppress(Refused):
        night.resume()
    for _step in range(200):
        for table in unclosed_tables(tournament):
            night.play(table)
        run_for(clock, 10)
        tournament.refresh_from_db()
        if tournament.is_over:
            break
    assert tournament.is_finished
    assert books_are_right()
    placed = {row.entry for row in standings(tournament) if row.place}
    for entry in tournament.entries.filter(status="cancelled"):
        assert (club_balance(entry.player_id), entry in placed) == (250, False)
