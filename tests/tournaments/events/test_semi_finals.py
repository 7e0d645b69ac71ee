from collections import Counter

import pytest
from django.urls import reverse

from league.live.feeds import Viewer
from league.players.models import Player
from league.players.sign_in import login_for
from league.seasons.models import MatchRank
from tests.nights import deal_next, make_night, start_night, unclosed_tables
from tests.tournaments.events.test_standings import pass_all
from tournaments.events.adjustments import adjust
from tournaments.events.entries import withdraw
from tournaments.events.guests import open_sign_up
from tournaments.events.organiser_actions import cancel, start_now
from tournaments.events.real_cards import confirm_round, round_entries_at, submit_result
from tournaments.events.standings import standings
from tournaments.events.validation import BadSettings
from tournaments.lobby.exports import tournament_sheet
from tournaments.lobby.moments import render_moments
from tournaments.lobby.views.projector import projector_context
from tournaments.payouts.prizes import outcome
from tournaments.payouts.settlement import settle
from tournaments.planning.semi_finals import going_through, seed_tables
from tournaments.undo.undoing import undo


def test_seeds_go_across_the_tables_and_back():
    assert seed_tables(range(1, 17), 4) == [[1, 8, 9, 16], [2, 7, 10, 15], [3, 6, 11, 14], [4, 5, 12, 13]]
    assert seed_tables(range(1, 6), 4) == [[1, 4, 5], [2, 3]]
    assert seed_tables(range(1, 6), 2) == [[1, 4], [2, 3]]


def test_every_tables_winner_goes_through_before_the_best_runner_up():
    assert going_through([("a", 1), ("b", 1), ("c", 1), ("d", 2), ("e", 2)], 3) == ["a", "d", "b"]


@pytest.mark.parametrize(
    "settings",
    [
        {"semi_finalists": 8},
        {"semi_finalists": 4, "final_table": 2},
        {"semi_finalists": 16, "final_table": 3},
        {"semi_finalists": 5, "final_table": 4, "table_size": 2},
    ],
)
def test_semi_finals_that_cannot_lead_to_the_final_are_refused(club, settings):
    with pytest.raises(BadSettings) as refusal:
        make_night([], **settings)
    assert list(refusal.value.problems) == ["semi_finalists"]


def test_places_prizes_and_ratings_follow_the_semi_finals_with_a_withdrawal_and_a_late_ruling(club, client):
    cut = {"semi_finalists": 6, "final_table": 2, "added_chips": 1000, "shares": "40/30/20/10"}
    night = start_night(8, table_size=3, round_count=1, hands_per_round=1, **cut)
    a, b, c, d, e, f, g, h = seeds = list(night.entries.in_order())

    def finish_round(chips):
        pass_all(night)
        deal_next(night)
        adjust(night, night.rounds.last(), {entry.pk: won for entry, won in chips.items()})

    def tables():
        deal_next(night)
        return [set(table) for table in night.rounds.last().seating]

    def slides():
        shown = projector_context(night.pk)["slides"]
        return [(one.title, len(one.columns[0])) for one in shown if one.kind == "standings"]

    def told(entry):
        viewer = Viewer(player_id=entry.player_id, language="en")
        return render_moments(night.pk, [viewer])[viewer].data

    def still_playing():
        def reads_so(entry):
            client.force_login(login_for(entry.player))
            return "You are playing in" in client.get(reverse("lobby:tournament", args=[night.pk])).text

        return {entry for entry in (a, e, h) if reads_so(entry)}

    finish_round({entry: 80 - 10 * number for number, entry in enumerate(seeds)})
    assert "if you go through" in told(h)
    assert tables() == [{a.pk, d.pk, e.pk}, {b.pk, c.pk, f.pk}]
    assert "You did not reach the semi-finals" in told(h)
    assert still_playing() == {a, e}
    assert slides() == [("Semi-finals", 6), ("Standings", 2)]
    finish_round({e: 300, d: 200, a: -500, f: 20, c: 10, b: -30})
    client.force_login(login_for(f.player))
    leaving = reverse("lobby:withdraw", args=[night.pk])
    assert "cannot play in the final" in client.get(leaving).text
    Player.objects.filter(pk=f.player_id).update(is_event_guest=True)
    withdraw(f, by=None)
    # The seat is the next one's at that table, though d won more at the other.
    assert tables() == [{e.pk, c.pk}]
    assert still_playing() == {e}
    assert slides() == [("Final table", 2), ("Semi-finals", 4), ("Standings", 2)]
    client.force_login(login_for(c.player))
    assert "cannot play in the final" not in client.get(leaving).text
    finish_round({c: 5, e: -5})
    settle(night.pk)

    assert night.is_finished
    assert [(line.entry, line.prize) for line in outcome(night).lines] == list(
        zip([c, e, f, d, b, a, g, h], [400, 300, 200, 100, 0, 0, 0, 0], strict=True)
    )
    assert sorted(Counter(MatchRank.objects.values_list("match", flat=True)).values()) == [2, 2, 3, 3, 3, 3]
    sheet = tournament_sheet(night)
    assert sheet.headings[2:6] == ["Round 1", "Total", "Semi-final", "Final"]
    assert sheet.rows[2][6] == "Guest · Withdrew"
    assert [sheet.rows[n][2:6] for n in (0, 3, 6)] == [
        [60, 60, 10, 5],
        [50, 50, 200, None],
        [20, 20, None, None],
    ]

    adjust(night, night.rounds.get(is_semi_final=True), {a.pk: 490})
    assert [row.entry for row in standings(night)] == [c, e, f, d, a, b, g, h]


def test_with_real_cards_a_reopened_semi_final_sends_on_its_corrected_winner(organiser):
    night = start_night(4, table_size=2, round_count=1, semi_finalists=4, final_table=2, real_cards=True)

    def count(table, chips, **more):
        entries = [one.entry_id for one in round_entries_at(table)]
        return entries, submit_result(table, dict(zip(entries, chips, strict=True)), by=organiser, **more)

    for table in unclosed_tables(night):
        count(table, (1100, 900))
    confirm_round(night, by=organiser)
    start_now(night, by=organiser)
    first, second = unclosed_tables(night)
    (_misread, winner), result = count(first, (1500, 500))
    (other_winner, _loser), _result = count(second, (1001, 999))
    confirm_round(night, by=organiser)
    undo(night.acts.filter(kind="confirm_round").latest("pk"), by=organiser)
    count(first, (500, 1500), replaces=result.pk)
    confirm_round(night, by=organiser)
    start_now(night, by=organiser)

    assert [str(round) for round in night.rounds.all()] == ["Round 1", "Semi-finals", "Final table"]
    assert set(night.rounds.last().seating[0]) == {winner, other_winner}


def test_after_the_night_its_link_leads_to_the_results_and_no_list_is_asked_for(client, organiser):
    night = make_night(2)
    link = reverse("lobby:sign_up", args=[night.pk, open_sign_up(night, by=None).token])
    cancel(night, by=None)
    assert f'href="/tournaments/{night.pk}/"' in client.get(link).text
    client.force_login(organiser)
    upload = client.get(reverse("admin:events_tournament_import", args=[night.pk]))
    assert upload.url == reverse("admin:events_tournament_guests", args=[night.pk])
