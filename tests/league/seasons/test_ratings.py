from datetime import UTC, datetime
from itertools import pairwise, permutations
from random import Random
from statistics import mean

import pytest
from openskill.models import PlackettLuce

from league.places import places
from league.seasons.models import Rating, RatingStep
from league.seasons.past_nights import delete_past_night
from league.seasons.plackett_luce import RatingState, rate_night
from league.seasons.player_stats import head_to_head, rating_history, results_of, rivalries, stats_of
from league.seasons.ratings import rating_list, recompute_ratings
from tests.league.seasons.past import member, night, table
from tests.nights import play_until, start_night
from tournaments.payouts.settlement import settle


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


def rated(before, ranks):
    states = dict(enumerate(before))
    rate_night([dict(enumerate(ranks))], states)
    return list(states.values())


def by_openskill(before, ranks):
    model = PlackettLuce()
    return [one for (one,) in model.rate([[model.rating(s.mu, s.sigma)] for s in before], ranks=list(ranks))]


def mean_over_orders(before, ranks):
    players = range(len(ranks))
    orders = [
        o
        for o in permutations(players)
        if all(o[a] < o[b] for a in players for b in players if ranks[a] < ranks[b])
    ]
    return [
        mean(one.mu for one in own) for own in zip(*(by_openskill(before, o) for o in orders), strict=True)
    ]


def any_ratings(rng, count):
    return [RatingState(rng.uniform(10, 40), rng.uniform(1, 8.3)) for _ in range(count)]


def test_two_who_share_first_place_gain_more_than_the_third(season):
    night(season, 1, A=1, B=1, C=3, D=4, E=5, F=6)
    gains = {rating.player.name: rating.change for rating in rating_list("bank")}
    assert gains == {"A": 89, "B": 89, "C": 47, "D": 6, "E": -55, "F": -176}


def test_without_ties_ratings_are_those_of_openskill():
    rng = Random(1)
    for count in (2, 3, 4, 10, 60):
        before, ranks = any_ratings(rng, count), rng.sample(range(1, count + 1), count)
        for ours, theirs in zip(rated(before, ranks), by_openskill(before, ranks), strict=True):
            assert (ours.mu, ours.sigma) == pytest.approx((theirs.mu, theirs.sigma))


@pytest.mark.parametrize("ranks", [[1, 1], [1, 2, 2], [1, 1, 3, 3, 5], [1, 2, 2, 2, 2], [1, 1, 1, 1]])
def test_a_tie_gives_the_mean_over_the_orders_that_break_it(ranks):
    before = any_ratings(Random(2), len(ranks))
    assert [one.mu for one in rated(before, ranks)] == pytest.approx(mean_over_orders(before, ranks))


def test_among_2000_equals_a_tie_gives_the_mean_of_the_places_that_it_covers():
    before = [RatingState()] * 2000
    alone = [one.mu for one in rated(before, range(1, 2001))]
    shared = [one.mu for one in rated(before, [1] * 3 + [4] * 497 + [501] * 1500)]
    means = [mean(alone[:3])] * 3 + [mean(alone[3:500])] * 497 + [mean(alone[500:])] * 1500
    assert shared == pytest.approx(means)
    assert alone == sorted(alone, reverse=True)


def test_a_better_result_never_does_less_for_a_rating_whatever_the_ties():
    rng = Random(3)
    for _match in range(60):
        count = rng.choice([2, 3, 5, 12, 30])
        before, others = any_ratings(rng, count), [2 * rng.randrange(3) for _ in range(count - 1)]
        own = [rated(before, places([result, *others]))[0].mu for result in range(-1, 6)]
        assert all(better >= worse - 1e-9 for worse, better in pairwise(own))


def test_nights_are_rated_by_date_whatever_the_order_of_entry(season):
    night(season, 2, B=1, A=2, C=3)
    night(season, 1, A=1, B=2)
    model = PlackettLuce()
    a, b = model.rate([[model.rating()], [model.rating()]], ranks=[1, 2])
    b, a, c = model.rate([b, a, [model.rating()]], ranks=[1, 2, 3])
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
            finish = {name: place for place, name in enumerate(rng.sample("ABCDEFG", rng.randint(2, 3)), 1)}
            nights.append(night(None, rng.randint(1, 6), rng.choice(["bank", "seka"]), old, **finish))
        incremental = stored()
        recompute_ratings()
        assert incremental == stored()


def test_head_to_head_counts_each_shared_match_once(season):
    night(season, 1, A=1, B=2, C=3)
    night(season, 2, B=1, A=2)
    night(season, 3, A=1, B=1)
    night(season, 4, B=1, C=2)
    assert [(r.opponent.name, *r[1:]) for r in rivalries(head_to_head(member("A")))] == [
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
    figures = {figure.key: figure.value for figure in stats_of(player)["bank"]}
    assert (figures["hands"], figures["banked"]) == (8, 2)


def test_a_rehearsal_is_no_part_of_anyones_record(club):
    tournament = start_night(2, round_count=1, hands_per_round=1, kind="rehearsal")
    play_until(tournament)
    player = tournament.entries.first().player
    assert player.results.count() == 1
    assert not (Rating.objects.exists() or results_of(player) or stats_of(player) or head_to_head(player))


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
