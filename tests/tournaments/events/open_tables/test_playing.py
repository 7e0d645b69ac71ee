import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from league import hooks
from league.ledger.accounts import club_balance
from league.ledger.models import Account
from league.ledger.verify import verify
from league.live.feeds import Viewer
from league.membership.guests import make_guest_again, make_member
from league.membership.merging import merge
from league.membership.retiring import retire
from league.messaging.models import Message, Services
from league.messaging.outbox import state_of
from league.players.club import change_club
from league.players.models import Player
from league.players.sign_in import login_for
from league.players.sign_in_codes import card_code
from league.refusals import Refused
from league.seasons.models import Night
from tests.nights import PLAYER_LOSES, PLAYER_WINS, deal_next, play, run_for, start_night, table_of
from tests.tournaments.api.callers import Caller
from tests.tournaments.events.open_tables.tables import balances, members, seated, stacks
from tournaments.clock.outages import beat
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.rulings import rule
from tournaments.events.models import Tournament
from tournaments.events.open_tables import chips, playing
from tournaments.events.open_tables.accounts import takings
from tournaments.events.open_tables.limits import change_limits
from tournaments.events.open_tables.playing import buy_chips, end_table, sit_down, stand_up, stay
from tournaments.lobby.moments import render_moments
from tournaments.notices.watching import queue_news
from tournaments.rehearsal.practice import start_practice
from tournaments.tables.presence import current_table


@pytest.fixture
def players(clock, monkeypatch):
    """They take the chairs in order, so in Bank the host banks first."""
    monkeypatch.setattr(playing, "draw_chair", lambda free, tournament: free[0])
    return members(4)


@pytest.fixture
def deal(clock):
    def after_the_gap(opened, deck=PLAYER_LOSES):
        clock.shift(4)
        deal_next(opened, deck)
        return table_of(opened)

    return after_the_gap


def refusal(act, *args, **kwargs):
    with pytest.raises(Refused) as raised:
        act(*args, **kwargs)
    return raised.value.code


def test_a_player_who_stands_up_in_mid_hand_finishes_it_and_takes_what_is_left(players, deal):
    anna, boris, vera, _ = players
    opened = seated(anna, boris)
    table = deal(opened)
    sit_down(opened, vera, 150, by=None)
    for player in (boris, vera, anna):
        stand_up(opened, player, by=None)
    stay(opened, anna, by=None)
    # Vera was not dealt in, so she need not wait.
    assert balances(players) == [800, 800, 1000, 1000]
    play(table, "bet 30", "stand")
    deal(opened)
    assert stacks(opened) == {anna.pk: 230} and balances(players) == [800, 970, 1000, 1000]
    stand_up(opened, anna, by=None)
    opened.refresh_from_db()
    assert opened.is_finished and balances(players) == [1030, 970, 1000, 1000]
    assert not Night.objects.exists() and not Tournament.objects.listed().exists() and verify().ok


def test_no_backup_is_downloaded_between_hands_since_it_holds_the_next_deck(players, client, organiser):
    opened = seated(players[0])
    client.force_login(organiser)
    assert "until play is over" in client.get(reverse("backups:list")).text
    stand_up(opened, players[0], by=None)
    assert "until play is over" not in client.get(reverse("backups:list")).text


def test_the_bank_passes_by_the_games_rule_and_not_to_whoever_takes_the_bankers_chair(players, deal):
    anna, boris, vera, _ = players
    opened = seated(anna, boris)
    play(deal(opened), "bet 10", "stand")
    play(deal(opened, PLAYER_WINS), "bet 10", "stand")
    play(deal(opened, "Kh Td 8s 9d"), "bet 10", "stand")
    stand_up(opened, boris, by=None)
    sit_down(opened, vera, 200, by=None)
    hands = deal(opened).hands.order_by("number").values_list("dealer", "dealer_reason")
    assert list(hands) == [(anna.pk, "lot"), (anna.pk, "won"), (boris.pk, "lost"), (anna.pk, "left")]


def test_a_player_with_no_chips_buys_again_within_the_limits_and_chips_bought_in_a_hand_wait(players, deal):
    anna, boris, *_ = players
    opened = seated(anna, boris, chips=100)
    play(deal(opened), "bet 100", "stand")
    assert deal(opened).is_idle and stacks(opened)[boris.pk] == 0
    assert refusal(buy_chips, opened, boris, 99, by=None) == "bad_amount"
    assert refusal(buy_chips, opened, boris, 901, by=None) == "not_enough_chips"
    buy_chips(opened, boris, 100, by=None)
    table = deal(opened)
    assert refusal(buy_chips, opened, anna, 801, by=None) == "bad_amount"
    buy_chips(opened, anna, 800, by=None)
    play(table, "bet 20", "stand")
    assert stacks(opened) == {anna.pk: 1020, boris.pk: 80} and verify().ok


def test_a_chair_with_no_chips_is_kept_for_five_hands(players, deal):
    anna, boris, vera, _ = players
    opened = seated(anna, boris, chips=100)
    play(deal(opened), "bet 100", "stand")
    sit_down(opened, vera, 500, by=None)
    for _hand in range(5):
        table = deal(opened)
        assert boris.pk in stacks(opened)
        play(table, "bet 10", "stand")
    deal(opened)
    assert boris.pk not in stacks(opened)


def test_those_who_are_away_get_their_chips_back_and_the_deserted_table_closes(players, clock):
    opened = seated(*players[:2], game="seka")
    for _minute in range(30):
        run_for(clock, 60)
    opened.refresh_from_db()
    assert opened.is_finished and sum(balances(players)) == 4000
    assert opened.entries.filter(payments__posting__label__endswith="stood up while away").exists()


def test_a_player_alone_waits_a_quarter_of_an_hour_not_counting_an_outage(players, clock):
    opened = seated(players[0])
    run_for(clock, 1)
    clock.shift(3600)
    beat()
    run_for(clock, 14 * 60)
    assert stacks(opened)
    run_for(clock, 61)
    assert not stacks(opened) and balances(players) == [1000] * 4


def test_a_tournaments_start_calls_a_player_away(players, deal):
    anna, boris, vera, _ = players
    opened = seated(anna, boris)
    table = deal(opened)
    night = start_night([boris, vera])
    assert current_table(boris.pk) == table_of(night).pk
    assert refusal(sit_down, opened, vera, 100, by=None) == "in_play"
    play(table, "bet 30", "stand")
    deal(opened)
    assert stacks(opened) == {anna.pk: 230} and club_balance(boris.pk) == 970


@pytest.mark.parametrize("how", ["staff", "switched off", "restored"])
def test_closing_returns_every_chip_and_only_a_restore_drops_the_hand(players, deal, how):
    opened = seated(*players[:2])
    table = deal(opened)
    if how == "restored":
        hooks.pause_all_play()
    else:
        end_table(opened, by=None) if how == "staff" else change_club(by=None, allows_open_tables=False)
        assert refusal(sit_down, opened, players[2], 100, by=None) in ("over", "switched_off")
        play(table, "bet 30", "stand")
    assert deal(opened).closed and verify().ok
    assert balances(players[:2]) == ([1000, 1000] if how == "restored" else [1030, 970])


def test_who_may_not_sit(players, organiser):
    anna, boris, vera, gleb = players
    opened = seated(anna)
    assert refusal(sit_down, opened, boris, 100, by=organiser) == "forbidden"
    assert refusal(stand_up, opened, anna, by=login_for(boris)) == "forbidden"
    assert refusal(seated, anna) == "in_play"
    for flag in ("is_event_guest", "is_practice_only", "retired"):
        Player.objects.filter(pk=vera.pk).update(**{flag: True})
        assert refusal(sit_down, opened, vera, 100, by=None) == "not_a_member"
        Player.objects.filter(pk=vera.pk).update(**{flag: False})
    for choices in ({"stake": 51}, {"chairs": 1}, {"preset": "none"}, {"house_rules": {"max_stake": 5}}):
        assert refusal(seated, gleb, **choices) == "bad_settings"
    change_limits(by=organiser, max_tables=1)
    assert refusal(seated, gleb) == "busy"
    assert balances(players) == [800, 1000, 1000, 1000]


def test_chairs_are_drawn_by_lot(club):
    assert {playing.draw_chair([0, 2, 3], Tournament(pk=1, seed=seed)) for seed in range(20)} == {0, 2, 3}


def test_sitting_down_ends_practice(players):
    opened, practice = seated(players[0]), start_practice(players[1], "bank")
    sit_down(opened, players[1], 100, by=None)
    assert current_table(players[1].pk) == table_of(opened).pk != practice.pk


def test_someone_seated_is_stood_up_before_they_are_retired_or_merged(players):
    anna, boris, vera, _ = players
    opened = seated(anna, boris)
    assert refusal(retire, boris, by=None) == "in_play"
    with pytest.raises(Refused, match="Stand them up first"):
        merge(vera, boris, by=None)
    stand_up(opened, boris, by=None)
    merge(vera, boris, by=None)
    sit_down(opened, vera, 100, by=None)
    assert club_balance(vera.pk) == 1900 and verify().ok


@pytest.mark.parametrize("keeps_the_first", [True, False])
def test_two_records_that_sat_at_one_table_in_turn_are_one_player_there(players, deal, keeps_the_first):
    anna, first, second, _ = players
    opened, hands = seated(anna), []
    for record in (first, second):
        sit_down(opened, record, 200, by=None)
        table = deal(opened)
        stand_up(opened, record, by=None)
        play(table, "bet 30", "stand")
        deal(opened)
        hands.append(table.last_hand)
    stand_up(opened, anna, by=None)
    with pytest.raises(Refused, match="cannot be one person"):
        merge(anna, first, by=None)
    total = sum(balances([first, second]))
    keep, drop = (first, second) if keeps_the_first else (second, first)
    merge(keep, drop, by=None)
    rows = [(row.entry.player, row.bought, row.result) for row in takings(opened)]
    assert rows == [(anna, 200, 2000 - total), (keep, 400, total - 2000)]
    for hand in hands:
        rule(opened, RulingDraft("void", hand=hand), reason="x", by=None)
    assert [row.result for row in takings(opened)] == [0, 0]
    assert club_balance(keep.pk) == 2000 and verify().ok


def test_a_merge_keeps_a_bar_from_the_table_and_is_refused_once_rulings_name_both(players):
    anna, *records = players
    opened = seated(anna, *records)
    for record in records:
        stand_up(opened, record, by=None)
    for record in records[1:]:
        rule(opened, RulingDraft("disqualify", entry=opened.entries.get(player=record)), reason="x", by=None)
    with pytest.raises(Refused, match="name both records"):
        merge(*records[1:], by=None)
    merge(*records[:2], by=None)
    assert refusal(sit_down, opened, records[0], 100, by=None) == "disqualified" and verify().ok


def test_a_tables_pool_is_not_called_a_prize_pool(players, client, treasurer):
    opened = seated(players[0])
    for user, page in ((login_for(players[0]), "lobby:statement"), (treasurer, "treasury:books")):
        client.force_login(user)
        assert f"Chips on the table · {opened}" in client.get(reverse(page)).text


def test_standing_up_and_closing_the_table_lock_every_account_in_the_first_batch(players, monkeypatch):
    opened, batches = seated(*players[:3]), []
    monkeypatch.setattr(chips, "lock_accounts", lambda ids: batches.append(set(ids)))
    change_club(by=None, allows_open_tables=False)
    stand_up(opened, players[2], by=None)
    assert stacks(opened) == {} and batches[0] == set.union(*batches)


def test_a_disputed_hand_is_voided_into_a_debt_that_the_statement_explains(players, deal, client, referee):
    anna, boris, *_ = players
    opened = seated(anna, boris, chips=1000)
    table = deal(opened)
    play(table, "bet 30", "stand")
    client.force_login(login_for(boris))
    client.post(reverse("lobby:dispute_hand", args=[table.last_hand_id]), {"complaint": "No signal"})
    dispute = opened.disputes.get()
    client.force_login(referee)
    case = client.get(reverse("admin:disputes_dispute_change", args=[dispute.pk])).text
    assert "No signal" in case and "Won or lost" in case and ">Prize<" not in case
    page = client.post(
        reverse("admin:disputes_dispute_rule", args=[dispute.pk]) + "?kind=void", {"reason": "x"}
    )
    assert "will owe them" in page.text
    rule(opened, RulingDraft("void", dispute), reason="A lost connection", by=referee)
    assert balances([anna, boris]) == [-30, 30]
    deal(opened)
    assert balances([anna, boris]) == [1000, 30]
    viewer = Viewer(player_id=anna.pk, language="en")
    assert "in debt is stood up to pay it" in render_moments(opened.pk, [viewer])[viewer].data

    client.force_login(login_for(anna))
    statement = client.get(reverse("lobby:statement")).text
    for words in ("Taken to a table", "Void the hand: A lost connection", "stood up to pay a debt"):
        assert words in statement
    assert client.get(reverse("lobby:tournament", args=[opened.pk])).url == f"/open-tables/{opened.pk}/"
    assert reverse("lobby:hand", args=[table.last_hand_id]) in client.get(reverse("lobby:my_hands")).text
    sheet = client.get(reverse("lobby:open_table_file", args=[opened.pk, "csv"])).text
    assert sheet.splitlines()[1].replace(";", ",") == "Player 1,1000,1030,0,-30,0"

    rule(
        opened,
        RulingDraft("penalty", entry=opened.entries.get(player=anna), amount=1001),
        reason="x",
        by=None,
    )
    assert refusal(sit_down, opened, anna, 100, by=None) == "in_debt" and verify().ok
    end_table(opened, by=None)
    page = client.get(reverse("lobby:open_table", args=[opened.pk])).text
    for words in ("You owe the club chips: 1.", "A lost connection", "(in club chips)"):
        assert words in page
    assert "the stack changed" not in page


def test_someone_who_is_made_a_guest_again_buys_no_more_and_is_stood_up(players, deal):
    anna, boris, vera, _ = players
    Player.objects.filter(pk=vera.pk).update(is_event_guest=True)
    opened = seated(anna, boris, make_member(vera, by=None))
    make_guest_again(vera, by=None)
    assert refusal(buy_chips, opened, vera, 50, by=None) == "leaving"
    deal(opened)
    assert set(stacks(opened)) == {anna.pk, boris.pk} and balances([vera]) == [1000]


@pytest.mark.parametrize("members_only", [False, True])
def test_a_friend_who_must_sign_in_first_comes_back_to_the_table(players, client, members_only):
    change_club(by=None, members_only=members_only)
    link, sign_in = f"/open-tables/{seated(players[0]).pk}/", reverse("players:sign_in_help")
    page = client.get(link, follow=True)
    if not members_only:
        page = client.get(BeautifulSoup(page.text, "html.parser").select_one("main .btn-primary")["href"])
    field = f'<input type="hidden" name="next" value="{link}">'
    assert field in page.text and field in client.post(sign_in, {"code": "1", "next": link}).text
    for wanted, reached in ((link, link), (f"{link}stand-up/", "/"), ("//example.org/", "/")):
        assert client.post(sign_in, {"code": card_code(players[1]), "next": wanted}).url == reached


def test_a_form_sent_twice_buys_once(players, client):
    opened = seated(*players[:2])
    client.force_login(login_for(players[1]))
    for _tap in range(2):
        client.post(f"/open-tables/{opened.pk}/", {"chips": 50, "more": 1, "csrfmiddlewaretoken": "a" * 64})
    assert stacks(opened)[players[1].pk] == 250


def test_verify_finds_chips_left_behind(players):
    opened = seated(*players[:2])
    table_of(opened).seats.filter(position=1).delete()
    Account.objects.filter(pk=opened.pool_id).update(balance=399)
    problems = " ".join(verify().problems)
    assert "holds 399, and should hold 400" in problems and "who have gone: 200" in problems


def test_a_group_is_told_only_if_the_club_wants_and_never_of_a_table_that_closed_at_once(players):
    Services.objects.create(pk=1, bot_name="sample_bot", group_id=-1)
    state_of("telegram-group")
    opened = seated(players[0])
    queue_news()
    assert not Message.objects.exists()
    change_limits(by=None, tell_groups=True)
    queue_news()
    assert Message.objects.get().text == "🃏 Open table 1: Bank\nCome and play. Stake: 10. Chairs: 4."
    stand_up(opened, players[0], by=None)
    queue_news()
    assert not Message.objects.exists()


def test_the_menus_show_the_link_only_where_it_is_on(club, client, organiser):
    client.force_login(organiser)
    pages = ("/", reverse("admin:events_tournament_changelist"))
    assert not any("/open-tables/" in client.get(page).text for page in pages)
    change_club(by=None, allows_open_tables=True)
    assert all("/open-tables/" in client.get(page).text for page in pages)


def test_the_api_lists_them_apart_from_tournaments_and_plays_them_as_any_table(players, deal):
    opened, gone = seated(*players[:2]), seated(players[2])
    end_table(gone, by=None)
    table, caller = deal(opened), Caller(players[1])
    assert [row["id"] for row in caller.rows("open-tables/")] == [opened.pk, gone.pk]
    [row] = caller.rows("open-tables/?closed=false&limit=1")
    assert (row["table"], row["stake"], row["free_chairs"]) == (table.pk, 10, 2)
    assert caller.rows("tournaments/") == [] and caller.get("me/")["table"] == table.pk
    caller.post(f"tables/{table.pk}/moves/", {"move": "bet", "amount": 30, "version": table.version})
    play(table, "stand")
    own = caller.rows(f"open-tables/{opened.pk}/players/")[1]
    assert (own["stack"], own["result"]) == (170, -30)
    assert caller.post("disputes/", {"entry": own["entry"], "hand": table.last_hand_id})["status"] == "open"
