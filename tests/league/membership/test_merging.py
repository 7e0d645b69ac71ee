from decimal import Decimal

import pytest

from league.ledger.accounts import club_balance, issuer, member_account
from league.ledger.models import Reason, Transfer
from league.ledger.opening_balances import give_opening_chips
from league.ledger.posting import Leg, post
from league.ledger.statements import Period, Statement
from league.ledger.verify import verify
from league.membership.merging import merge, player_foreign_keys
from league.players.members import add_player
from league.players.models import Player
from league.refusals import Forbidden, Refused
from league.seasons.lifecycle import close_season
from league.seasons.models import Rating
from tests.league.membership.conftest import is_signed_in, phone_of, played
from tests.nights import make_night, start_night
from tournaments.events.entries import withdraw
from tournaments.payouts.season_prizes import pay_season_prizes, set_season_pool
from tournaments.tables.models import Hand


@pytest.fixture
def twin(zoya):
    player = add_player("зоя редкая", by=None)
    give_opening_chips({player.pk: 700}, by=None)
    return player


def needs_preparing(field):
    """Whether the database might refuse a plain UPDATE of this key."""
    meta = field.model._meta
    unique = [*meta.unique_together, *(getattr(rule, "fields", ()) for rule in meta.constraints)]
    is_history = getattr(field.model, "append_only", False)
    return bool(field.unique or is_history or any(field.name in group for group in unique))


def test_every_key_to_a_player_that_could_clash_is_prepared_for():
    assert {str(field) for field in player_foreign_keys() if needs_preparing(field)} == {
        "players.User.player",
        "events.Entry.player",
        "events.Scorer.player",
        "messaging.Contact.player",
        "seasons.Placement.player",
        "seasons.Result.player",
    }
    assert "tables.Hand.dealer" in map(str, player_foreign_keys())


def test_a_merge_keeps_all_history_and_chips(desk, zoya, twin, rival):
    season = played(zoya, rival).season
    played(twin, rival)
    phone, chips = phone_of(zoya), club_balance(zoya.pk) + club_balance(twin.pk)
    points = sum(line.points for line in season.lines.exclude(player=rival))
    transfers = list(Transfer.objects.order_by("pk").values())
    address = f"/admin/members/{twin.pk}/merge/{zoya.pk}/"
    assert address in desk.get(f"/admin/members/{twin.pk}/merge/").text
    assert f">{chips:,}<" in desk.get(address).text

    desk.post(address, {"confirmed": "yes"})

    merged = Player.objects.exclude(pk=rival.pk).get()
    assert (merged.pk, merged.label, merged.email) == (twin.pk, "зоя редкая", "zoya@example.org")
    assert club_balance(twin.pk) == chips
    line = season.lines.get(player=twin)
    assert (line.played, line.points, Rating.objects.get(player=twin).matches) == (2, points, 2)
    assert {pk for hand in Hand.objects.all() for pk in hand.players} - {None} == {twin.pk, rival.pk}
    assert list(Transfer.objects.order_by("pk").values())[:-1] == transfers
    statement = Statement(member_account(twin.pk), Period(None, None))
    assert [line.balance for line in statement.lines()][:3] == [500, 1200, 1100]
    assert statement.closing == chips
    assert "Merged two records" in desk.get("/admin/trail/").text
    assert not is_signed_in(phone)
    assert verify().problems == []


def test_prizes_paid_to_the_removed_record_still_agree_with_the_books(zoya, twin, rival):
    night = played(zoya, rival, fee=50)
    set_season_pool(night.season, fee_share=Decimal(100), shares="60/40", by=None)
    close_season(night.season, by=None)
    pay_season_prizes(night.season, by=None)
    merge(twin, zoya, by=None)
    assert twin.season_prizes.exists()
    assert verify().problems == []


def test_a_debt_moves_too_and_no_chip_can_land_on_the_emptied_account(zoya):
    debtor = add_player("Zoya", by=None)
    give_opening_chips({debtor.pk: -800}, by=None)
    emptied = member_account(debtor.pk)
    merge(zoya, debtor, by=None)
    assert club_balance(zoya.pk) == -300
    with pytest.raises(Refused, match="merged"):
        post("late", "Late", [Leg(issuer().pk, emptied.pk, 5, Reason.ISSUE)])
    with pytest.raises(Refused, match="no longer exists"):
        merge(zoya, debtor, by=None)
    assert verify().problems == []


@pytest.mark.parametrize("withdrawn", [0, 1])
def test_someone_entered_twice_is_merged_once_one_entry_is_withdrawn(zoya, twin, withdrawn):
    night = make_night([zoya, twin], buy_in=100)
    with pytest.raises(Refused, match="Withdraw one"):
        merge(zoya, twin, by=None)
    withdraw(night.entries.in_order()[withdrawn], by=None)
    merge(zoya, twin, by=None)
    assert (night.entries.get().is_active, club_balance(zoya.pk)) == (True, 1100)
    assert verify().problems == []


@pytest.mark.parametrize(
    ("situation", "why"),
    [
        (lambda zoya, twin, rival: played(zoya, twin), "Both played"),
        (lambda zoya, twin, rival: start_night([twin, rival]), "being played"),
        (
            lambda zoya, twin, rival: close_season(
                played(zoya, rival) and played(twin, rival).season, by=None
            ),
            "Reopen",
        ),
    ],
)
def test_a_merge_that_would_spoil_results_is_refused(zoya, twin, rival, referee, situation, why):
    with pytest.raises(Forbidden):
        merge(zoya, twin, by=referee)
    situation(zoya, twin, rival)
    with pytest.raises(Refused, match=why):
        merge(zoya, twin, by=None)
    assert Player.objects.count() == 3


def test_the_pages_of_a_merged_record_lead_to_the_kept_one(client, zoya, twin, rival):
    season = played(zoya, rival).season
    kept = add_player("Zoya", by=None)
    merge(twin, zoya, by=None)
    merge(kept, twin, by=None)
    for page in ("/players/{}/", "/players/{}/results/", f"/season/{season.pk}/players/{{}}/"):
        answer = client.get(page.format(zoya.pk), follow=True)
        assert (answer.redirect_chain, answer.status_code) == ([(page.format(kept.pk), 301)], 200)
    assert client.get(f"/players/{kept.pk + 1}/").status_code == 404
