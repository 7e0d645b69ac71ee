"""A player's result depends on their own play and their own rulings."""

from fractions import Fraction

import pytest
from django.urls import reverse

from league.ledger.accounts import club_balance
from league.ledger.verify import verify
from league.players.models import Player
from league.seasons.lifecycle import close_season
from league.seasons.models import Season
from league.seasons.player_stats import stats_of
from tests.league.backups.kept_scoring import (
    all_drawn,
    count_chips,
    paying,
    three_level,
    with_a_bye,
    with_a_final,
    with_a_leaver,
)
from tests.nights import deal_next, play_until, scores, start_night, table_of, unclosed_tables
from tests.tournaments.disputes.cases import TwoTables, fold_out, refusal, ruled
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.opening import open_dispute
from tournaments.disputes.rulings import preview
from tournaments.events.entries import withdraw
from tournaments.events.pool import pool_of
from tournaments.events.standings import standings
from tournaments.lobby.exports import results_sheet
from tournaments.payouts.payout_sheet import payout_sheet
from tournaments.payouts.prizes import prospects
from tournaments.payouts.season_prizes import season_prizes, set_season_pool
from tournaments.payouts.settlement import pay, settle


def points(season):
    return [line.points for line in season.lines.order_by("place")]


def test_disqualifying_the_fourth_of_four_changes_no_prize_share_or_points(club):
    case = TwoTables()
    pay(case.night, by=None)
    lines = preview(case.night, RulingDraft("disqualify", entry=case.b), by=None).lines
    assert [line.entry for line in lines] == [case.b]
    case.rule("disqualify", entry=case.b)
    assert case.balances() == [240, 0, 160, 0]
    assert [row.share for row in payout_sheet(case.night).rows] == [60, 40, 0, 0]
    assert prospects(case.night, pool_of(case.night)) == [(1, 240), (2, 160)]
    assert points(case.night.season) == [4, 3, 2]
    assert verify().ok


@pytest.mark.parametrize(("is_guest", "prizes"), [(False, [60, 40]), (True, [100])])
def test_a_seasons_default_shares_count_a_member_whose_only_night_was_a_disqualification(
    club, is_guest, prizes
):
    case = TwoTables(fee=25)
    season = case.night.season
    set_season_pool(season, fee_share=100, by=None)
    Player.objects.filter(pk=case.b.player_id).update(is_event_guest=is_guest)
    case.rule("disqualify", entry=case.b)
    close_season(season, by=None)
    assert [prize.amount for prize in season_prizes(season).prizes] == prizes


def test_in_a_season_scored_by_chips_a_disqualification_does_not_wipe_out_the_buy_in(club, client):
    case = TwoTables()
    season = case.night.season
    Season.objects.update(scheme="chips")
    [line] = preview(case.night, RulingDraft("disqualify", entry=case.b), by=None).lines
    assert (line.before.points, line.after.points) == (-100, -100)
    ruling = case.rule("disqualify", entry=case.b)
    line = season.lines.get(player=case.b.player)
    assert (line.place, line.played, line.points) == (None, 0, -100)
    assert [row[3:5] for row in results_sheet(season).rows][-2:] == [[3, -100], [None, -100]]
    listed = client.get(f"/api/v1/seasons/{season.pk}/standings/{case.b.player_id}/").json()
    assert [(one["place"], one["points"]) for one in listed["results"]] == [(None, -100)]
    assert (
        "Disqualified" in client.get(reverse("lobby:season_working", args=[season.pk, case.b.player_id])).text
    )
    case.rule("undo", undoes=ruling)
    assert points(season) == [140, 60, -100, -100]


def test_a_disqualification_does_not_turn_a_tie_break_between_others(club):
    night, (first, second, third, _fourth) = three_level()
    assert [row.entry for row in standings(night)[:3]] == [second, first, third]
    ruled(night, "disqualify", entry=third)
    assert [(row.entry, row.decided_by) for row in standings(night)[:2]] == [
        (second, "shared_tables"),
        (first, "score"),
    ]


def test_a_disqualification_takes_no_odd_chip_from_another(club):
    night = start_night(
        paying(5), real_cards=True, round_count=1, buy_in=100, added_chips=1, shares="34/33/22/11"
    )
    count_chips(night, [30, 0, 0, 0, -30])
    rows = payout_sheet(night).rows
    assert [row.prize for row in rows] == [171, 110, 110, 110, 0]
    ruled(night, "disqualify", entry=rows[1].entry)
    # Exactly 170.34, 137.775 twice, and 55.11.
    assert [row.prize for row in payout_sheet(night).rows] == [171, 138, 137, 55, 0]


@pytest.mark.parametrize("absence_score", [None, 0, 50])
def test_a_leavers_penalty_counts_under_scoring_by_place(club, absence_score):
    case = with_a_leaver(scoring="place", absence_score=absence_score)
    before = scores(case.night)
    penalty = case.rule("penalty", entry=case.a, amount=25, round=case.round)
    assert scores(case.night) == before | {case.a.player_id: (absence_score or 0) - Fraction(5, 2)}
    case.rule("undo", undoes=penalty)
    assert scores(case.night) == before


def test_by_place_a_penalty_that_changes_no_place_at_the_table_still_costs_points(club):
    case = TwoTables(scoring="place")
    case.rule("penalty", entry=case.a, amount=50, round=case.round)
    case.rule("penalty", entry=case.d, amount=100, round=case.round)
    assert [scores(case.night)[entry.player_id] for entry in case.entries] == [95, 0, 100, -10]


def test_what_a_ruling_takes_from_another_player_does_not_lower_the_absence_score(club):
    case = with_a_leaver()
    assert scores(case.night)[case.a.player_id] == -40
    case.rule("penalty", entry=case.d, amount=500, round=case.round)
    case.rule("move", entry=case.b, receiver=case.a, amount=100, round=case.round)
    assert [scores(case.night)[entry.player_id] for entry in case.entries] == [-40, -140, 20, -520]


def test_by_place_a_leaver_scores_nothing_however_the_others_finish(club):
    assert list(scores(all_drawn()).values()) == [50, 50, 0]


@pytest.mark.parametrize(("scoring", "amount"), [("chips", 50), ("place", 5)])
def test_a_penalty_on_the_total_follows_a_finalist_into_the_final(club, scoring, amount):
    night, (first, second, *_others) = with_a_final(scoring=scoring)
    ruled(night, "penalty", entry=first, amount=amount)
    assert [(row.entry, row.final.score) for row in standings(night)[:2]] == [(second, -20), (first, -30)]


@pytest.mark.parametrize("finished", [True, False])
def test_a_voided_hand_leaves_the_players_figures_until_that_is_undone(club, finished):
    def hands():
        found = (stats_of(entry.player).get("bank", []) for entry in case.entries)
        return [sum(figure.value for figure in own if figure.key == "hands") for own in found]

    case = TwoTables(finish=finished)
    void = case.rule("void", hand=case.hand)
    deal_next(case.night)
    settle(case.night.pk)
    assert hands() == [0, 0, 1, 1]
    case.rule("undo", undoes=void)
    assert hands() == [1, 1, 1, 1]
    case.rule("void", hand=case.hand)
    assert hands() == [0, 0, 1, 1]


@pytest.mark.parametrize(("scoring", "expected"), [("chips", [40, 0, -40]), ("place", [100, 50, 0])])
@pytest.mark.parametrize("rounds", [1, 2])
def test_a_player_whose_only_round_was_a_bye_is_listed_with_its_score(
    club, client, scoring, expected, rounds
):
    night = with_a_bye(scoring=scoring, round_count=rounds, break_seconds=600)
    rows = standings(night)
    assert [(row.place, row.score) for row in rows] == list(enumerate(expected, 1))
    assert rows[1].rounds[0].note == "bye" and club_balance(rows[1].entry.player_id) == 0
    listed = client.get(f"/api/v1/tournaments/{night.pk}/standings/").json()["results"]
    assert [row["place"] for row in listed] == [1, 2, 3]
    assert open_dispute(rows[1].entry, by=None).round.number == 1
    assert ">bye<" in client.get(reverse("lobby:tournament", args=[night.pk])).text
    assert verify().ok


def knockout_between_hands(players):
    night = start_night(
        paying(players), format="knockout", game="seka", buy_in=100, gap_seconds=5, level_hands=1
    )
    fold_out(table_of(night))
    return night, standings(night)[0].entry


def put_out(night, kind, entry):
    ruling = ruled(night, kind, entry=entry, amount=5000)
    deal_next(night)
    entry.refresh_from_db()
    assert entry.status == "out"
    return ruling


def places_and_stacks(night):
    return [(row.entry, row.place, row.score, row.entry.status) for row in standings(night)]


@pytest.mark.parametrize("kind", ["disqualify", "penalty"])
@pytest.mark.parametrize("players", [2, 3])
def test_undoing_the_ruling_that_put_a_player_out_of_a_knockout_brings_them_back(clock, kind, players):
    night, leader = knockout_between_hands(players)
    before = places_and_stacks(night)
    if players == 2:
        clock.shift(5)
    ruling = put_out(night, kind, leader)
    assert night.is_finished == (players == 2)
    line = preview(night, RulingDraft("undo", undoes=ruling), by=None).lines[0]
    assert (line.entry, line.after.place, line.after.stack) == before[0][:3]
    ruled(night, "undo", undoes=ruling)
    deal_next(night)
    assert places_and_stacks(night) == before
    assert [table.seats.count() for table in unclosed_tables(night)] == ([3] if players == 3 else [])
    assert verify().ok


@pytest.mark.parametrize("kind", ["disqualify", "penalty"])
def test_once_the_others_have_played_a_knockout_out_nobody_comes_back(clock, kind):
    night, leader = knockout_between_hands(3)
    ruling = put_out(night, kind, leader)
    play_until(night, lambda _night: clock.shift(5))
    if kind == "penalty":
        assert refusal(ruled, night, "undo", undoes=ruling) == "knockout_over"
    else:
        ruled(night, "undo", undoes=ruling)
    assert places_and_stacks(night)[-1] == (leader, 3, 0, "out")


def test_a_player_who_is_brought_back_and_withdraws_at_once_leaves_no_chips_behind(clock):
    night, leader = knockout_between_hands(3)
    ruled(night, "undo", undoes=put_out(night, "disqualify", leader))
    withdraw(leader, by=None)
    deal_next(night)
    assert places_and_stacks(night)[-1] == (leader, 3, 0, "withdrawn")
