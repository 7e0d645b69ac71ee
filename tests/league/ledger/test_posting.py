import pytest
from django.db import DatabaseError, connection, transaction

from league.audit.trail import record
from league.ledger.accounts import club_balance, issuer, member_account
from league.ledger.models import Account, Reason, Transfer
from league.ledger.posting import Leg, post
from league.refusals import Refused
from tests.harness.racing import race
from tests.nights import make_players, play, start_night, table_of


@pytest.fixture
def accounts(club):
    first, second = (member_account(player.pk) for player in make_players(2))
    post("opening", "Opening", [Leg(issuer().pk, first.pk, 100, Reason.ISSUE)])
    return first, second


def move(key, source, target, amount, **options):
    return post(key, "Test", [Leg(source.pk, target.pk, amount, Reason.MOVE)], **options)


def balances(accounts):
    return [club_balance(account.player_id) for account in accounts]


def test_a_key_posts_once(accounts):
    assert move("a", *accounts, 30) == move("a", *accounts, 30)
    assert balances(accounts) == [70, 30]


@pytest.mark.parametrize("amount", [-5, 101, 2.5, True, 10**30])
def test_a_bad_amount_moves_nothing(accounts, amount):
    with pytest.raises(Refused):
        move("a", *accounts, amount)
    assert balances(accounts) == [100, 0]


def test_kinds_of_chips_never_mix(accounts):
    with pytest.raises(Refused, match="never mix"):
        move("a", issuer("table:1"), accounts[0], 5)


def test_a_debt_needs_leave_and_credits_shrink_it(accounts):
    first, second = accounts
    move("a", first, second, 150, may_owe=True)
    move("b", second, first, 20)
    first.refresh_from_db()
    assert (first.balance, first.allowed_debt) == (-30, 30)
    with pytest.raises(Refused):
        move("c", first, second, 1)


def test_the_database_itself_refuses_an_overdraft(accounts):
    with pytest.raises(DatabaseError), transaction.atomic():
        Account.objects.filter(pk=accounts[1].pk).update(balance=-1)


@pytest.mark.parametrize("table", ["ledger_transfer", "ledger_posting", "tables_move", "audit_auditentry"])
def test_raw_sql_can_neither_change_nor_delete_history(club, table):
    play(table_of(start_night(2)), "pass")
    record(None, "Test")
    statements = [f"UPDATE {table} SET id = id", f"DELETE FROM {table}"]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            statements.append(f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}")
        else:
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
            statements.append(f"TRUNCATE {table} CASCADE")
        for statement in statements:
            with pytest.raises(DatabaseError, match="never changes or deletes"), transaction.atomic():
                cursor.execute(statement)


def test_racing_debits_never_overdraw(transactional_db, accounts):
    answers = race(*(lambda key=key: move(key, *accounts, 60) for key in "abcd"))
    assert sum(isinstance(answer, Refused) for answer in answers) == 3
    assert balances(accounts) == [40, 60]
    assert Transfer.objects.count() == 2
