import pytest
from django.contrib.auth import get_user
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from league.audit.models import AuditEntry
from league.players.members import add_player, add_practice_player
from league.players.models import Club, Player, User
from league.players.roles import roles_of
from league.players.sign_in import login_for


def at(name, *args):
    return reverse(f"admin:players_{name}", args=args)


@pytest.fixture
def desk(client, organiser):
    client.force_login(organiser)
    return client


@pytest.fixture
def ann(club):
    return add_player("Ёлкина Анна", email="ann@example.org", phone="+7 900 000-01-01", by=None)


def organisers_pages(player, user):
    return [
        *(at("player_add"), at("player_cards"), at("player_card", player.pk), at("player_revoke", player.pk)),
        *(at("user_changelist"), at("user_add"), at("user_change", user.pk), at("user_password", user.pk)),
        reverse("roster:export", args=["csv"]),
    ]


def test_only_an_organiser_reaches_links_staff_and_rosters(client, ann, organiser, referee, treasurer):
    superuser = User.objects.create_superuser("root")
    for user, status in [
        (organiser, 200),
        (referee, 403),
        (treasurer, 403),
        (superuser, 403),
        (login_for(ann), 302),
    ]:
        client.force_login(user)
        assert {client.get(path).status_code for path in organisers_pages(ann, referee)} == {status}
        # A treasurer may compare a list's chips with the books.
        assert client.get(reverse("roster:import")).status_code == (200 if user == treasurer else status)


def test_other_staff_read_players_but_get_no_link_and_change_nothing(client, ann, referee):
    client.force_login(referee)
    action = {"action": "print_cards", "_selected_action": ann.pk}
    for page in (
        client.get(at("player_change", ann.pk)),
        client.post(at("player_changelist"), action, follow=True),
    ):
        assert "Ёлкина Анна" in page.text
        assert ann.link_token not in page.text
    assert client.post(at("player_change", ann.pk), {"name": "Other"}).status_code == 403
    assert client.post(at("club_change", 1), {"name": "Other"}).status_code == 403


def test_a_player_added_by_hand_leads_to_their_code_and_a_namesake_is_pointed_out(desk, ann):
    page = desk.post(at("player_add"), {"name": "Ёлкина  Анна"}, follow=True)
    added = Player.objects.get(label="Ёлкина Анна #2")
    assert "Another member has this name" in page.text
    assert f"/in/{added.link_token}/" in page.text
    assert '<svg role="img"' in page.text


def test_a_change_is_audited_without_the_details_themselves(desk, ann, organiser):
    desk.post(at("player_change", ann.pk), {"name": "Анна", "joined": ann.joined, "email": ann.email})
    entry = AuditEntry.objects.latest("pk")
    assert (entry.actor_id, entry.details) == (organiser.pk, {"fields": ["name", "phone"]})
    assert Player.objects.get().label == "Анна"


@pytest.mark.parametrize("text", ["ЕЛКИНА", "Ann@example", "89000000101"])
def test_the_list_is_searched_by_name_or_contact(desk, ann, text):
    add_player("Bob", by=None)
    add_practice_player("Ёлкина")
    assert list(desk.get(at("player_changelist"), {"q": text}).context["cl"].result_list) == [ann]


def test_cards_are_printed_for_all_or_for_the_chosen(desk, ann):
    bob = add_player("Bob", by=None)
    assert all(player.link_token in desk.get(at("player_cards")).text for player in (ann, bob))
    chosen = desk.post(at("player_changelist"), {"action": "print_cards", "_selected_action": bob.pk}).text
    assert (ann.link_token in chosen, bob.link_token in chosen) == (False, True)


def test_a_link_is_revoked_only_when_confirmed(desk, ann):
    assert "What will happen" in desk.post(at("player_revoke", ann.pk)).text
    assert Player.objects.get().link_token == ann.link_token
    desk.post(at("player_revoke", ann.pk), {"confirmed": "yes"})
    assert Player.objects.get().link_token != ann.link_token


def test_nobody_is_deleted(desk, ann, referee):
    for path in (at("player_delete", ann.pk), at("user_delete", referee.pk), at("club_delete", 1)):
        assert desk.post(path, {"post": "yes"}).status_code == 403


@pytest.mark.parametrize("page", ["player_changelist", "player_cards"])
def test_queries_do_not_grow_with_players(desk, ann, page):
    def queries():
        with CaptureQueriesContext(connection) as made:
            desk.get(at(page))
        return len(made)

    few = queries()
    for number in range(5):
        login_for(add_player(f"Bob {number}", by=None))
    assert queries() == few


def test_an_organiser_adds_staff_who_can_then_sign_in(desk, ann):
    passwords = {"password": "correct horse", "password_again": "correct horse"}
    desk.post(at("user_add"), {"username": "vera", "roles": ["referee"], "player": ann.pk, **passwords})
    desk.logout()
    desk.post("/admin/login/", {"username": "vera", "password": "correct horse"})
    assert (roles_of(get_user(desk)), get_user(desk).player) == ({"referee"}, ann)


@pytest.mark.parametrize("change", [{"roles": "referee", "is_active": "on"}, {"roles": "organiser"}])
def test_the_club_is_never_left_without_an_organiser(desk, organiser, change):
    page = desk.post(at("user_change", organiser.pk), {"username": "renamed", **change})
    assert "The club needs an organiser" in page.text
    assert 'value="renamed"' in page.text
    assert roles_of(User.objects.get(username="organiser")) == {"organiser"}


def test_the_role_can_be_handed_over(desk, organiser, referee):
    for user, role in [(referee, "organiser"), (organiser, "treasurer")]:
        answers = {"username": user.username, "roles": role, "is_active": "on"}
        assert desk.post(at("user_change", user.pk), answers, follow=True).status_code == 200
        assert roles_of(User.objects.get(pk=user.pk)) == {role}


def test_an_organiser_replaces_a_forgotten_password(desk, referee):
    answers = {"password": "battery staple", "password_again": "battery staple", "confirmed": "yes"}
    desk.post(at("user_password", referee.pk), answers)
    assert User.objects.get(pk=referee.pk).check_password("battery staple")


def test_changing_the_settings_relabels_players_while_staff_still_see_names(desk, ann):
    answers = {"name": "Клуб", "language": "ru", "time_zone": "Asia/Omsk", "nicknames_only": "on"}
    desk.post(at("club_change", 1), answers | {"welcome_chips": 100, "dispute_hours": 24})
    assert (Club.objects.get().welcome_chips, Player.objects.get().label) == (100, f"Игрок №{ann.pk}")
    assert "Ёлкина Анна" in desk.get(at("player_changelist")).text


def test_a_lists_cells_carry_their_headings_for_a_phone(client, organiser):
    add_player("Anna", nickname="<Owl>", by=None)
    client.force_login(organiser)
    page = client.get(reverse("admin:players_player_changelist")).text
    assert '<td data-heading="Nickname" class="field-nickname">&lt;Owl&gt;</td>' in page
    assert '<td data-blank class="field-contacts">' in page


def test_a_page_has_one_button_that_saves_and_only_a_new_row_offers_another(desk, ann):
    def buttons(url):
        return [
            name for name in ("_save", "_addanother", "_continue") if f'name="{name}"' in desk.get(url).text
        ]

    assert buttons(at("player_change", ann.pk)) == buttons(at("club_change", 1)) == ["_save"]
    assert buttons(at("player_add")) == ["_save", "_addanother"]
