"""Who is given which token, and when it stops being good."""

from datetime import timedelta

import pytest
import time_machine
from django.contrib.sessions.models import Session
from django.core.exceptions import PermissionDenied
from django.template import Context, Template
from django.utils import timezone

from league.live import tokens
from league.live.feeds import FEEDS, Feed, Frame
from league.players.models import Player, User
from tests.harness.streams import tokens_in


@pytest.fixture(autouse=True)
def feeds(monkeypatch):
    def draw(topic_id, viewers):
        return {viewer: Frame(3, f"<b>for {viewer.player_id}</b>") for viewer in viewers}

    for feed in (
        Feed("open", "x", draw),
        Feed("own", "x", draw, personal=True),
        Feed("staff", "x", draw, staff_only=True),
    ):
        monkeypatch.setitem(FEEDS, feed.name, feed)


@pytest.fixture
def member(club):
    return User.objects.create(username="sample", player=Player.objects.create(name="Sample", label="Sample"))


@pytest.fixture
def draw_as(client, rf):
    def draw(user, arguments, **context):
        client.force_login(user)
        request = rf.get("/")
        request.user, request.session = user, client.session
        return Template("{% load live %}{% live " + arguments + " %}").render(
            Context({"request": request, **context})
        )

    return draw


def ticket_in(html):
    return tokens.read(tokens_in(html)[0])


def is_good(ticket, session_key):
    return tokens.current_session_hashes([session_key]).get(session_key) == ticket.seal


@pytest.mark.parametrize("arguments", ["'open' 7", "'own' 7 spectator=True"])
def test_what_anyone_may_see_names_no_player(draw_as, member, arguments):
    html = draw_as(member, arguments)
    assert "<b>for None</b>" in html
    assert ticket_in(html)[1:] == (7, None, "en", "", False, "")


@pytest.mark.parametrize(
    "ending",
    [
        lambda: Session.objects.all().delete(),
        lambda: Session.objects.update(expire_date=timezone.now()),
        lambda: User.objects.update(is_active=False),
        lambda: User.objects.update(password="!another"),
        lambda: User.objects.update(player=None),
        lambda: User.objects.all().delete(),
    ],
    ids=["signed out", "expired", "switched off", "new password", "unlinked", "deleted"],
)
def test_a_personal_token_ends_with_its_login(draw_as, client, member, ending):
    ticket = ticket_in(draw_as(member, "'own' 7"))
    session_key = client.session.session_key
    assert ticket.player_id == member.player_id
    assert is_good(ticket, session_key)
    ending()
    assert not is_good(ticket, session_key)


def test_a_staff_token_ends_with_the_role(draw_as, client, referee):
    ticket = ticket_in(draw_as(referee, "'staff' 7"))
    assert is_good(ticket, client.session.session_key)
    referee.groups.clear()
    assert not is_good(ticket, client.session.session_key)


def test_a_player_is_given_no_staff_token(draw_as, member):
    with pytest.raises(PermissionDenied):
        draw_as(member, "'staff' 7")


def test_a_sealed_token_lasts_a_day_and_a_public_one_for_good(draw_as, member):
    own, public = draw_as(member, "'own' 7"), draw_as(member, "'open' 7")
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert ticket_in(own) is None
        assert ticket_in(public).feed == "open"


def test_a_static_page_holds_the_frame_and_no_token(draw_as, member):
    assert (
        draw_as(member, "'open' 7 class='wide'", static_site=True)
        == '<div class="wide"><b>for None</b></div>'
    )
