"""Taking back a start."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from league.audit.models import AuditEntry
from league.ledger.models import Account, Reason
from league.ledger.treasury import ChipOrder, post_order
from league.ledger.verify import verify
from league.membership.merging import merge
from league.players.models import User
from league.players.sign_in import login_for
from league.refusals import Refused
from league.seasons.models import Figures
from tests.everywhere.forms import form_for
from tests.nights import (
    PLAYER_LOSES,
    deal_next,
    make_night,
    make_players,
    play,
    play_until,
    run_for,
    scores,
    stacked,
    start_night,
    table_of,
    unclosed_tables,
)
from tests.tournaments.api.callers import Caller
from tests.tournaments.events.test_buy_in import balances, players_with
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.opening import open_dispute
from tournaments.disputes.rulings import rule
from tournaments.events.add_ons import add_on
from tournaments.events.eliminations import eliminate
from tournaments.events.entries import check_in, enter, withdraw
from tournaments.events.models import Entry, Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.pausing import pause
from tournaments.events.real_cards import round_entries_at, submit_result
from tournaments.events.scheduling import reschedule
from tournaments.events.seating import played_rounds
from tournaments.tables.models import Hand
from tournaments.undo.start.preview import effects_on_entries
from tournaments.undo.start.taking_back import consent_to_take_back, stop_asking, take_back_start
from tournaments.undo.striking_out import strike_out
from tournaments.undo.undoing import undo

pytestmark = pytest.mark.usefixtures("clock")
KNOCKOUT = {"format": "knockout", "game": "seka", "starting_chips": 60}


def statuses(night):
    return list(night.entries.order_by("player").values_list("status", flat=True))


def play_a_hand(night):
    play(table_of(night), "bet 40", "stand")
    deal_next(night, PLAYER_LOSES)


@pytest.fixture
def eventful(club):
    """Four places. The fourth never came, so the fifth moved up. Then the first left, and a seventh came."""
    players = players_with(*[500] * 7)
    night = make_night(players[:6], buy_in=100, fee=10, check_in=True, max_entries=4, preset="traditional")
    for index in (0, 1, 2, 4):
        check_in(night.entries.get(player=players[index]), by=None)
    before = list(night.entries.order_by("pk").values())
    start_now(night, by=None, shuffler=stacked(PLAYER_LOSES))
    play(table_of(night), "bet 40", "stand")
    withdraw(night.entries.get(player=players[0]), by=None)
    enter(night, players[6], by=None)
    deal_next(night)
    assert statuses(night) == ["withdrawn", "entered", "entered", "no_show", "entered", "waiting", "waiting"]
    return night, players, before


def test_entries_and_chips_are_as_before_the_start(eventful, organiser):
    night, players, before = eventful
    assert effects_on_entries(night, keep_changes=False) == [
        "Entered again: Player 1, Player 4 (−100).",
        "On the waiting list: Player 5 (+100).",
        "No longer entered: Player 7.",
    ]
    take_back_start(night, by=organiser, reason="Wrong game")
    assert list(night.entries.order_by("pk").values())[:6] == before
    assert statuses(night)[6] == "cancelled"
    assert balances(players) == [400, 400, 400, 400, 500, 500, 500]
    assert not Account.objects.filter(chips=night.chips).exclude(balance=0).exists()
    assert (AuditEntry.objects.last().act, AuditEntry.objects.last().reason) == (
        "Took back a start",
        "Wrong game",
    )
    assert verify().ok
    with pytest.raises(Refused, match="not started"):
        take_back_start(night, by=organiser)


def test_whoever_came_or_left_since_can_stay_so(eventful, organiser):
    night, players, _before = eventful
    take_back_start(night, by=organiser, keep_changes=True)
    assert statuses(night) == ["cancelled", *["entered"] * 4, "waiting", "waiting"]
    assert balances(players) == [500, 400, 400, 400, 400, 500, 500]


def test_a_no_show_who_spent_the_refund_is_named_and_waits(eventful, organiser):
    night, players, _before = eventful
    post_order(ChipOrder(Reason.TAKE_BACK, [players[3]], 450, "Spent"), key="c" * 32, by=None)
    named = "Cannot pay the buy-in again, and so on the waiting list: Player 4."
    assert named in effects_on_entries(night, keep_changes=False)
    take_back_start(night, by=organiser)
    assert statuses(night)[3:5] == ["waiting", "entered"]
    assert balances(players)[3:5] == [50, 400]


@pytest.mark.parametrize("settings", [{"round_minutes": 30}, {"real_cards": True}, KNOCKOUT])
def test_the_tournament_is_as_it_was_and_waits_for_the_organiser(clock, organiser, settings):
    night = make_night(5, **settings)
    changing = ("holdup", "start_taken_back", "wake_at", "revision", "revised_at", "season_id")
    kept = [field.attname for field in Tournament._meta.fields if field.attname not in changing]
    before = Tournament.objects.values(*kept).get(pk=night.pk)
    for _again in range(2):
        start_now(night, by=None)
        pause(night, by=None)
        take_back_start(night, by=organiser)
        run_for(clock, 120)
        assert Tournament.objects.values(*kept).get(pk=night.pk) == before
        assert (played_rounds(night), unclosed_tables(night)) == ([], [])
    assert list(Tournament.objects.listed()) == [night]
    assert verify().ok


def test_one_that_was_started_long_before_its_time_keeps_that_time(clock, organiser):
    night = start_night(2, starts_at=timezone.now() + timedelta(hours=1))
    take_back_start(night, by=organiser)
    run_for(clock, 3599)
    assert not unclosed_tables(night)
    run_for(clock, 1)
    night.refresh_from_db()
    assert night.is_running and not night.start_taken_back


def test_void_hands_count_in_nothing_and_the_night_is_played_again_with_other_settings(organiser):
    night = start_night(2, PLAYER_LOSES)
    play_a_hand(night)
    take_back_start(night, by=organiser)
    assert [bool(hand.voided_at) for hand in Hand.objects.all()] == [True, True]
    reschedule(night, by=organiser, round_count=1, hands_per_round=1, starting_chips=200, table_size=2)
    start_now(night, by=organiser, shuffler=stacked(PLAYER_LOSES))
    play(table_of(night), "bet 10", "stand")
    play_until(night)
    assert sorted(scores(night).values()) == [-10, 10]
    assert [one.counts["hands"] for one in Figures.objects.all()] == [1, 1]
    assert verify().ok


def test_it_is_too_late_after_the_first_round_or_the_first_elimination(organiser):
    rounds = start_night(2, PLAYER_LOSES, hands_per_round=1, break_seconds=60)
    play_a_hand(rounds)
    knockout = start_night(3, **KNOCKOUT)
    play_until(knockout, lambda night: night.entries.filter(status="out").exists())
    for night, why in [(rounds, "first round is over"), (knockout, "has gone out")]:
        with pytest.raises(Refused, match=why):
            take_back_start(night, by=organiser)


def test_rulings_and_disputes_end_with_the_play(organiser, referee):
    night = start_night(3, PLAYER_LOSES)
    play_a_hand(night)
    first, second, third = night.entries.order_by("pk")
    dispute = open_dispute(first, by=organiser)
    penalty = rule(night, RulingDraft("penalty", entry=second, amount=5), reason="Late", by=referee)
    rule(night, RulingDraft("disqualify", entry=third), reason="Rude", by=referee)
    take_back_start(night, by=organiser)
    start_now(night, by=organiser)
    dispute.refresh_from_db()
    assert dispute.status == "void" and not dispute.holds.filter(released=False).exists()
    assert list(scores(night).values()) == [0, 0, 0]
    with pytest.raises(Refused, match="start was taken back"):
        rule(night, RulingDraft("undo", undoes=penalty), reason="A slip", by=referee)


def test_a_record_that_was_entered_by_mistake_can_then_be_merged_with_the_right_one(organiser):
    wrong, other, right = make_players(3)
    night = start_night([wrong, other], PLAYER_LOSES)
    play_a_hand(night)
    take_back_start(night, by=organiser)
    withdraw(night.entries.get(player=wrong), by=None)
    enter(night, right, by=None)
    merge(right, wrong, by=organiser)
    assert night.entries.count() == 2
    assert verify().ok


@pytest.mark.parametrize("play", [{}, {"real_cards": True}, {"real_cards": True, "format": "knockout"}])
def test_two_records_that_both_had_a_chair_before_the_start_was_taken_back_can_be_merged(organiser, play):
    night = start_night(4, game="seka", table_size=2, **play)
    right, wrong = (table.seats.first().participant.player for table in unclosed_tables(night))
    take_back_start(night, by=organiser)
    withdraw(night.entries.get(player=wrong), by=None)
    merge(right, wrong, by=organiser)
    assert night.entries.count() == 3
    assert verify().ok


@pytest.fixture
def playing(organiser):
    """The organiser, who is now a member too, and their opponent."""
    own, rival = make_players(2)
    User.objects.filter(pk=organiser.pk).update(player=own)
    organiser.refresh_from_db()
    return own, rival


def test_a_playing_organiser_needs_a_second_person_once_a_hand_has_ended(clock, organiser, playing):
    night, rival = start_night(list(playing), PLAYER_LOSES), login_for(playing[1])
    assert take_back_start(night, by=organiser)
    start_now(night, by=organiser, shuffler=stacked(PLAYER_LOSES))
    play_a_hand(night)

    def refusal_of(user):
        with pytest.raises(Refused) as refusal:
            consent_to_take_back(night, by=user)
        return refusal.value.code

    assert refusal_of(rival) == "not_asked"
    assert not take_back_start(night, by=organiser)
    assert (refusal_of(organiser), refusal_of(login_for(*make_players(1)))) == ("own_request", "forbidden")
    clock.shift(timedelta(minutes=5))
    assert refusal_of(rival) == "not_asked"
    take_back_start(night, by=organiser)
    stop_asking(night, by=organiser)
    assert refusal_of(rival) == "not_asked"
    assert unclosed_tables(night)

    take_back_start(night, by=organiser)
    consent_to_take_back(night, by=rival)
    assert not unclosed_tables(night)
    assert list(AuditEntry.objects.order_by("pk").values_list("act", "actor_id"))[-2:] == [
        ("Agreed to take back a start", rival.pk),
        ("Took back a start", organiser.pk),
    ]


@pytest.mark.parametrize(
    "seconds, counted, alone", [(119, False, True), (120, False, False), (0, True, False)]
)
def test_with_real_cards_consent_is_needed_after_two_minutes_or_a_result(
    clock, organiser, playing, seconds, counted, alone
):
    night = start_night(list(playing), real_cards=True)
    clock.shift(timedelta(seconds=seconds))
    if counted:
        table = table_of(night)
        submit_result(table, {one.entry_id: 1000 for one in round_entries_at(table)}, by=None)
    assert take_back_start(night, by=organiser) == alone


def test_the_desk_asks_a_player_agrees_and_everyone_is_told(client, organiser, playing):
    night = start_night(list(playing), PLAYER_LOSES)
    play_a_hand(night)
    table, hand = table_of(night), Hand.objects.first()
    ask = reverse("admin:events_tournament_take_back_start", args=[night.pk])
    agree = reverse("lobby:consent", args=[night.pk])
    client.force_login(organiser)
    client.post(ask, form_for(ask, client.get(ask)))
    client.force_login(login_for(playing[1]))
    assert agree in client.get(reverse("lobby:table", args=[table.pk])).text
    client.post(agree, form_for(agree, client.get(agree)))
    for page, pk in [("tournament", night.pk), ("projector", night.pk), ("table", table.pk)]:
        assert "The start was taken back" in client.get(reverse(f"lobby:{page}", args=[pk]), follow=True).text
    assert "The start was taken back" in client.get("/").text
    replay = client.get(reverse("lobby:hand", args=[hand.pk])).text
    assert "start was taken back" in replay and reverse("lobby:tournament", args=[night.pk]) in replay


def test_every_row_that_hangs_on_a_tournament_or_an_entry_is_provided_for():
    """A new model that holds play must be set aside or deleted in `void_play`, and then be listed here."""
    set_aside = {"Round", "Table", "Adjustment", "AdjustmentLine", "RoundEntry"}
    staying = {"Entry", "Payment", "KeepApart", "Scorer", "Announcement", "SeriesNight", "Start", "Failure"}
    staying |= {"SeasonFinal", "SignUpLink"}
    ended = {"Dispute", "Dispute_involved", "Hold", "Ruling", "RulingEffect"}
    after_the_finish = {"Settlement", "Payout", "DealShare"}
    dropped = {"Act", "Bounty", "ChairChange", "ChairSwap", "Elimination"}
    related = {
        field.related_model.__name__
        for model in (Tournament, Entry)
        for field in model._meta.get_fields(include_hidden=True)
        if field.auto_created and field.is_relation
    }
    assert related == set_aside | staying | ended | dropped | after_the_finish


@pytest.mark.parametrize("real_cards", [False, True])
def test_the_holder_of_void_play_shows_nowhere(client, organiser, real_cards):
    night = start_night(2, PLAYER_LOSES, real_cards=real_cards)
    table = table_of(night)
    if not real_cards:
        play_a_hand(night)
    take_back_start(night, by=organiser)
    void = Tournament.objects.get(kind="void")
    Tournament.objects.filter(pk=void.pk).update(name="Hidden holder")
    player = night.entries.first().player
    client.force_login(login_for(player))
    for name in ("home", "tournaments", "calendar", "calendar_feed", "my_hands", "season", "statement"):
        assert "Hidden holder" not in client.get(reverse(f"lobby:{name}"), follow=True).text
    for name, pk in [("player", player.pk), ("table", table.pk), ("table_hands", table.pk)]:
        assert "Hidden holder" not in client.get(reverse(f"lobby:{name}", args=[pk])).text
    if real_cards:
        left_open = client.post(reverse("lobby:table_result", args=[table.pk]))
        assert left_open.url == reverse("lobby:tournament", args=[night.pk])
    assert client.get(reverse("lobby:tournament", args=[void.pk])).status_code == 404
    client.force_login(organiser)
    for name in ("admin:index", "admin:events_tournament_changelist"):
        assert "Hidden holder" not in client.get(reverse(name)).text
    lists = ("tournaments", "entries", "tables", "hands")
    assert [len(Caller(organiser).rows(f"{name}/")) for name in lists] == [1, 2, 0, 0]


def test_undoing_the_start_from_the_list_of_acts_needs_the_same_consent(organiser, playing):
    night = start_night(list(playing), PLAYER_LOSES)
    assert undo(night.acts.get(kind="start"), by=organiser).undone_at
    start_now(night, by=organiser, shuffler=stacked(PLAYER_LOSES))
    play_a_hand(night)
    with pytest.raises(Refused, match="second person"):
        undo(night.acts.standing().get(kind="start"), by=organiser)


def test_a_real_card_knockout_starts_afresh_once_its_elimination_is_undone(organiser):
    night = start_night(5, real_cards=True, **KNOCKOUT)
    first, second = table_of(night).round_entries.all()[:2]
    eliminate(first.entry, by=organiser, taken_by=second.entry)
    with pytest.raises(Refused, match="has gone out"):
        take_back_start(night, by=organiser)
    undo(night.acts.latest("pk"), by=organiser)
    take_back_start(night, by=organiser)
    start_now(night, by=organiser)
    assert statuses(night) == ["entered"] * 5
    assert verify().ok


def test_an_add_on_a_strike_out_and_a_new_buy_in_leave_everyone_at_the_new_price(organiser):
    players = players_with(500, 500, 500, 500)
    night = start_night(players, real_cards=True, buy_in=100, add_on_chips=30, add_on_price=25, **KNOCKOUT)
    first, second = night.entries.order_by("player")[:2]
    add_on(first, by=organiser)
    strike_out(second, by=organiser)
    reschedule(night, by=organiser, buy_in=80)
    assert balances(players) == [395, 500, 420, 420]
    take_back_start(night, by=organiser)
    assert balances(players) == [420] * 4
    start_now(night, by=organiser)
    add_on(first, by=organiser)
    assert balances(players) == [395, 420, 420, 420]
    assert sorted(night.rounds.get().round_entries.values_list("account__balance", flat=True)) == [
        60,
        60,
        60,
        90,
    ]
    assert verify().ok


def test_a_merge_keeps_an_entry_that_a_void_ruling_names(organiser, referee):
    wrong, right, *others = make_players(4)
    night = start_night([wrong, *others])
    ruling = rule(
        night, RulingDraft("disqualify", entry=night.entries.get(player=wrong)), reason="Who?", by=referee
    )
    take_back_start(night, by=organiser)
    withdraw(night.entries.get(player=wrong), by=None)
    entered = enter(night, right, by=None)
    with pytest.raises(Refused, match="Withdraw one of them"):
        merge(right, wrong, by=organiser)
    withdraw(entered, by=None)
    merge(right, wrong, by=organiser)
    assert night.entries.get(player=right).pk == ruling.entry_id
