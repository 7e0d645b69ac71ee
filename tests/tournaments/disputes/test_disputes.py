from datetime import timedelta

import pytest

from league.audit.models import AuditEntry
from league.players.sign_in import login_for
from tests.nights import make_players, run_for
from tests.tournaments.disputes.cases import TwoTables, refusal
from tournaments.disputes.opening import open_dispute, withdraw_dispute
from tournaments.disputes.permissions import hand_record, look_at_cards, name_arbiter, why_not_rule
from tournaments.payouts.settlement import pay


def test_a_dispute_holds_the_prizes_of_its_own_table_until_the_ruling(referee, treasurer):
    case = TwoTables()
    dispute = case.dispute()
    pay(case.night, by=treasurer)
    assert case.balances() == [0, 0, 160, 0]
    case.rule("dismiss", referee, dispute=dispute)
    pay(case.night, by=treasurer)
    assert case.balances() == [240, 0, 160, 0]


def test_automatic_payment_waits_for_every_dispute_and_then_follows(club, clock):
    club.pay_automatically = True
    club.save()
    case = TwoTables()
    first, second = case.dispute(), case.dispute(case.d, round=case.round)
    assert set(second.involved.all()) == {case.c, case.d}
    run_for(clock, 49 * 3600)
    case.rule("dismiss", dispute=first)
    assert case.balances() == [0, 0, 0, 0]
    withdraw_dispute(second, by=login_for(case.d.player))
    assert case.balances() == [240, 0, 160, 0]


def test_a_player_disputes_only_their_own_hand_one_at_a_time_and_in_time(clock):
    case = TwoTables()
    assert refusal(case.dispute, case.c) == "not_in_hand"
    assert refusal(open_dispute, case.b, by=login_for(case.a.player)) == "forbidden"
    assert refusal(case.dispute, complaint="x" * 2001) == "too_long"
    dispute = case.dispute()
    assert refusal(case.dispute, round=case.round) == "already_open"
    assert refusal(withdraw_dispute, dispute, by=login_for(case.a.player)) == "forbidden"
    case.rule("dismiss", dispute=dispute)
    clock.shift(timedelta(hours=48, seconds=-1))
    case.dispute()
    clock.shift(1)
    assert refusal(case.dispute, case.a) == "too_late"


def test_undoing_a_dismissal_opens_the_dispute_and_holds_the_prizes_again(treasurer):
    case = TwoTables()
    dispute = case.dispute()
    case.rule("undo", undoes=case.rule("dismiss", dispute=dispute))
    dispute.refresh_from_db()
    pay(case.night, by=treasurer)
    assert (dispute.status, case.balances()) == ("open", [0, 0, 160, 0])


def test_a_referee_who_plays_rules_only_if_the_club_allows_and_never_on_their_own_table(
    club, referee, organiser
):
    case = TwoTables()
    dispute = case.dispute()
    assert refusal(case.rule, "dismiss", organiser, dispute=dispute) == "forbidden"
    referee.player = case.c.player
    assert refusal(case.rule, "dismiss", referee, dispute=dispute) == "own_tournament"
    club.referees_may_play = True
    club.save()
    for kind, fields in [
        ("void", {"hand": case.other_hand}),
        ("penalty", {"entry": case.d, "amount": 5}),
        ("disqualify", {"entry": case.c}),
        ("move", {"entry": case.a, "receiver": case.c, "amount": 5, "round": case.round, "dispute": dispute}),
        ("undo", {"undoes": case.rule("disqualify", entry=case.d)}),
        ("dismiss", {"dispute": case.dispute(case.d, hand=case.other_hand)}),
    ]:
        assert refusal(case.rule, kind, referee, **fields) == "own_table"
    assert case.rule("void", referee, dispute=dispute).by == referee


def test_a_named_member_rules_on_that_case_and_nothing_else(organiser, referee):
    case = TwoTables()
    dispute, other = case.dispute(), case.dispute(case.d, hand=case.other_hand)
    [member] = make_players(1)
    login = login_for(member)
    assert refusal(name_arbiter, dispute, case.c.player, by=organiser) == "involved"
    assert refusal(name_arbiter, dispute, member, by=referee) == "forbidden"
    name_arbiter(dispute, member, by=organiser)
    assert why_not_rule(login, case.night, other) and why_not_rule(login, case.night)
    assert refusal(case.rule, "disqualify", login, entry=case.c, dispute=dispute) == "forbidden"
    assert refusal(case.rule, "void", login, hand=case.other_hand, dispute=dispute) == "forbidden"
    void = case.rule("void", login, dispute=dispute)
    assert refusal(case.rule, "disqualify", login, entry=case.a, dispute=dispute) == "dispute_closed"
    case.rule("undo", login, undoes=void)
    case.rule("penalty", login, entry=case.a, amount=5, dispute=dispute)
    assert (
        refusal(case.rule, "undo", login, undoes=case.rule("void", referee, dispute=dispute)) == "forbidden"
    )


@pytest.mark.parametrize("look", [look_at_cards, hand_record])
def test_hidden_cards_open_only_under_dispute_to_one_who_may_rule_and_on_record(look, referee, organiser):
    case = TwoTables()
    dispute = case.dispute()
    for outsider in (organiser, login_for(case.b.player)):
        assert refusal(look, dispute, by=outsider) == "forbidden"
    assert refusal(look, case.dispute(case.d, round=case.round), by=referee) == "not_disputed"
    assert look(dispute, by=referee)
    [seen] = AuditEntry.objects.filter(actor_id=referee.pk)
    assert (seen.subject_id, seen.details) == (dispute.pk, {"hand": case.hand.pk})
    case.rule("dismiss", dispute=dispute)
    assert refusal(look, dispute, by=referee) == "not_disputed"
