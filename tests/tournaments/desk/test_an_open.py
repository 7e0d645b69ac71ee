"""An open: its sign-up link, the import of its list, and what its guests get and do not get."""

from collections import Counter
from itertools import combinations

import pytest
from bs4 import BeautifulSoup
from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from league.ledger.accounts import club_balance, issuer
from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.membership.guests import make_guest_again, make_member
from league.membership.merging import merge
from league.membership.roster_import import import_roster
from league.players.import_plan import NEW, Decisions
from league.players.members import add_player, add_players
from league.players.models import Club, Player
from league.players.sign_in import login_for
from league.refusals import Refused
from league.seasons.divisions.editing import place_players, set_divisions
from league.seasons.lifecycle import close_season, reopen_season
from league.seasons.models import Division
from league.seasons.ratings import rating_list
from tests.nights import make_night, make_players, play_until, table_of
from tournaments.events.entries import enter, withdraw
from tournaments.events.entry_import import import_entries, plan_entries, read_entry_list
from tournaments.events.guests import GuestDetails, enter_guest, open_sign_up, revoke_sign_up
from tournaments.events.organiser_actions import cancel, start_now
from tournaments.events.scheduling import reschedule
from tournaments.events.standings import standings
from tournaments.lobby.views import sign_up
from tournaments.payouts.settlement import pay

CLUBS = ("Home", "North", "South", "East", "West")
SHORT = {"round_count": 1, "hands_per_round": 1}


@pytest.fixture
def desk(organiser):
    client = Client()
    client.force_login(organiser)
    return client


def fields_of(response):
    form = BeautifulSoup(response.text, "html.parser").select_one("main form[method=post]")
    return {field["name"]: field.get("value", "") for field in form.select("input[type=hidden]")}


def link_to(night):
    cache.clear()
    return reverse("lobby:sign_up", args=[night.pk, open_sign_up(night, by=None).token])


def signed_up(link, name, **details):
    phone = Client()
    phone.post(link, fields_of(phone.get(link)) | {"name": name, **details})
    return phone


def imported(night, text, **answers):
    return import_entries(night, read_entry_list(text.encode()), Decisions(answers), by=None)


def test_five_clubs_of_24_come_from_one_file_sit_apart_and_play_down_to_a_final(desk, season):
    Club.objects.update(welcome_chips=500)
    rows = [(f"{club}er {chr(97 + number) * 6}".title(), club) for club in CLUBS for number in range(24)]
    members = add_players([Player(name=name) for name, _club in rows[:24]], by=None)
    give_opening_chips({member.pk: 100 for member in members}, by=None)
    night = make_night([], round_count=4, hands_per_round=1, semi_finalists=16, final_table=4, buy_in=100)
    text = "Name;Club\n" + "\n".join(map(";".join, rows))

    preview = desk.post(reverse("admin:events_tournament_import", args=[night.pk]), {"text": text}).url
    page = desk.get(preview)
    assert "For the guests the club issues 9,600 in all." in page.text
    desk.post(preview, fields_of(page) | {"confirmed": "yes"})
    start_now(night, by=None)
    play_until(night)
    pay(night, by=None)

    club_of = {entry.pk: dict(rows)[entry.player.name] for entry in night.entries.select_related("player")}
    *rounds, semi_finals, final = [round.seating for round in night.rounds.all()]
    assert [[len(table) for table in tables] for tables in rounds] == [[4] * 30] * 4
    pairs = Counter(pair for tables in rounds for table in tables for pair in combinations(sorted(table), 2))
    assert max(pairs.values()) == 1
    assert not [pair for pair in pairs if club_of[pair[0]] == club_of[pair[1]]]
    placed = standings(night)
    through = {pk for table in semi_finals for pk in table}
    assert [len(table) for table in semi_finals] == [4] * 4
    assert through == {row.entry.pk for row in placed[:16]}
    assert min(row.score for row in placed[:16]) >= max(row.score for row in placed[16:])
    assert set(final[0]) == {row.entry.pk for row in placed[:4]}
    chips = {row.entry.pk: row.semi_final.score for row in placed[:16]}
    for table in semi_finals:
        assert [chips[pk] for pk in table if pk in final[0]] == [max(map(chips.get, table))]

    assert night.night.results.count() == 120
    for listed in (season.lines.all(), rating_list("bank")):
        assert {line.player for line in listed} == set(Player.objects.members()) == set(members)
    assert sum(map(club_balance, Player.objects.values_list("pk", flat=True))) == 12_000 == -issuer().balance
    assert not verify().problems


def test_namesakes_from_two_clubs_are_told_apart_at_the_desk_on_cards_and_on_the_projector(desk):
    night = make_night([])
    imported(night, "Name;Club\nAnn <Lee>;North\nAnn <Lee>;South")

    def shown(page, selector):
        soup = BeautifulSoup(desk.get(reverse(page, args=[night.pk])).text, "html.parser")
        return [one.text for one in soup.select(selector)]

    cards = shown("admin:events_tournament_guest_cards", ".sign-in-card .eyebrow")
    assert [card.split(" · ")[-1] for card in cards] == ["North", "South"]
    assert shown("lobby:projector", ".namesake span") == ["Ann <Lee>", "#1", "Ann <Lee>", "#2"]
    assert shown("admin:events_tournament_guests", "a[href*=merge]") == []
    signed_up(link_to(night), "Ann <Lee>", club="South", phone="5550100")
    assert shown("admin:events_tournament_guests", "a[href*=merge]") == ["Compare"]


def test_the_club_pays_a_guests_buy_in_through_a_change_of_price_and_gets_it_back(club):
    night = make_night([], buy_in=100)
    stays, leaves = (enter_guest(night, GuestDetails(name), by=None) for name in ("Ann", "Bob"))

    def books():
        night.refresh_from_db()
        return (
            night.pool.balance,
            issuer().balance,
            club_balance(stays.player_id),
            club_balance(leaves.player_id),
        )

    assert books() == (200, -200, 0, 0)
    reschedule(night, buy_in=150, by=None)
    assert books() == (300, -300, 0, 0)
    reschedule(night, buy_in=40, by=None)
    withdraw(leaves, by=None)
    assert books() == (40, -40, 0, 0)
    make_member(stays.player, by=None)
    cancel(night, by=None)
    assert books() == (0, 0, 0, 0)


def test_on_a_members_only_site_a_guest_sees_their_own_night_and_nothing_else(club):
    Club.objects.update(members_only=True)
    night, other = (make_night(2, name=name, self_entry=False, **SHORT) for name in ("The open", "Ours"))
    link = link_to(night)
    assert "Player 1" not in Client().get(link).text
    phone = signed_up(link, "Ann Lake", club="North")
    guest = Player.objects.guests().get()
    assert guest.link_token in phone.get(link).text
    assert night.entries.get(player=guest).team.name == "North"
    with pytest.raises(Refused, match="sign-up link"):
        enter(other, guest, by=login_for(guest))
    for one in (night, other):
        start_now(one, by=None)

    def opens(name, *args):
        return phone.get(reverse(name, args=args)).status_code == 200

    assert opens("lobby:tournament", night.pk) and opens("lobby:table", table_of(night).pk)
    assert not opens("lobby:tournament", other.pk) and not opens("lobby:table", table_of(other).pk)
    assert not any(map(opens, ("lobby:players", "lobby:season", "lobby:tournaments", "lobby:calendar")))
    assert phone.get("/api/v1/players/").status_code in (401, 403)
    assert phone.get("/").url == reverse("lobby:tournament", args=[night.pk])


def test_a_form_sent_twice_is_one_guest_and_the_link_is_limited_and_revocable(club, monkeypatch):
    monkeypatch.setattr(sign_up, "MAX_SIGN_UPS_PER_HOUR", 3)
    night = make_night([])
    link = link_to(night)
    sent = fields_of(Client().get(link)) | {"name": "Ann Lake"}
    for phone in (Client(), Client()):
        assert "You are entered." in phone.post(link, sent, follow=True).text
    stranger = signed_up(link, "Ann Lake")
    assert "You are entered." not in stranger.get(link).text
    signed_up(link, "One Toomany")
    assert Player.objects.count() == 1

    revoke_sign_up(night, by=None)
    assert link_to(night) != link
    assert Client().post(link, sent | {"name": "Bob Hill"}).status_code == 404


def test_a_returning_guest_is_known_by_their_sign_in_by_the_list_or_by_the_desk(desk):
    first, second = make_night([]), make_night([], name="Next year")
    phone = signed_up(link_to(first), "Ann Lake")
    imported(first, "Name,Club\nBob Hill,North\nCy Dale,North")
    ann, bob, cy = Player.objects.order_by("pk")

    phone.post(link_to(second))
    imported(second, "Name,Club\nHill Bob,north")
    signed_up(link_to(second), "Cy Dale")
    again = Player.objects.latest("pk")
    page = desk.get(reverse("admin:events_tournament_guests", args=[second.pk]))
    assert reverse("membership:merge", args=[again.pk, cy.pk]) in page.text
    merge(again, cy, by=None)

    assert {one.label: one.entries.count() for one in Player.objects.guests()} == dict.fromkeys(
        (ann.name, bob.name, cy.name), 2
    )


def test_a_visitor_with_a_members_name_is_asked_about_and_the_list_can_be_imported_again(club):
    ivan, *_others = (add_player(name, by=None) for name in ("Ivan Petrov", "Olga Ray", "Nina Bell"))
    night = make_night([])
    text = "Name,Club\nOlga Ray,Home\nNina Bell,Home\nIvan Petrov,North\nTom Fox,North\nTom Fox,South"
    (question,) = plan_entries(night, read_entry_list(text.encode()), {}).unanswered

    imported(night, text, **{question.key: NEW})

    ivan.refresh_from_db()
    assert (ivan.label, ivan.entries.count(), night.entries.count()) == ("Ivan Petrov", 0, 5)
    assert not Player.objects.members().exclude(team=None).exists()
    assert imported(night, text).counts == {"added": 0, "updated": 0, "unchanged": 5}


def test_one_tap_makes_a_member_whose_results_count_in_open_seasons_only(desk, season):
    Club.objects.update(welcome_chips=500)
    night = make_night(make_players(1), **SHORT)
    guest = enter_guest(night, GuestDetails("Ann Lake"), by=None).player
    start_now(night, by=None)
    play_until(night)

    def standing():
        guest.refresh_from_db()
        return guest.is_member, club_balance(guest.pk), season.lines.filter(player=guest).exists()

    assert standing() == (False, 0, False)
    for _tap in range(2):
        desk.post(reverse("membership:make_member", args=[guest.pk]))
    assert standing() == (True, 500, True)
    make_guest_again(guest, by=None)
    assert standing() == (False, 0, False)

    close_season(season, by=None)
    assert import_roster(b"Name\nAnn Lake", by=None) == [guest]
    reopen_season(season, reason="A slip", by=None)
    assert standing() == (True, 500, False)


def test_whoever_is_a_guest_again_leaves_the_division_that_they_were_placed_in(season):
    set_divisions(season, [Division(name="First"), Division(name="Second")], by=None)
    guest = make_member(enter_guest(make_night([]), GuestDetails("Ann Lake"), by=None).player, by=None)
    place_players(season, {guest.pk: 1}, by=None)
    assert season.lines.get().player == guest
    make_guest_again(guest, by=None)
    assert not season.lines.exists()


def test_a_member_who_is_merged_into_a_former_guest_keeps_their_points(season):
    member, rival = make_players(2)
    first, second = make_night([member, rival], **SHORT), make_night([rival], **SHORT)
    guest = enter_guest(second, GuestDetails("Ann Lake"), by=None).player
    for night in (first, second):
        start_now(night, by=None)
        play_until(night)
    close_season(season, by=None)

    merge(make_member(guest, by=None), member, by=None)

    reopen_season(season, reason="A slip", by=None)
    assert season.lines.get(player=guest).played == 2


def test_a_club_with_no_guests_is_offered_none_in_its_lists_or_control_room(desk):
    night = make_night(2)
    pages = [reverse(f"admin:events_tournament_{name}", args=[night.pk]) for name in ("night", "check_in")]
    pages.append(reverse("admin:players_player_changelist"))
    assert not [page for page in pages if "guest" in desk.get(page).text.lower()]
    enter_guest(night, GuestDetails("Ann Lake"), by=None)
    assert all("guest" in desk.get(page).text.lower() for page in pages)
