"""A season's awards, from hands whose every card is chosen here."""

from collections import Counter
from datetime import date

import pytest

from league.membership.anonymising import anonymise
from league.membership.merging import merge
from league.seasons.awards import awards_of_player, awards_of_season, write_awards
from league.seasons.lifecycle import close_season, reopen_season
from league.seasons.models import Award, Division, Feat, Night
from league.seasons.past_nights import PastNight, save_past_night
from league.seasons.results import Finish
from tests.league.seasons.past import member, night
from tests.nights import (
    PLAYER_LOSES,
    deal_next,
    make_night,
    play,
    play_until,
    start_night,
    table_of,
    unclosed_tables,
)
from tests.tournaments.disputes.cases import ruled
from tournaments.events.organiser_actions import start_now
from tournaments.payouts.feats import count_old_nights
from tournaments.payouts.season_final import enter_finalists
from tournaments.payouts.settlement import settle


def held(season):
    return {
        (award.kind, award.value): {holder.player.label for holder in award.holders}
        for award in awards_of_season(season)
    }


def two_banks(season):
    """Two tables of two, where each banker wins all four hands.

    The first wins 50, 50, 10 and 10, and the second 10, 10, 90 and 90: second at halfway, first at the end.
    So the second's opponent, third at halfway with -20, ends last, and the first's climbs from last to third.
    """
    tournament = start_night(4, PLAYER_LOSES, table_size=2, round_count=1, hands_per_round=4, season=season)
    tables = unclosed_tables(tournament)
    label = {entry.player_id: entry.player.label for entry in tournament.entries.all()}
    names = [label[pk] for table in tables for pk in table.players]
    for stakes in ((50, 10), (50, 10), (10, 90), (10, 90)):
        for table, stake in zip(tables, stakes, strict=True):
            play(table, f"bet {stake}", "stand")
        deal_next(tournament, PLAYER_LOSES)
    settle(tournament.pk)
    return tournament, tables, names


def test_banks_and_comebacks_are_shared_and_follow_rulings_until_the_season_closes(season):
    tournament, tables, (first, firsts_opponent, second, _last) = two_banks(season)
    as_played = {("bank", 4): {first, second}, ("comeback", 1): {second, firsts_opponent}}
    assert held(season) == as_played

    void = ruled(tournament, "void", hand=tables[1].hands.get(number=3))
    # The second now wins 110 to the first's 120, as the order was after three of the seven hands.
    assert held(season) == {("bank", 4): {first}}
    ruled(tournament, "undo", undoes=void)
    assert held(season) == as_played

    close_season(season, by=None)
    ruled(tournament, "disqualify", entry=tournament.entries.get(player__name=second))
    assert held(season) == as_played
    reopen_season(season, reason="A ruling", by=None)
    assert held(season) == {("bank", 4): {first}, ("comeback", 1): {firsts_opponent}}


def test_a_comeback_over_rounds_starts_from_the_standings_at_halfway(season):
    tournament = start_night(4, PLAYER_LOSES, table_size=2, round_count=2, hands_per_round=1, season=season)
    won = Counter()
    for stakes in ((10, 20), (90, 60)):
        halfway = won.copy()
        for table, stake in zip(unclosed_tables(tournament), stakes, strict=True):
            won.update(dict(zip(table.players, (stake, -stake), strict=True)))
            play(table, f"bet {stake}", "stand")
        deal_next(tournament, PLAYER_LOSES)
        deal_next(tournament, PLAYER_LOSES)
    settle(tournament.pk)
    before, after = ([pk for pk, _chips in chips.most_common()] for chips in (halfway, won))
    climbs = {pk: before.index(pk) - after.index(pk) for pk in won if before.index(pk) > after.index(pk)}
    assert climbs
    assert dict(Feat.objects.values_list("player", "value")) == climbs


def test_a_trikon_counts_only_if_it_was_shown_and_its_hand_stands(season):
    # The dealer has three kings in each hand, and the other player nothing.
    deck = "Tc Kh Jd Ks Qh Kd"
    tournament = start_night(2, deck, game="seka", round_count=1, hands_per_round=2, season=season)
    table = table_of(tournament)
    dealer = tournament.entries.get(player=table.players[0]).player
    play(table, "look", "bet 10", "call", "show")
    deal_next(tournament, deck)
    play(table, "look", "fold")
    deal_next(tournament)
    settle(tournament.pk)
    assert held(season) == {("trikons", 1): {dealer.label}}
    ruled(tournament, "void", hand=table.hands.get(number=1))
    assert held(season) == {}


def test_never_missing_a_night_goes_by_days_and_follows_a_merge_and_anonymising(season, client):
    night(season, 1, Ann=1, Ben=2, Cora=3)
    night(season, 2, Ann=1, Benny=2)
    assert held(season) == {}
    night(season, 3, Ann=1, Cora=2)
    night(season, 3, game="seka", Ben=1, Dan=2)
    assert held(season) == {("attendance", 3): {"Ann"}}
    merge(member("Ben"), member("Benny"), by=None)
    assert held(season) == {("attendance", 3): {"Ann", "Ben"}}

    close_season(season, by=None)
    anonymise(member("Ann"), by=None)
    ben = member("Ben").pk
    for address in (
        *(f"/season/{season.pk}/{page}" for page in ("", "awards.csv", "share/")),
        *(f"/api/v1/{whose}/awards/" for whose in (f"seasons/{season.pk}", f"players/{ben}")),
        f"/players/{ben}/",
    ):
        text = client.get(address).getvalue().decode()
        assert "Never missed a night" in text, address
        assert "Ann" not in text, address


def test_nobody_misses_another_divisions_night(season):
    for day in (1, 2, 3):
        night(season, day, A=1, B=2)
    Night.objects.filter(pk=night(season, 4, C=1, D=2).pk).update(division=2)
    write_awards(season)
    assert held(season) == {}
    Division.objects.bulk_create(Division(season=season, number=n, name=str(n)) for n in (1, 2))
    season.lines.update(division=2)
    season.lines.filter(player=member("A")).update(division=1)
    write_awards(season)
    assert held(season) == {("attendance", 3): {"A"}}


def test_nights_of_an_earlier_release_are_counted_even_in_a_closed_season(season):
    two_banks(season)
    close_season(season, by=None)
    expected = held(season)
    Feat.objects.all().delete()
    Award.objects.all().delete()
    Night.objects.update(awaits_awards=True)
    count_old_nights()
    assert held(season) == expected != {}
    assert not Night.objects.filter(awaits_awards=True).exists()


def test_a_published_record_has_only_the_awards_of_closed_seasons(season):
    for day in (1, 2, 3):
        night(season, day, A=1, B=2)
    assert (len(awards_of_player(member("A"))), awards_of_player(member("A"), only_final=True)) == (1, [])
    close_season(season, by=None)
    assert [award.figure for award in awards_of_player(member("A"), only_final=True)] == ["3 nights"]


@pytest.mark.parametrize("earns_points", [True, False])
def test_a_final_and_imported_nights_are_listed_with_the_others(season, client, earns_points):
    finishes = [Finish(member(name).pk, place) for place, name in enumerate("ABC", 1)]
    for day in (1, 2, 3):
        save_past_night(
            PastNight(date(2025, 3, day), "bank", finishes, season, name=f"On paper {day}"), by=None
        )
    settings = {"round_count": 1, "hands_per_round": 1, "season": season if earns_points else None}
    final = make_night([], name="Grand finale", **settings)
    enter_finalists(season, final, top=2, by=None)
    assert "Grand finale" in client.get(f"/season/{season.pk}/").text
    start_now(final, by=None)
    play_until(final)
    for address in (f"/season/{season.pk}/nights/", "/tournaments/"):
        text = client.get(address).text
        assert text.index("Grand finale") < text.index("On paper 3") < text.index("On paper 1")
    assert held(season)["attendance", 3] == {"A", "B", "C"}
