from decimal import Decimal
from importlib import import_module

import pytest
from django.apps import apps

from league.ledger.accounts import club_balance, house, issuer
from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.refusals import Forbidden, Refused
from league.seasons.lifecycle import close_season, reopen_season
from league.seasons.opening_points import Opening, set_opening_points
from tests.league.seasons.divided import divide
from tests.league.seasons.past import member, night
from tests.nights import make_night, make_players, play_until, start_night
from tests.tournaments.api.callers import Caller
from tournaments.disputes.opening import open_dispute
from tournaments.events.entries import withdraw
from tournaments.payouts.models import SeasonFinal, SeasonPrize
from tournaments.payouts.season_final import enter_finalists
from tournaments.payouts.season_prizes import pay_season_prizes, season_prizes, set_season_pool
from tournaments.payouts.settlement import settle
from tournaments.tables.models import Hand


def lead(season, **points):
    set_opening_points(season, {member(n).pk: Opening(Decimal(p)) for n, p in points.items()}, by=None)


def balances():
    return [club_balance(member(name).pk) for name in "ABC"]


@pytest.fixture
def closed(season):
    """Fees of 351, half of which make a pool of 175, and A, B and C at the top."""
    players = make_players(3)
    give_opening_chips({player.pk: 200 for player in players}, by=None)
    tournament = start_night(players, round_count=1, hands_per_round=1, buy_in=200, fee=117)
    play_until(tournament)
    settle(tournament.pk)
    set_season_pool(season, fee_share=Decimal(50), shares="50/30/20", by=None)
    lead(season, A=300, B=200, C=100)
    close_season(season, by=None)
    return season


def test_a_season_pool_of_175_pays_88_52_and_35_once(closed, treasurer, organiser):
    with pytest.raises(Forbidden):
        pay_season_prizes(closed, by=organiser)
    pay_season_prizes(closed, by=treasurer)
    with pytest.raises(Refused, match="nothing left"):
        pay_season_prizes(closed, by=treasurer)
    assert (balances(), house().balance, verify().problems) == ([88, 52, 35], 176, [])


def test_after_a_reopening_only_the_differences_are_posted(closed):
    seen = season_prizes(closed).fingerprint
    pay_season_prizes(closed, by=None, previewed=seen)
    reopen_season(closed, reason="A ruling", by=None)
    lead(closed, C=250)
    with pytest.raises(Refused, match="closed it"):
        pay_season_prizes(closed, by=None)
    close_season(closed, by=None)
    with pytest.raises(Refused, match="preview has changed"):
        pay_season_prizes(closed, by=None, previewed=seen)
    pay_season_prizes(closed, by=None)
    assert sorted(closed.payments.last().prizes.values_list("player__name", "amount")) == [
        ("B", -17),
        ("C", 17),
    ]
    assert (balances(), verify().problems) == ([88, 35, 52], [])

    SeasonPrize.objects.filter(amount=17).update(amount=18)
    assert "add up to 176, and its pool is 175" in " ".join(verify().problems)


def test_a_fixed_sum_is_issued_once_and_a_change_of_it_moves_only_the_difference(closed):
    def pay_with(added):
        reopen_season(closed, reason="A sponsor", by=None)
        set_season_pool(closed, fee_share=Decimal(50), added_chips=added, shares="50/30/20", by=None)
        close_season(closed, by=None)
        pay_season_prizes(closed, by=None)
        return balances(), before - issuer().balance, house().balance, verify().problems

    before = issuer().balance
    assert pay_with(825) == ([500, 300, 200], 825, 176, [])
    assert pay_with(325) == ([250, 150, 100], 325, 176, [])


def test_shares_that_do_not_make_100_are_refused(season):
    with pytest.raises(Refused, match="add up to 80"):
        set_season_pool(season, fee_share=Decimal(50), shares="50/30", by=None)


def test_the_final_takes_the_leaders_and_an_alternate_steps_in(season, organiser):
    night(season, 1, E=1, D=2, C=3, B=4, A=5)
    final = make_night([])
    enter_finalists(season, final, top=2, alternates=2, by=organiser)

    def statuses():
        return dict(final.entries.values_list("player__name", "status"))

    assert statuses() == {"E": "entered", "D": "entered", "C": "waiting", "B": "waiting"}
    withdraw(final.entries.get(player__name="E"), by=organiser)
    assert statuses() == {"E": "cancelled", "D": "entered", "C": "entered", "B": "waiting"}
    with pytest.raises(Refused, match="has entries"):
        enter_finalists(season, final, top=2, by=organiser)


def test_a_tie_at_the_cut_goes_to_more_wins(season):
    night(season, 1, C=1, A=2)
    lead(season, A=10, B=2)
    chosen = enter_finalists(season, make_night([]), top=2, by=None)
    assert ([line.player.name for line in chosen.finalists], chosen.tie_at_cut) == (["A", "C"], True)


def test_the_migration_finds_an_earlier_final_in_the_audit_trail(season):
    played, final = night(season, 1, A=1, B=2), make_night([])
    enter_finalists(season, final, top=2, by=None)
    SeasonFinal.objects.all().delete()
    type(final).objects.filter(pk=final.pk).update(night=played)
    import_module("tournaments.payouts.migrations.0004_earlier_finals").find_finals(apps, None)
    assert list(SeasonFinal.objects.values_list("season", "tournament")) == [(season.pk, final.pk)]
    assert season.nights.get().is_final


def test_the_pages_say_which_division_a_night_or_a_part_of_the_pool_is_for(season, client, treasurer):
    divide(season, "A B")
    played = night(season, 1, A=1, B=2)
    season.nights.filter(pk=played.pk).update(division=1)
    make_night([], name="Friday", season=season, division=2)
    set_season_pool(season, added_chips=101, by=None)
    client.force_login(treasurer)
    for page in (f"/season/{season.pk}/", f"/admin/seasons/season/{season.pk}/prizes/"):
        assert "Gold:&nbsp;<b>101</b>; Silver:&nbsp;<b>0</b>." in client.get(page).text
    assert "<strong>Gold</strong>" in client.get(f"/season/{season.pk}/nights/").text
    assert "SUMMARY:Friday · Silver" in client.get("/calendar.ics").text


def test_a_season_that_closed_without_prizes_says_how_to_give_some(season, client, organiser):
    night(season, 1, A=1, B=2)
    close_season(season, by=None)
    client.force_login(organiser)
    assert "the organiser reopens it" in client.get(f"/admin/seasons/season/{season.pk}/prizes/").text
    page = client.get(f"/admin/seasons/season/{season.pk}/change/").text
    assert "Reopen the season" in page and ">Close<" not in page and "field-place_points" not in page


def test_a_seasons_prizes_are_set_read_and_paid_through_the_api(season, organiser, treasurer, client):
    night(season, 1, A=1, B=2, C=3)
    path, settings = f"seasons/{season.pk}/", {"added_chips": 100, "shares": "70/30"}
    assert Caller(organiser).get(path + "pool/")["added_chips"] == 0
    assert Caller(organiser).send("put", path + "pool/", settings).json().items() >= settings.items()
    sheet = Caller().get(path + "prizes/")
    assert [(one["amount"], one["division"]) for one in sheet["prizes"]] == [(70, None), (30, None)]
    assert client.get(f"/season/{season.pk}/standings.csv").getvalue().splitlines()[1] == b"1;A;1;1;3;70"
    close_season(season, by=None)
    assert Caller(treasurer).post(path + "payouts/", {"previewed": sheet["fingerprint"]}) == {"paid": 100}
    assert balances() == [70, 30, 0]


def test_closing_and_paying_warn_of_a_dispute_that_waits_for_a_ruling(closed, client, organiser):
    client.force_login(organiser)
    desk, warning = f"/admin/seasons/season/{closed.pk}/", "A dispute is waiting"
    assert warning not in client.get(desk + "prizes/").text
    played = closed.tournaments.get()
    hand = Hand.objects.get(table__tournament=played)
    open_dispute(played.entries.first(), by=None, hand=hand, complaint="A slip")
    assert warning in client.get(desk + "prizes/").text
    reopen_season(closed, reason="To look", by=None)
    assert warning in client.get(desk + "close/").text
    divide(closed, "A")
    assert warning in client.get(desk + "close/").text
