"""Players and staff can see what a dispute holds, and why a figure changed."""

from importlib import import_module
from unittest import mock

from django.apps import apps
from django.urls import reverse
from django.utils.html import strip_tags

from league.players.members import change_player
from league.players.sign_in import login_for
from tests.tournaments.api.callers import Caller
from tests.tournaments.disputes.cases import TwoTables
from tournaments.disputes.models import RulingEffect
from tournaments.events.organiser_actions import cancel
from tournaments.payouts.settlement import pay


def page(client, entry, name, *args):
    client.force_login(login_for(entry.player))
    return client.get(reverse(f"lobby:{name}", args=args)).text


def test_a_dispute_says_that_prizes_are_held_only_while_they_are(client, treasurer):
    case = TwoTables()
    assert "are held" in page(client, case.b, "dispute_hand", case.hand.pk)
    pay(case.night, by=treasurer)
    before = page(client, case.b, "dispute_hand", case.hand.pk)
    case.dispute()
    for text in (before, page(client, case.b, "my_disputes")):
        assert "have been paid" in text and "are held" not in text and "Play goes on" not in text


def test_a_night_with_no_pool_holds_no_prizes(client, club):
    case = TwoTables(buy_in=0)
    case.dispute()
    assert "has no prizes" in page(client, case.b, "my_disputes")


def test_cancelling_a_night_ends_its_disputes(client, organiser):
    case = TwoTables(finish=False)
    dispute = case.dispute()
    Caller(organiser).post(f"tournaments/{case.night.pk}/cancel/")
    dispute.refresh_from_db()
    assert dispute.status == "cancelled" and not dispute.holds.filter(released=False).exists()
    text = page(client, case.b, "my_disputes")
    assert "the tournament was cancelled" in text and "are held" not in text
    assert "with the referee" not in page(client, case.b, "home")


def test_whoever_a_ruling_at_another_table_touches_can_read_it_and_the_trail_finds_them(client, treasurer):
    case = TwoTables()
    pay(case.night, by=treasurer)
    # This puts d on +50, above a, who played at the other table.
    ruling = case.rule("move", entry=case.c, receiver=case.d, amount=70, round=case.round)
    assert case.balances() == [160, 0, 0, 240]

    statement = page(client, case.a, "statement")
    assert "Move table chips: Sample reason" in statement and f"#ruling-{ruling.pk}" in statement
    rulings = strip_tags(page(client, case.a, "my_disputes"))
    assert "Sample reason" in rulings and "Your place: 1 → 2" in rulings and "Your prize: −80" in rulings

    client.force_login(treasurer)

    def found(words):
        acts = client.get(reverse("trail:list"), {"q": words}).context["acts"]
        return {act.entry.act: "; ".join(act.details) for act in acts}

    assert f"{case.a.player.name} (−80)" in found("80")["Corrected paid prizes"]
    assert f"{case.c.player.name} (−70)" in found("70")["Made a ruling"]
    change_player(case.a.player, name="Ada Sample", by=None)
    assert {"Made a ruling", "Corrected paid prizes"} <= found("Ada").keys()


def test_an_upgrade_explains_past_prize_changes_and_ends_disputes_of_cancelled_nights(treasurer):
    upgrade = import_module("tournaments.disputes.migrations.0004_explain_past_rulings")
    paid, cancelled = TwoTables(), TwoTables(finish=False)
    pay(paid.night, by=treasurer)
    with mock.patch.object(RulingEffect.objects, "bulk_create"):
        ruling = paid.rule("move", entry=paid.c, receiver=paid.d, amount=70, round=paid.round)
    dispute = cancelled.dispute()
    cancel(cancelled.night, by=None)

    upgrade.explain_prize_changes(apps, None)
    upgrade.end_disputes_of_cancelled_nights(apps, None)
    changes = {effect.entry: effect.prize_change for effect in ruling.effects.all()}
    assert changes == {paid.a: -80, paid.c: -160, paid.d: 240}
    dispute.refresh_from_db()
    assert dispute.status == "cancelled" and not dispute.holds.filter(released=False).exists()
