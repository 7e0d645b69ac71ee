"""Nothing that a viewer can read depends on a card that they may not see.

Everything is read twice, and between the readings the hidden cards and the decks are changed in the database.
Which cards a viewer may see is worked out here from the rules, and not from `tables.visibility`.
"""

import pytest
from django.test import Client

from games.record import read_record, replay
from league.players.models import Player
from league.players.sign_in import login_for
from league.players.sign_in_codes import card_code, group_digits
from tests.conftest import make_staff
from tests.tournaments.api.callers import Caller
from tests.tournaments.api.reading_everything import addresses, read, routes
from tests.tournaments.api.world import EMAIL, PHONE, World, undone_afterwards
from tournaments.tables.models import Hand, Table

pytestmark = pytest.mark.slow


def cards_open_to(player, hand, record):
    state = replay(read_record(record))
    if record["game"] == "bank":
        bank = state.bank if state.to_act is None else state.bank[:1]
        return {*bank, *(card for one in state.players for card in one.cards)}
    # No hand of Seka here reaches a showdown.
    if player is None or player.pk not in hand.players:
        return set()
    seat = hand.players.index(player.pk)
    in_the_dark = any(move.startswith(f"{seat} dark") for move in record["moves"])
    return set() if in_the_dark else set(state.betting.deal.cards[seat])


def swap_hidden_cards(player):
    """Move every hidden card of every deck on by four places, so that each place holds another rank."""
    for hand in Hand.objects.select_related("table"):
        in_play = hand.ended_at is None
        record = hand.table.record if in_play else hand.record
        shown, decks = cards_open_to(player, hand, record), []
        for deck in (deck.split() for deck in record["decks"]):
            hidden = [card for card in deck if card not in shown]
            others = iter(hidden[4:] + hidden[:4])
            decks.append(" ".join(card if card in shown else next(others) for card in deck))
        Hand.objects.filter(pk=hand.pk).update(record=hand.record | {"decks": decks})
        if in_play:
            Table.objects.filter(pk=hand.table_id).update(record=record | {"decks": decks})


def differing(before, after):
    assert before.keys() == after.keys()
    return {name for name in before if before[name] != after[name]}


def signed_in(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def everything(world, client):
    """Every route, aimed at the tables in play, at their hands, and at what has finished."""
    nights, seka_hand = [world.seka_night, world.bank_night], world.folded_hand
    seka_hand.refresh_from_db()
    rows = {
        "table": [world.seka, world.bank],
        "hand": [world.seka.hand, world.bank.hand, seka_hand],
        "tournament|prizes|ruling/add|dispute/open": nights,
        "dispute|case": [world.dispute],
        "ruling": [world.ruling],
        "player|member|balance|other": [world.player],
        "entr": [world.seka_night.entries.get(player=world.player)],
        "journal|posting": [seka_hand.posting],
        "account": [world.seka.pot],
        "season": [world.past.night.season],
        "night": world.past.night.season.nights.all(),
    }
    ids = {word: [row.pk for row in found] for words, found in rows.items() for word in words.split("|")}
    ids = dict(sorted((ids | {"number": [1]}).items(), key=lambda pair: -len(pair[0])))
    return read(client, [path for route in routes() for path in addresses(route, ids)])


@pytest.mark.parametrize("viewer", ["visitor", "dark", "player", "other_player", "staff"])
def test_no_page_route_or_stream_depends_on_a_hidden_card(clock, viewer):
    world = World()
    player = getattr(world, viewer, None)
    staff = make_staff("staff", "organiser", "referee", "treasurer") if viewer == "staff" else None
    client = signed_in(login_for(player) if player else staff)
    before = everything(world, client)
    answered = [name for name, (status, *_) in before.items() if status == 200]
    pages = [name for name in answered if name.startswith("/")]
    table = {f"/tables/{world.seka.pk}/", f"/api/v1/tables/{world.seka.pk}/"}
    table.add(f"stream table:{world.seka.pk}:{player.pk if player else ''}")
    assert table <= set(answered)
    assert (f"/admin/disputes/dispute/{world.dispute.pk}/" in pages) == (viewer == "staff")

    with undone_afterwards():
        swap_hidden_cards(player)
        assert differing({name: before[name] for name in answered}, read(client, pages)) == set()

    if viewer == "player":
        # The comparison can fail: it does notice a change to the cards that this player may see.
        swap_hidden_cards(None)
        after = read(client, [name for name in table if name.startswith("/")])
        assert all(before[name] != after[name] for name in table)


def test_only_a_dispute_over_a_finished_hand_opens_its_cards_and_only_to_the_referee(
    clock, organiser, referee, treasurer
):
    world = World()
    entry = world.seka_night.entries.get(player=world.dark)
    own = Caller(world.dark)
    assert own.refusal("post", "disputes/", {"entry": entry.pk, "hand": world.seka.hand_id})[0] == 400
    dispute = own.post("disputes/", {"entry": entry.pk, "hand": world.folded_hand.pk})["id"]
    paths = [
        path
        for route in routes()
        if "dispute" in route or "cases/" in route
        for path in addresses(route, {"": [dispute]})
    ]
    clients = [signed_in(user) for user in (login_for(world.dark), organiser, treasurer, referee)]
    before = [read(client, paths) for client in clients]
    swap_hidden_cards(world.dark)
    *others, judge = (
        differing(seen, read(client, paths)) for seen, client in zip(before, clients, strict=True)
    )
    assert others == [set(), set(), set()]
    assert f"/api/v1/disputes/{dispute}/hand-record/" in judge


def test_a_visitor_finds_no_contact_detail_and_no_way_to_sign_in(clock, organiser):
    world = World().with_what_is_not_dealt()
    token = Caller(world.player).token
    private = [EMAIL, PHONE, "9005550199", token.digest]
    for player in Player.objects.all():
        private += [player.link_token, card_code(player), group_digits(card_code(player))]

    def found_in(seen):
        text = repr(seen)
        return {secret for secret in private if secret in text}

    visitor = Client()
    seen = everything(world, visitor)
    seen |= read(visitor, ["/"], follow_links=True)
    assert f"/players/{world.player.pk}/" in seen and found_in(seen) == set()
    desk = [
        f"/api/v1/players/{world.player.pk}/membership/",
        f"/admin/players/player/{world.player.pk}/card/",
    ]
    assert {EMAIL, PHONE, world.player.link_token} <= found_in(read(signed_in(organiser), desk))
