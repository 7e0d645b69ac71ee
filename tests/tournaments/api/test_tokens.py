import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.core.serializers import serialize

from league.audit.models import AuditEntry
from league.players.members import add_player, add_practice_player, change_player
from league.players.sign_in import login_for, revoke_link
from league.players.staff import change_staff, set_staff_password
from league.refusals import Refused
from tests.tournaments.api.callers import Caller
from tournaments.api.models import Token
from tournaments.api.tokens import MAX_TOKENS, make_token

DEAD = (401, "bad_token")


@pytest.fixture
def anna(club):
    return add_player("Анна Ёлкина", by=None)


def holding(secret):
    caller = Caller()
    caller.headers["Authorization"] = f"Bearer {secret}"
    return caller


def secrets_in(response):
    return re.findall(r"trikon_[0-9a-f]{48}", response.text)


@pytest.mark.parametrize("page", ["/tokens/", "/admin/tokens/"])
def test_a_token_is_shown_once_stored_hashed_and_revoked_on_its_page(client, anna, referee, page):
    client.force_login(login_for(anna) if page == "/tokens/" else referee)
    made = client.post(page, {"name": "<b>Script</b>"})
    (secret,) = secrets_in(made)
    assert "no-store" in made["Cache-Control"]
    assert holding(secret).get("me/")["roles"] == ([] if page == "/tokens/" else ["referee"])
    again = client.get(page)
    assert secrets_in(again) == [] and "&lt;b&gt;Script" in again.text and "Last used on" in again.text
    assert secret[7:-4] not in serialize("json", [*Token.objects.all(), *AuditEntry.objects.all()])
    client.post(page, {"revoke": Token.objects.get().pk})
    assert holding(secret).refusal("get", "me/") == DEAD


@pytest.mark.parametrize("page", ["/tokens/", "/admin/tokens/"])
def test_the_form_sent_twice_makes_one_token(client, anna, referee, page):
    client.force_login(login_for(anna) if page == "/tokens/" else referee)
    form = {"name": "Script", "csrfmiddlewaretoken": str(client.get(page).context["csrf_token"])}
    (secret,) = secrets_in(client.post(page, form))
    again = client.post(page, form, follow=True)
    assert "had already been sent" in again.text and secrets_in(again) == []
    assert Token.objects.get().ending == secret[-4:]


def test_only_the_organiser_sees_and_revokes_other_peoples_tokens(client, anna, organiser, referee):
    caller = Caller(anna)
    for user, page in ((login_for(add_player("Boris", by=None)), "/tokens/"), (referee, "/admin/tokens/")):
        client.force_login(user)
        assert caller.token.ending not in client.get(page).text.partition("<main")[2]
        client.post(page, {"revoke": caller.token.pk})
        assert caller.get("me/")["player"]["id"] == anna.pk
    client.force_login(organiser)
    assert f"…{caller.token.ending}" in client.get("/admin/tokens/").text
    client.post("/admin/tokens/", {"revoke": caller.token.pk})
    assert caller.refusal("get", "me/") == DEAD
    assert AuditEntry.objects.filter(act="Revoked an API token", actor_id=organiser.pk).count() == 1


def test_revoking_a_link_ends_the_players_tokens(anna):
    caller = Caller(anna)
    revoke_link(anna, by=None)
    assert caller.refusal("get", "players/") == DEAD


def test_retiring_ends_tokens_for_good(anna):
    caller = Caller(anna)
    for retired in (True, False):
        change_player(anna, retired=retired, by=None)
        assert caller.refusal("get", "me/") == DEAD


def test_a_staff_token_follows_its_account(organiser, referee):
    caller = Caller(referee)
    account = {"username": "referee", "roles": ["treasurer"], "player": None, "by": None}
    change_staff(referee, is_active=False, **account)
    assert caller.refusal("get", "me/") == DEAD
    change_staff(referee, is_active=True, **account)
    assert caller.get("me/")["roles"] == ["treasurer"]
    set_staff_password(referee, "another long phrase", by=None)
    assert caller.refusal("get", "me/") == DEAD


def test_a_read_only_token_changes_nothing(organiser):
    caller = Caller(organiser, read_only=True)
    assert caller.refusal("post", "players/", {"name": "Anna"}) == (403, "read_only_token")
    assert caller.get("players/")["count"] == 0


def test_nobody_makes_a_token_for_another_or_for_a_guest_or_without_end(anna, organiser):
    user = login_for(anna)
    for owner, by in ((user, organiser), (login_for(add_practice_player("Guest")), None)):
        with pytest.raises(Refused):
            make_token(owner, "Script", by=by)
    for _ in range(MAX_TOKENS):
        make_token(user, "Script", by=user)
    with pytest.raises(Refused, match="too many"):
        make_token(user, "Script", by=user)


def test_the_command_makes_a_token_by_name_or_id(anna, organiser):
    def token(*arguments):
        call_command("token", *arguments, stdout=(out := StringIO()))
        return out.getvalue().strip()

    assert holding(token("--player", "анна елкина")).get("me/")["player"]["id"] == anna.pk
    made = json.loads(token("--staff", "Organiser", "--read-only", "--json"))
    assert made["read_only"] and holding(made["token"]).get("me/")["username"] == "organiser"
    namesake = add_player("Анна Ёлкина", by=None)
    with pytest.raises(CommandError, match=f"one of these ids: .*{namesake.pk}"):
        token("--player", "Анна Ёлкина")
    assert holding(token("--player", str(namesake.pk))).get("me/")["player"]["id"] == namesake.pk
    for wrong in (("--player", "9" * 30), ("--staff", "nobody")):
        with pytest.raises(CommandError, match=r"^No "):
            token(*wrong)
