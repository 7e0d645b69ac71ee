import io
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from openpyxl import load_workbook

from league.desk.urls import treasury_pages
from league.ledger.models import Account, Check, Reason
from league.ledger.opening_balances import give_opening_chips
from league.ledger.statements import Period, Statement, account_of
from league.ledger.treasury import ChipOrder, post_order
from league.players.club import change_club
from league.players.sign_in import login_for
from league.site.tasks import check_books
from tests.nights import make_night, make_players, start_night
from tests.tournaments.disputes.cases import TwoTables
from tests.tournaments.payouts.books import balances, entries, finished_night, issue, rescore
from tournaments.desk.urls import payout_pages
from tournaments.payouts.holds import hold
from tournaments.payouts.settlement import pay
from tournaments.tables.models import Hand


def at(name, *args):
    namespace = "payouts" if name in [page.name for page in payout_pages] else "treasury"
    return reverse(f"{namespace}:{name}", args=args)


def addresses(night):
    entry = entries(night)[0]
    account, posting = account_of(entry.player_id).pk, issue([entry.player], 1).pk
    arguments = {"member": [entry.player_id], "pay_one": [night.pk, entry.pk]}
    arguments |= {
        "account": [account],
        "account_export": [account, "xlsx"],
        "payout_export": [night.pk, "csv"],
    }
    arguments |= {name: [night.pk] for name in ("payout", "pay", "tournament_accounts")}
    arguments |= {name: [posting] for name in ("posting", "reverse")}
    arguments |= {name: ["csv"] for name in ("balances_export", "journal_export")}
    pages = [*treasury_pages, *payout_pages]
    return [at(one.name, *arguments.get(one.name, [])) for one in pages if one.name != "check"]


def test_every_page_opens_for_the_treasurer_and_for_no_other_role(desk, night, organiser, referee):
    urls = addresses(night)
    assert {desk.get(url).status_code for url in urls} == {200}
    for user in (organiser, referee):
        desk.force_login(user)
        assert {desk.post(url).status_code for url in [*urls, at("check")]} == {403}


def test_no_page_makes_more_queries_for_more_rows(desk):
    def queries(night):
        urls = [*addresses(night), reverse("trail:list"), reverse("admin:index")]
        with CaptureQueriesContext(connection) as made:
            for url in urls:
                desk.get(url)
        return len(made)

    assert queries(finished_night((2, 1))) == queries(finished_night(range(8, 0, -1)))


def test_a_statement_runs_from_its_opening_to_its_closing_balance_by_the_clubs_days(clock, desk):
    (player,) = make_players(1)
    # In Berlin: 19:00 and 23:30 on the 15th, 00:30 and 23:30 on the 16th, 00:30 on the 17th.
    for hours, amount in ((0, 100), (4.5, 20), (1, 3), (23, -50), (1, 7)):
        clock.shift(timedelta(hours=hours))
        kind = Reason.ISSUE if amount > 0 else Reason.TAKE_BACK
        post_order(ChipOrder(kind, [player], abs(amount), "=Why"), key=str(amount), by=None)
    period = {"since": "2027-01-16", "until": "2027-01-16"}
    shown = desk.get(at("member", player.pk), period).context
    assert (shown["statement"].opening, shown["statement"].closing) == (120, 73)
    assert [(line.change, line.balance) for line, *_links in shown["lines"]] == [(-50, 73), (3, 123)]
    file = desk.get(at("account_export", account_of(player.pk).pk, "xlsx"), period).content
    rows = list(load_workbook(io.BytesIO(file)).active.iter_rows(min_row=2))
    assert [row[5].value for row in rows] == [120, 123, 73, 73]
    assert (rows[1][2].value, rows[1][2].data_type) == ("=Why", "s")


def test_the_running_balance_carries_over_from_page_to_page(club):
    issue(make_players(60), 2)
    statement = Statement(Account.objects.get(kind="issuer"), Period(date(2000, 1, 1)))
    lines = statement.page("1")[1] + statement.page("2")[1]
    assert [line.balance for line in lines] == list(range(-120, 0, 2))


@pytest.mark.parametrize(
    "period", [{"since": "soon"}, {"until": "9999-12-31"}, {"since": "2027-02-01", "until": "2027-01-01"}]
)
def test_a_bad_period_is_refused_beside_its_field(desk, period):
    assert "field-error" in desk.get(at("journal"), period).text


def test_each_line_links_to_its_cause(desk, night):
    pay(night, by=None)
    player = entries(night)[0].player
    club_lines = desk.get(at("member", player.pk)).context["lines"]
    first = club_lines[-1][0].transfer.posting_id
    assert [url for _line, url, _ruling in club_lines] == [at("payout", night.pk)] * 2 + [
        at("posting", first)
    ]
    pot_lines = desk.get(at("account", Account.objects.get(kind="pot").pk)).context["lines"]
    assert {url for _line, url, _ruling in pot_lines} == {reverse("lobby:hand", args=[Hand.objects.get().pk])}


def test_a_player_sees_their_own_statement_and_no_hidden_name(client, night):
    first, second = (entry.player for entry in entries(night)[:2])
    change_club(by=None, nicknames_only=True)
    pay(night, by=None)
    post_order(ChipOrder(Reason.MOVE, [first], 7, "A gift", second), key="gift", by=None)
    assert client.get(reverse("lobby:statement")).status_code == 302
    client.force_login(login_for(first))
    page = client.get(reverse("lobby:statement"))
    assert [line.balance for line, *_links in page.context["lines"]] == [507, 500, 0, 250]
    assert reverse("lobby:tournament", args=[night.pk]) in page.text
    for text in (page.text, client.get(reverse("lobby:statement_export", args=["csv"])).text):
        assert ("A gift" in text, second.name in text, "/admin/" in text) == (True, False, False)


def test_balances_are_searched_and_filtered(desk):
    players = make_players(3)
    give_opening_chips({players[0].pk: 50, players[1].pk: -20}, by=None)

    def found(**asked):
        return [(one.name, one.balance) for one in desk.get(at("balances"), asked).context["page"]]

    assert found(order="balance") == [("Player 2", -20), ("Player 3", 0), ("Player 1", 50)]
    assert found(show="debt") == found(q="player 2") == [("Player 2", -20)]
    assert desk.get(at("balances_export", "csv"), {"show": "none"}).text.splitlines()[1:] == ["Player 3;;0"]
    assert "Members in debt: 1" in desk.get(reverse("admin:index")).text


def test_the_payout_page_shows_a_hold_and_refuses_a_stale_preview(desk, night):
    hold(night, entries(night)[2:3], "Dispute about hand 1")
    assert at("payout", night.pk) in desk.get(reverse("admin:index")).text
    page = desk.get(at("payout", night.pk)).text
    assert ("Dispute about hand 1" in page, "Pay all: 800" in page) == (True, True)

    def preview():
        return {"confirmed": "yes", "previewed": desk.get(at("pay", night.pk)).context["previewed"]}

    stale = preview()
    rescore(night, (30, 40, 20, 10))
    assert "The preview has changed" in desk.post(at("pay", night.pk), stale, follow=True).text
    fresh = preview()
    for _time in range(2):
        desk.post(at("pay", night.pk), fresh)
    assert balances(night) == [300, 500, 0, 0]


def test_the_prizes_for_the_present_field_show_before_the_start(client, club):
    players = make_players(4)
    issue(players, 100)
    night = make_night(players, buy_in=100, fee=10, added_chips=15)
    page = client.get(reverse("lobby:tournament", args=[night.pk])).text
    for figure in (375, 225, 150):
        assert f'<strong class="num">{figure}</strong>' in page


def test_the_books_show_where_every_chip_is(desk):
    night = finished_night(fee=50)
    pay(night, by=None, entries=entries(night)[:1])
    shown = desk.get(at("books")).context
    assert shown["totals"] == {"issued": 1000, "members": 400, "debts": 0, "house": 200, "found": 1000}
    assert [pool.balance for pool in shown["pools"]] == [400]


def test_the_books_are_checked_once_a_night_and_after_days_switched_off(clock):
    # The clock starts at 19:00 in Berlin.
    for hours, checks in ((0, 1), (8, 1), (1, 2), (1, 2), (24 * 5, 3)):
        clock.shift(timedelta(hours=hours))
        check_books()
        assert Check.objects.exclude(finished_at=None).count() == checks


def test_the_nightly_check_waits_for_play_but_not_for_ever(clock):
    check_books()
    start_night(2)
    for checks in (1, 2):
        clock.shift(timedelta(hours=25))
        check_books()
        assert Check.objects.count() == checks


def test_a_check_that_was_asked_for_tells_the_treasurer_of_a_mismatch(desk, night):
    check_books()
    assert "The books agree. Hands replayed: 1." in desk.get(at("books")).text
    Account.objects.filter(kind="pool").update(balance=1001)
    assert "under way" in desk.post(at("check"), follow=True).text
    check_books()
    assert "holds 1001, and should hold 1000" in desk.get(at("books")).text
    assert "The books do not agree" in desk.get(reverse("admin:index")).text


def test_a_change_to_a_paid_prize_links_to_the_ruling_that_made_it(desk):
    case = TwoTables()
    pay(case.night, by=None)
    first = case.rule("disqualify", entry=case.a)
    rulings = [case.rule("undo", undoes=first), first]
    lines = desk.get(at("member", case.a.player_id)).context["lines"][:2]
    assert [line.change for line, *_links in lines] == [240, -240]
    assert [url for _line, url, _ruling in lines] == [
        reverse("admin:disputes_ruling_change", args=[one.pk]) for one in rulings
    ]
    assert desk.get(lines[0][1]).status_code == 200
    assert "Sample reason" in desk.get(reverse("trail:list"), {"q": case.night.name}).text
