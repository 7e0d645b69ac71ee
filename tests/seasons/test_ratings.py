from datetime import UTC, datetime
from random import Random

import pytest
from openskill.models import PlackettLuce

from league.seasons.careers import figures_of, meetings_of, rating_history, results_of, rivalries
from league.seasons.models import Rating, RatingStep
from league.seasons.past_nights import delete_past_night
from league.seasons.ratings import rating_list, recompute
from tests.nights import play_until, start_night
from tests.seasons.past import member, night, table
from tournaments.payouts.settling import settle


def stored():
    return (
        sorted(Rating.objects.values_list("game", "player_id", "mu", "sigma", "matches", "change")),
        sorted(RatingStep.objects.values_list("night_id", "player_id", "mu", "matches")),
    )


def test_one_win_between_newcomers_shows_as_1605_and_1395(season):
    night(season, 1, A=1, B=2)
    assert [(r.player.name, r.shown, r.change) for r in rating_list("bank")] == [
        ("A", 1605, 105),
        ("B", 1395, -105),
    ]
    assert not rating_list("seka")


def test_nights_are_rated_by_date_whatever_the_order_of_entry(season):
    night(season, 2, B=1, A=2, C=2)
    night(season, 1, A=1, B=2)
    model = PlackettLuce()
    a, b = model.rate([[model.rating()], [model.rating()]], ranks=[1, 2])
    b, a, c = model.rate([b, a, [model.rating()]], ranks=[1, 2, 2])
    mus = dict(Rating.objects.values_list("player__name", "mu"))
    assert mus == pytest.approx({"A": a[0].mu, "B": b[0].mu, "C": c[0].mu})


def test_a_rating_is_provisional_until_ten_matches_are_played(season):
    for day in range(1, 10):
        night(None, day, A=1, B=2)
    assert rating_list("bank")[0].is_provisional
    night(None, 10, C=1, B=2)
    assert next((r.player.name, r.is_provisional) for r in rating_list("bank")) == ("B", False)


def test_a_new_night_leaves_earlier_steps_alone(season):
    night(season, 1, A=1, B=2)
    before = set(RatingStep.objects.values_list("pk", flat=True))
    night(season, 2, A=1, B=2)
    assert before < set(RatingStep.objects.values_list("pk", flat=True))


def test_any_run_of_additions_corrections_and_deletions_equals_starting_afresh(club):
    rng, nights = Random(5), []
    for _step in range(30):
        old = nights.pop(rng.randrange(len(nights))) if nights and rng.random() < 0.5 else None
        if old and rng.random() < 0.4:
            delete_past_night(old, by=None)
        else:
            places = {name: place for place, name in enumerate(rng.sample("ABCDEFG", rng.randint(2, 3)), 1)}
            nights.append(night(None, rng.randint(1, 6), rng.choice(["bank", "seka"]), old, **places))
        incremental = stored()
        recompute()
        assert incremental == stored()


def test_head_to_head_counts_each_shared_match_once(season):
    night(season, 1, A=1, B=2, C=3)
    night(season, 2, B=1, A=2)
    night(season, 3, A=1, B=1)
    night(season, 4, B=1, C=2)
    assert [(r.opponent.name, *r[1:]) for r in rivalries(meetings_of(member("A")))] == [
        ("B", 3, 1, 1, 1),
        ("C", 1, 1, 0, 0),
    ]


def test_each_table_of_each_round_is_a_match_and_its_hands_are_counted_once(club):
    tournament = start_night(4, round_count=2, hands_per_round=4)
    play_until(tournament)
    settle(tournament.pk)
    player = tournament.entries.first().player
    assert [rating.matches for rating in rating_list("bank")] == [2] * 4
    assert len(rating_history(player)["bank"]) == 1
    figures = {figure.key: figure.value for figure in figures_of(player)["bank"]}
    assert (figures["hands"], figures["banked"]) == (8, 2)


def test_a_rehearsal_is_no_part_of_anyones_record(club):
    tournament = start_night(2, round_count=1, hands_per_round=1, kind="rehearsal")
    play_until(tournament)
    player = tournament.entries.first().player
    assert player.results.count() == 1
    assert not (Rating.objects.exists() or results_of(player) or figures_of(player) or meetings_of(player))


def test_undoing_a_disqualification_restores_points_and_every_later_rating(season):
    tournament = start_night(3, round_count=1, hands_per_round=3, starts_at=datetime(2025, 2, 1, tzinfo=UTC))
    play_until(tournament)
    entry = tournament.entries.first()
    night(season, 1, **{entry.player.name: 1, "B": 2})
    before = table(season), stored()

    def rule(disqualified):
        tournament.entries.filter(pk=entry.pk).update(disqualified=disqualified)
        settle(tournament.pk)

    rule(True)
    assert entry.player.ratings.values_list("matches", "change").get() == (1, 105)
    rule(False)
    assert (table(season), stored()) == before
