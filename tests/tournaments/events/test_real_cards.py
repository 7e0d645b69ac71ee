from random import Random

import pytest
from django.db import transaction

from league.audit.models import AuditEntry
from league.ledger.models import Transfer
from league.ledger.verify import verify
from league.players.sign_in import login_for
from league.refusals import Forbidden, Refused
from tests.harness.racing import race
from tests.harness.selection import short_or_long
from tests.nights import deal_next, make_players, scores, start_night, table_of, unclosed_tables
from tests.tournaments.api.callers import Caller
from tests.tournaments.desk.addresses import url
from tournaments.events.entries import enter, withdraw
from tournaments.events.models import TableResult
from tournaments.events.organiser_actions import move_player, start_now
from tournaments.events.real_cards import (
    ConflictingResult,
    confirm_result,
    confirm_round,
    drop_scorer,
    latest_result_id,
    name_scorer,
    round_entries_at,
    submit_result,
    why_not_confirm,
)
from tournaments.events.standings import standings


def night_of(players=3, **settings):
    return start_night(players, **{"real_cards": True, "starting_chips": 100, "round_count": 1} | settings)


def send(table, *stacks, by=None, **more):
    chips = {
        round_entry.entry_id: stack
        for round_entry, stack in zip(round_entries_at(table), stacks, strict=True)
    }
    return submit_result(table, chips, by=by, **more)


def stacks(table):
    return [round_entry.account.balance for round_entry in round_entries_at(table)]


def logins(table):
    return [login_for(round_entry.entry.player) for round_entry in round_entries_at(table)]


def test_a_scorers_result_reaches_the_standings_and_the_organiser_closes_the_round(organiser, referee):
    night = night_of(5, round_count=2)
    first, second = unclosed_tables(night)
    send(first, 150, 90, 60, by=referee)
    assert sorted(scores(night).values()) == [-40, -10, 0, 0, 50]
    assert unclosed_tables(night) == [second]
    with pytest.raises(Refused, match="Tables: 2"):
        confirm_round(night, by=organiser)
    send(second, 200, 0)
    deal_next(night)
    assert night.rounds.get(number=1).is_open
    with pytest.raises(Forbidden):
        confirm_round(night, by=referee)
    confirm_round(night, by=organiser)
    with pytest.raises(Refused, match="round is closed"):
        send(second, 0, 200)
    start_now(night, by=organiser)
    night.refresh_from_db()
    assert night.round_number == 2
    assert verify().problems == []


def test_a_wrong_total_is_refused_with_the_difference_unless_staff_give_a_reason(referee):
    night = night_of()
    table, (member,) = table_of(night), make_players(1)
    name_scorer(night, member, by=None)
    with pytest.raises(Refused, match="5 chips are missing"):
        send(table, 150, 90, 55, by=referee, reason="  ")
    with pytest.raises(Refused, match="1 chip too many"):
        send(table, 150, 90, 61, by=login_for(member), reason="Found one")
    assert not TableResult.objects.exists()
    send(table, 150, 90, 55, by=referee, reason="Under the sofa")
    assert stacks(table) == [150, 90, 55]
    assert AuditEntry.objects.get(reason="Under the sofa").details["difference"] == -5
    assert verify().problems == []


@pytest.mark.parametrize("chips", [(301, 0, -1), (100.0, 100, 100), (True, 199, 100), (10**30, 0, 0)])
def test_chips_are_whole_and_not_negative(club, chips):
    with pytest.raises(Refused, match="whole numbers"):
        send(table_of(night_of()), *chips, reason="Any")


def test_a_correction_posts_only_the_differences(organiser):
    night = night_of()
    table = table_of(night)
    first = send(table, 150, 90, 60)
    seen = latest_result_id(first.round)
    second = send(table, 150, 80, 70, replaces=first.pk)
    assert list(second.posting.transfers.values_list("amount", flat=True)) == [10, 10]
    assert stacks(table) == [150, 80, 70]
    with pytest.raises(ConflictingResult):
        send(table, 100, 100, 100, replaces=first.pk)
    with pytest.raises(Refused, match="changed meanwhile"):
        confirm_round(night, by=organiser, seen=seen)


def test_a_players_chips_count_once_another_at_the_table_agrees(club):
    night = night_of()
    table, (outsider,) = table_of(night), make_players(1)
    sender, witness, third = logins(table)
    proposed = send(table, 150, 90, 60, by=sender)
    with pytest.raises(Refused, match="another player"):
        confirm_result(proposed, by=sender)
    with pytest.raises(Forbidden):
        confirm_result(proposed, by=login_for(outsider))
    assert stacks(table) == [100, 100, 100]
    other = send(table, 140, 100, 60, by=witness, replaces=proposed.pk)
    with pytest.raises(ConflictingResult):
        confirm_result(proposed, by=third)
    assert confirm_result(other, by=sender).confirmed_by == sender
    assert stacks(table) == [140, 100, 60]
    with pytest.raises(Forbidden, match="already counts"):
        send(table, 0, 0, 300, by=third, replaces=other.pk)


def test_a_member_scores_only_the_night_that_they_are_named_for(organiser):
    night, other, (member,) = night_of(2), night_of(2), make_players(1)
    with pytest.raises(Forbidden):
        name_scorer(night, member, by=login_for(member))
    name_scorer(night, member, by=organiser)
    result = send(table_of(night), 120, 80, by=login_for(member))
    assert result.counts
    with pytest.raises(Forbidden):
        send(table_of(other), 120, 80, by=login_for(member))
    drop_scorer(night, member, by=organiser)
    with pytest.raises(Forbidden):
        send(table_of(night), 80, 120, by=login_for(member), replaces=result.pk)


def test_those_who_left_or_came_late_have_their_chips_entered_too(club):
    night = night_of(late_entry="free_chair")
    table = table_of(night)
    leaver = round_entries_at(table)[0].entry
    proposed = send(table, 150, 90, 60, by=logins(table)[1])
    withdraw(leaver, by=None, left_early=True)
    enter(night, make_players(1)[0], by=None)
    deal_next(night)
    with pytest.raises(Refused, match="everyone who sat"):
        confirm_result(proposed, by=None)
    send(table, 150, 100, 90, 60, replaces=proposed.pk)
    assert scores(night)[leaver.player_id] == -40


def test_a_table_from_which_everyone_was_moved_does_not_hold_the_round_up(club):
    night = night_of(5)
    big, small = unclosed_tables(night)
    for round_entry in round_entries_at(big)[:2]:
        withdraw(round_entry.entry, by=None, left_early=True)
    deal_next(night)
    first, last = (round_entry.entry for round_entry in round_entries_at(small))
    move_player(first, big, by=None, chips=130)
    with pytest.raises(Refused, match="takes all of its chips: 70"):
        move_player(last, big, by=None, chips=60)
    move_player(last, big, by=None, chips=70)
    send(big, 100, 100, 100, 100, 100)
    assert why_not_confirm(night) == ""
    confirm_round(night, by=None)
    assert unclosed_tables(night) == []


def test_a_player_withdrawn_before_the_slip_is_typed_keeps_the_round_that_they_played(client, organiser):
    client.force_login(organiser)
    night = night_of(starting_chips=1000)
    table = table_of(night)
    winner = round_entries_at(table)[0].entry

    def withdraw_at_the_desk(**answer):
        client.post(url("withdraw", night, winner), {"confirmed": "yes", **answer})
        deal_next(night)

    def result():
        return next(row.rounds[0][:2] for row in standings(night) if row.entry == winner)

    assert client.get(url("withdraw", night, winner)).context["form"]["left_early"].value() == "no"
    withdraw_at_the_desk(left_early="no")
    send(table, 1600, 800, 600)
    assert result() == (600, "")
    assert "After this round" in client.get(url("night", night)).text
    withdraw_at_the_desk(left_early="yes")
    assert result() == (-400, "left")
    with pytest.raises(Forbidden):
        withdraw(winner, by=login_for(winner.player), left_early=False)
    withdraw_at_the_desk(left_early="stays")
    assert (night.entries.active().count(), result()) == (3, (600, ""))
    withdraw_at_the_desk(left_early="no")
    confirm_round(night, by=None)
    assert result() == (600, "")


def test_a_move_asks_for_the_players_chips_and_both_totals_follow(client, organiser):
    client.force_login(organiser)
    night = night_of(6, starting_chips=1000)
    first, second = unclosed_tables(night)
    mover = round_entries_at(first)[0].entry
    waiting = send(second, 1000, 1000, 1000, by=logins(second)[0])

    def move(chips):
        return client.post(
            url("move_player", night, mover), {"confirmed": "yes", "table": second.pk, "chips": chips}
        )

    def totals():
        return [client.get(f"/tables/{table.pk}/result/").context["total"] for table in (first, second)]

    with pytest.raises(Refused, match="Count the chips"):
        move_player(mover, second, by=None)
    assert "chips" in move("").context["form"].errors
    assert "from 0 to 3" in move("3001").text
    assert totals() == [3000, 3000]
    move("1 060")
    assert totals() == [1940, 4060]
    move("1600")
    assert totals() == [1400, 4600]
    assert f"{mover.player} went to another table with 1" in client.get(f"/tables/{first.pk}/result/").text
    waiting.refresh_from_db()
    assert waiting.status == "replaced"
    slips = client.get(f"/tournaments/{night.pk}/rounds/1/slips/")
    assert [total for _table, total in slips.context["tables"]] == [1400, 4600]
    results = [send(first, 900, 500), send(second, 1000, 1000, 900, 1700)]
    assert [result.difference for result in results] == [0, 0]
    assert not Transfer.objects.filter(reason="ruling").exists()
    assert scores(night)[mover.player_id] == 700
    assert verify().problems == []


def test_a_program_moves_and_withdraws_as_the_desk_does(organiser):
    night, api = night_of(6), Caller(organiser)
    first, second = unclosed_tables(night)
    mover, stayer, leaver = (round_entry.entry for round_entry in round_entries_at(first))
    assert api.refusal("post", f"entries/{mover.pk}/reseat/", {"table": second.pk})[1] == "chips_needed"
    api.post(f"entries/{mover.pk}/reseat/", {"table": second.pk, "chips": 40})
    api.post(f"entries/{stayer.pk}/withdraw/")
    api.post(f"entries/{leaver.pk}/withdraw/", {"left_early": True})
    send(first, 140, 120)
    send(second, 100, 100, 100, 40)
    assert [scores(night)[entry.player_id] for entry in (mover, stayer, leaver)] == [-60, 40, -60]


@pytest.mark.parametrize("seed", range(short_or_long(2, 6)))
def test_the_order_in_which_results_are_typed_and_players_withdrawn_changes_nothing(clock, seed):
    rng = Random(seed)
    night = night_of(
        rng.randint(5, 9),
        format=rng.choice(["rounds", "swiss"]),
        scoring=rng.choice(["chips", "place"]),
        table_size=rng.randint(2, 4),
        round_count=rng.randint(1, 2),
        round_minutes=rng.choice([None, 1]),
    )
    steps = [lambda: clock.shift(90), lambda: deal_next(night)]
    for table in unclosed_tables(night):
        total = 100 * len(round_entries_at(table))
        cuts = sorted(rng.randrange(0, total + 1, 50) for _ in round_entries_at(table)[1:])
        chips = [high - low for low, high in zip([0, *cuts], [*cuts, total], strict=True)]
        steps.append(lambda table=table, chips=chips: send(table, *chips))
    seated = night.entries.filter(round_entries__table__isnull=False).order_by("pk")
    for entry, early in zip(rng.sample(list(seated), 3), [None, True, rng.random() < 0.5], strict=True):
        steps.append(lambda entry=entry, early=early: withdraw(entry, by=None, left_early=early))

    def outcome(order):
        clock.move_to(night.started_at)
        with transaction.atomic():
            for step in order:
                step()
                if rng.random() < 0.7:
                    deal_next(night)
            confirm_round(night, by=None)
            rows = [(row.entry.pk, row.entry.status, row.place, row.rounds) for row in standings(night)]
            transaction.set_rollback(True)
        return rows

    orders = [steps, steps[::-1], rng.sample(steps, len(steps)), rng.sample(steps, len(steps))]
    first, *others = map(outcome, orders)
    assert others == [first] * 3


@pytest.mark.django_db(transaction=True)
def test_two_scorers_send_one_tables_result_and_it_counts_once(organiser, referee):
    table = table_of(night_of())
    first, second = race(*(lambda by=by: send(table, 150, 90, 60, by=by) for by in (organiser, referee)))
    assert first == second == TableResult.objects.get()
    assert Transfer.objects.filter(reason="won").count() == 1

    table = table_of(night_of())
    answers = race(
        lambda: send(table, 150, 90, 60, by=organiser), lambda: send(table, 90, 150, 60, by=referee)
    )
    counted, refused = sorted(answers, key=lambda answer: isinstance(answer, ConflictingResult))
    assert refused.result == counted == table.results.get()
    assert stacks(table) == list(counted.chips.values())
    assert verify().problems == []
