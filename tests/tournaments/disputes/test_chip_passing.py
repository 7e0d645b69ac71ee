"""Who may see the evidence of chip passing, what a look leaves behind, and which hands it holds."""

from datetime import timedelta
from random import Random

import pytest
from django.urls import reverse

from bench.passing import passing_move
from games.catalogue import GAMES
from league.audit.models import AuditEntry
from league.players.models import Club
from league.seasons.models import Season
from tests.nights import make_players, play, start_night, unclosed_tables
from tests.tournaments.disputes.cases import refusal, ruled
from tournaments.disputes.chip_passing import begin_look, evidence, look_at_gift
from tournaments.disputes.models import TableReview
from tournaments.disputes.table_reviews import chances_by_hand, review_ahead
from tournaments.events.advancing import advance
from tournaments.payouts.settlement import settle
from tournaments.tables.models import Hand, Move, Notice
from tournaments.tables.turns import hand_in_play


def night_with_passing(game="seka", hands=16, stop_after=None):
    """The first player passes chips to the second in every other hand of Seka, and whenever they bank."""
    players, rng = make_players(4), Random(1)
    season = Season.objects.create(name="Sample season")
    rules = {"max_bank_run": 1} if game == "bank" else {}
    night = start_night(
        players,
        game=game,
        round_count=1,
        hands_per_round=hands,
        season=season,
        house_rules=rules,
        starting_chips=3000,
    )
    while (tables := unclosed_tables(night)) and tables[0].hands_dealt != stop_after:
        table = tables[0]
        while not table.is_idle:
            hand, giver, taker = hand_in_play(table), *(table.players.index(each.pk) for each in players[:2])
            view = hand.view(hand.to_act)
            passes = view.dealer == taker if game == "bank" else table.hands_dealt % 2
            move = (passes and passing_move(view, giver, taker, 1)) or GAMES[game].bot_move(view, rng)
            play(table, str(move).partition(" ")[2])
        advance(night.pk, shuffler=rng.shuffle)
    night.refresh_from_db()
    if night.is_finished:
        settle(night.pk)
    return night, *players[:2]


def looked(scope, referee):
    return evidence(scope, begin_look(scope, by=referee), by=referee)


def listed_hands(found):
    return [gift.hand for pair in found.pairs for gift in pair.gifts]


@pytest.mark.parametrize("game", GAMES)
def test_a_referee_goes_from_the_list_to_a_hand_and_each_look_is_recorded(client, referee, game):
    night, giver, taker = night_with_passing(game)
    client.force_login(referee)
    for name, scope in (("night", night), ("season", night.season)):
        url = reverse(f"admin:disputes_dispute_passing_{name}", args=[scope.pk])
        before = AuditEntry.objects.count()
        assert url in client.get(reverse("admin:disputes_dispute_passing")).text
        assert giver.name not in client.get(url).text + client.get(url, {"look": "made up"}).text
        address = client.post(url).url
        page = client.get(address)
        (pair,) = page.context["evidence"].pairs
        assert f"{giver.name} → {taker.name}" in page.text
        hand = pair.gifts[0].hand
        assert client.post(address, {"hand": hand.pk}).context["cards_open"]
        for other in (
            Hand.objects.exclude(pk__in=[gift.hand.pk for gift in pair.gifts])[0].pk,
            "²",
            "9" * 30,
        ):
            assert client.post(address, {"hand": other}).status_code != 200
        trail = AuditEntry.objects.order_by("pk")[before:]
        assert [(entry.act, entry.details) for entry in trail] == [
            ("Looked for chip passing", {}),
            ("Looked at hidden cards", {"hand": hand.pk}),
        ]
        assert client.get(reverse("trail:list")).status_code == 200


def test_a_look_in_play_is_announced_and_holds_no_hand_that_had_not_ended(referee, clock):
    night, _giver, _taker = night_with_passing(stop_after=15)
    (table,) = unclosed_tables(night)
    token, in_play = begin_look(night, by=referee), table.hand_id
    table.refresh_from_db()
    assert [notice[0] for notice in table.notices] == [Notice.PLAY_REVIEWED]
    first = evidence(night, token, by=referee)
    assert first.pairs
    assert refusal(look_at_gift, night, token, in_play, by=referee) == "not_listed"
    assert looked(night.season, referee).hands == 0

    clock.shift(1)
    while not table.is_idle:
        play(table, hand_in_play(table).default_move().name)
    assert evidence(night, token, by=referee) == first
    assert looked(night, referee).hands == first.hands + 1
    review_ahead()
    assert not TableReview.objects.exists()
    assert refusal(evidence, night.season, token, by=referee) == "look_ended"
    clock.shift(timedelta(hours=1))
    assert refusal(evidence, night, token, by=referee) == "look_ended"


def test_nobody_looks_at_their_own_night_or_while_they_play(referee, organiser):
    night, giver, _taker = night_with_passing()
    Club.objects.update(referees_may_play=True)
    token = begin_look(night, by=referee)
    assert refusal(begin_look, night, by=organiser) == "forbidden"
    referee.player = giver
    assert refusal(begin_look, night, by=referee) == "own_tournament"
    assert refusal(evidence, night, token, by=referee) == "own_tournament"
    assert looked(night.season, referee).hands == 0
    referee.player = start_night(2).entries.first().player
    assert refusal(begin_look, night, by=referee) == "playing"


def test_kept_reviews_give_the_same_list_and_follow_a_void_hand(referee):
    night, _giver, _taker = night_with_passing()
    afresh = looked(night, referee)
    TableReview.objects.all().delete()
    review_ahead()
    assert TableReview.objects.count() == 1
    assert looked(night, referee).pairs == afresh.pairs
    void, *others = listed_hands(afresh)
    ruled(night, "void", hand=void)
    assert listed_hands(looked(night, referee)) == others


def test_a_move_that_the_clock_made_is_no_choice(club, clock):
    (table,) = unclosed_tables(start_night(2, "Kh Td Qs 9d"))
    Move.objects.create(
        hand_id=table.hand_id,
        number=1,
        seat=0,
        participant=table.seats.first().participant,
        name="pass",
        how=Move.How.TIMEOUT,
        version=1,
        at=table.hand.started_at,
    )
    record = table.record | {"moves": [f"{hand_in_play(table).to_act} pass"]}
    Hand.objects.update(record=record, ended_at=table.hand.started_at)
    assert [chances for _hand, chances in chances_by_hand(Hand.objects.all())] == [[]]
