import pytest
from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from league.ledger.verify import verify
from league.seasons.models import Result
from league.seasons.schemes import points_for
from tests.harness.racing import race
from tests.nights import PLAYER_LOSES, PLAYER_WINS, deal_next, make_night, play, scores, start_night, table_of
from tests.tournaments.disputes.cases import TwoTables, fold_out, refusal, ruled
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.models import Ruling
from tournaments.disputes.rulings import preview, rule
from tournaments.disputes.views.ruling import consequences
from tournaments.events.entries import withdraw
from tournaments.events.real_cards import confirm_round, submit_result
from tournaments.events.standings import standings
from tournaments.payouts.settlement import pay


def stacks(round, *entries):
    return [round.round_entries.get(entry=entry).account.balance for entry in entries]


def previewed_scores(night, draft, entry):
    lines = preview(night, draft, by=None).lines
    return [(line.before.score, line.after.score) for line in lines if line.entry == entry]


def season_lines(case):
    results = {result.player_id: result for result in Result.objects.all()}
    found = [results.get(entry.player_id) for entry in case.entries]
    return [
        result and (result.place, points_for(case.night.season, result.night, result.place, result.shared_by))
        for result in found
    ]


def test_scores_of_40_and_3_with_a_penalty_of_5_between_them_make_38(client, referee):
    night = start_night(
        2, PLAYER_LOSES, table_size=2, round_count=2, hands_per_round=1, house_rules={"min_stake": 1}
    )
    table = table_of(night)
    entry = night.entries.get(player=table.players[0])
    play(table, "bet 40", "stand")
    deal_next(night)
    ruled(night, "penalty", referee, entry=entry, amount=5)
    deal_next(night, PLAYER_WINS)
    table = table_of(night)
    assert table.players[1] == entry.player_id
    play(table, "bet 3", "stand")
    deal_next(night)
    assert night.is_finished and scores(night)[entry.player_id] == 38
    assert ">+38<" in client.get(reverse("lobby:tournament", args=[night.pk])).text


def test_an_undone_disqualification_leaves_all_as_before_and_both_on_record(referee, treasurer):
    case = TwoTables()
    pay(case.night, by=treasurer)
    before = ([240, 0, 160, 0], [(1, 4), (4, 1), (2, 3), (3, 2)])
    assert (case.balances(), season_lines(case)) == before
    ruling = case.rule("disqualify", referee, entry=case.a)
    assert (case.balances(), season_lines(case)) == ([0, 0, 240, 160], [None, (3, 2), (1, 4), (2, 3)])
    case.rule("undo", referee, undoes=ruling)
    assert (case.balances(), season_lines(case)) == before
    assert [one.kind for one in Ruling.objects.order_by("pk")] == ["disqualify", "undo"]
    assert refusal(case.rule, "undo", undoes=ruling) == "already_undone"
    assert verify().ok


def test_the_preview_of_a_late_ruling_is_what_then_happens(treasurer):
    case = TwoTables()
    pay(case.night, by=treasurer)
    lines = preview(case.night, RulingDraft("void", hand=case.hand), by=None).lines
    assert {
        line.entry: (line.after.place, line.after.prize, line.after.points, line.difference) for line in lines
    } == {
        case.c: (1, 240, 4, 80),
        case.a: (2, 80, 2.5, -160),
        case.b: (2, 80, 2.5, 80),
        case.d: (4, 0, 1, 0),
    }
    assert case.balances() == [240, 0, 160, 0]
    case.rule("void", hand=case.hand)
    assert (case.balances(), season_lines(case)) == ([80, 80, 240, 0], [(2, 2.5), (2, 2.5), (1, 4), (4, 1)])
    assert stacks(case.round, case.a, case.b) == [1040, 960]


def test_a_preview_posts_nothing_that_another_dispute_holds_until_that_is_dismissed(treasurer):
    case = TwoTables()
    pay(case.night, by=treasurer)
    own, other = case.dispute(), case.dispute(case.d, hand=case.other_hand)
    for draft, posted, balances in [
        (RulingDraft("void", own), {case.a: -160, case.b: 80}, [80, 80, 160, 0]),
        (RulingDraft("dismiss", other), {case.c: 80}, [80, 80, 240, 0]),
    ]:
        lines = preview(case.night, draft, by=None).lines
        assert {line.entry: line.difference for line in lines if line.difference} == posted
        case.rule(draft.kind, dispute=draft.dispute)
        assert case.balances() == balances


def test_a_prize_that_was_spent_is_owed_and_the_referee_is_warned(treasurer):
    case = TwoTables()
    pay(case.night, by=treasurer)
    make_night([case.a.player], buy_in=200)
    draft = RulingDraft("disqualify", entry=case.a)
    assert "will owe" in " ".join(consequences(case.night, draft, preview(case.night, draft, by=None)))
    case.rule("disqualify", entry=case.a)
    assert case.balances() == [-200, 0, 240, 160] and verify().ok
    assert refusal(make_night, [case.a.player], buy_in=1) == "not_enough_chips"


def test_a_hand_is_void_once_until_that_is_undone(club):
    case = TwoTables()
    void = case.rule("void", hand=case.hand)
    assert refusal(case.rule, "void", hand=case.hand) == "already_void"
    case.rule("undo", undoes=void)
    case.rule("void", hand=case.hand)
    assert scores(case.night)[case.a.player_id] == 0


@pytest.mark.parametrize("meanwhile", ["payment", "ruling"])
def test_a_stale_preview_is_refused(club, meanwhile):
    case = TwoTables()
    draft = RulingDraft("void", hand=case.hand)
    seen = preview(case.night, draft, by=None).fingerprint
    pay(case.night, by=None) if meanwhile == "payment" else case.rule("penalty", entry=case.d, amount=1)
    assert refusal(rule, case.night, draft, reason="Misdeal", by=None, previewed=seen) == "stale_preview"


def test_chips_move_between_hands_and_a_seat_gives_up_no_more_than_it_has(club):
    case = TwoTables(finish=False, hands_per_round=3)
    draft = RulingDraft("move", round=case.round, entry=case.b, receiver=case.a, amount=5000)
    seen = preview(case.night, draft, by=None)
    assert [(line.after.stack, line.after.score) for line in seen.lines if line.after.stack is not None] == [
        (2000, 5040),
        (0, -5040),
    ]
    deal_next(case.night, PLAYER_LOSES)
    rule(case.night, draft, reason="Sample reason", by=None, previewed=seen.fingerprint)
    deal_next(case.night)
    assert stacks(case.round, case.a, case.b) == [1040, 960]
    play(case.hand.table, "bet 10", "stand")
    total = scores(case.night)[case.a.player_id]
    deal_next(case.night)
    assert stacks(case.round, case.a, case.b) == [2000, 0]
    assert scores(case.night)[case.a.player_id] == total and abs(total - 5040) == 10
    assert verify().ok


def test_under_scoring_by_place_a_penalty_is_chips_in_a_round_or_points_off_the_total(club):
    case = TwoTables(scoring="place")
    case.rule("penalty", entry=case.a, amount=81, round=case.round)
    case.rule("penalty", entry=case.c, amount=30)
    assert [scores(case.night)[entry.player_id] for entry in case.entries] == [0, 100, 70, 0]


def test_a_knockout_drops_what_a_seat_cannot_give_and_once_over_takes_only_disqualifications(club):
    night = start_night(2, format="knockout", game="seka", table_size=2)
    table = table_of(night)
    first, second = (night.entries.get(player=pk) for pk in table.players)
    draft = {"entry": first, "receiver": second, "amount": 5000}
    lines = preview(night, RulingDraft("move", **draft), by=None).lines
    assert [(line.entry, line.after.stack, line.after.place) for line in lines] == [
        (second, 2000, 1),
        (first, 0, 2),
    ]
    ruled(night, "move", **draft)
    fold_out(table)
    deal_next(night)
    assert night.is_finished and [row.score for row in standings(night)] == [2000, 0]
    assert refusal(ruled, night, "penalty", entry=second, amount=5) == "knockout_over"
    ruled(night, "disqualify", entry=second)
    assert [(row.entry, row.place) for row in standings(night)] == [(first, 1), (second, None)]


def test_bad_rulings_are_refused_and_change_nothing(club):
    case, other = TwoTables(), TwoTables()
    for code, kind, fields in [
        *(("bad_amount", "penalty", {"entry": case.a, "amount": bad}) for bad in (0, -5, 1.5, 10**30)),
        ("bad_entry", "disqualify", {"entry": other.a}),
        ("bad_hand", "void", {"hand": other.hand}),
        ("bad_round", "penalty", {"entry": case.a, "amount": 5, "round": other.round}),
        ("bad_dispute", "dismiss", {"dispute": other.dispute()}),
        ("same_player", "move", {"entry": case.a, "receiver": case.a, "amount": 5, "round": case.round}),
        ("bad_table", "correct", {"table": case.hand.table}),
        ("dispute_closed", "dismiss", {}),
        ("bad_kind", "pardon", {}),
    ]:
        assert refusal(case.rule, kind, **fields) == code
    assert (
        refusal(rule, case.night, RulingDraft("void", hand=case.hand), reason=" \n", by=None) == "no_reason"
    )
    assert not Ruling.objects.exists() and not case.night.adjustments.exists()


@pytest.mark.parametrize("sql", ["UPDATE disputes_ruling SET reason = ''", "DELETE FROM disputes_ruling"])
def test_sql_can_neither_change_nor_delete_a_ruling(club, sql):
    case = TwoTables()
    case.rule("void", hand=case.hand)
    with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
        connection.cursor().execute(sql)


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_two_requests_at_one_moment_rule_once(referee):
    case = TwoTables()
    draft = RulingDraft("penalty", entry=case.a, amount=5)
    seen = preview(case.night, draft, by=referee).fingerprint
    first, second = race(*[lambda: rule(case.night, draft, reason="Late", by=referee, previewed=seen)] * 2)
    assert first == second == Ruling.objects.get()
    assert scores(case.night)[case.a.player_id] == 35


def test_a_real_cards_result_is_corrected_after_its_round_in_scores_only(club):
    night = start_night(2, real_cards=True, round_count=1)
    table, round = table_of(night), night.rounds.get()
    first, second = night.entries.order_by("pk")
    submit_result(table, {first.pk: 1300, second.pk: 700}, by=None)
    swapped = {"table": table, "chips": {first.pk: 700, second.pk: 1300}}
    assert refusal(ruled, night, "correct", **swapped) == "round_open"
    confirm_round(night, by=None)
    ruled(night, "penalty", entry=first, amount=5, round=round)
    correction = ruled(night, "correct", **swapped)
    assert (scores(night)[first.player_id], stacks(round, first)) == (-305, [1300])
    assert refusal(ruled, night, "correct", **swapped) == "no_change"
    ruled(night, "undo", undoes=correction)
    short = {"table": table, "chips": {first.pk: 1200, second.pk: 700}}
    assert refusal(ruled, night, "correct", **short) == "does_not_add_up"
    ruled(night, "correct", **short, accept_difference=True)
    assert scores(night) == {first.player_id: 195, second.player_id: -300}


@pytest.mark.parametrize(
    ("absence_score", "leaver", "before"),
    [(None, "a", -40), (None, "b", -40), (-300, "a", -300), (0, "b", -40)],
)
@pytest.mark.parametrize("left_first", [True, False])
def test_a_penalty_costs_its_full_amount_on_top_of_the_absence_score(
    club, absence_score, leaver, before, left_first
):
    case = TwoTables(finish=False, hands_per_round=3, gap_seconds=60, absence_score=absence_score)
    entry = getattr(case, leaver)
    if not left_first:
        penalty = case.rule("penalty", entry=entry, amount=25, round=case.round)
        deal_next(case.night)
    withdraw(entry, by=None)
    deal_next(case.night)
    if left_first:
        draft = RulingDraft("penalty", entry=entry, amount=25, round=case.round)
        assert previewed_scores(case.night, draft, entry) == [(before, before - 25)]
        penalty = case.rule("penalty", entry=entry, amount=25, round=case.round)
        deal_next(case.night)
    assert scores(case.night)[entry.player_id] == before - 25
    assert previewed_scores(case.night, RulingDraft("undo", undoes=penalty), entry) == [(before - 25, before)]
    case.rule("undo", undoes=penalty)
    assert scores(case.night)[entry.player_id] == before


def test_a_penalty_counts_in_a_round_of_timeouts_and_leaves_the_others_absence_score_alone(club):
    case = TwoTables()
    case.round.round_entries.filter(entry__in=[case.a, case.c]).update(all_timed_out=True)
    case.rule("penalty", entry=case.a, amount=100, round=case.round)
    assert [scores(case.night)[entry.player_id] for entry in case.entries] == [-140, -40, -40, -20]


def test_a_correction_of_one_seat_is_no_penalty_for_a_player_who_left(club):
    night = start_night(3, real_cards=True, round_count=1)
    table, (leaver, second, third) = table_of(night), night.entries.order_by("pk")
    withdraw(leaver, by=None, left_early=True)
    deal_next(night)
    submit_result(table, {leaver.pk: 1400, second.pk: 700, third.pk: 1000}, by=None, reason="Miscounted")
    confirm_round(night, by=None)
    ruled(night, "correct", table=table, chips={leaver.pk: 1300, second.pk: 700, third.pk: 1000})
    assert scores(night)[leaver.player_id] == -300
