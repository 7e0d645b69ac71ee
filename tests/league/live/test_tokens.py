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
    def render(topic_id, viewers):
        return {viewer: Frame(3, f"<b>for {viewer.player_id}</b>") for viewer in viewers}

    for feed in (
        Feed("open", "x", render),
        Feed("own", "x", render, personal=True),
        Feed("staff", "x", render, staff_only=True),
    ):
        monkeypatch.setitem(FEEDS, feed.name, feed)


@pytest.fixture
def member(club):
    return User.objects.create(username="sample", player=Player.objects.create(name="Sample", label="Sample"))


@pytest.fixture
def render_as(client, rf):
    def render(user, arguments, **context):
        client.force_login(user)
        request = rf.get("/")
        request.user, request.session = user, client.session
        return Template("{% load live %}{% live " + arguments + " %}").render(
            Context({"request": request, **context})
        )

    return render


def stream_token_in(html):
    return tokens.read(tokens_in(html)[0])


def is_good(stream_token, session_key):
    return tokens.current_session_hashes([session_key]).get(session_key) == stream_token.session_hash


@pytest.mark.parametrize("arguments", ["'open' 7", "'own' 7 spectator=True"])
def test_what_anyone_may_see_names_no_player(render_as, member, arguments):
    html = render_as(member, arguments)
    assert "<b>for None</b>" in html
    assert stream_token_in(html)[1:] == (7, None, "en", "", False, "")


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
def test_a_personal_token_ends_with_its_login(render_as, client, member, ending):
    stream_token = stream_token_in(render_as(member, "'own' 7"))
    session_key = client.session.session_key
    assert stream_token.player_id == member.player_id
    assert is_good(stream_token, session_key)
    ending()
    assert not is_good(stream_token, session_key)


def test_a_staff_token_ends_with_the_role(render_as, client, referee):
    stream_token = stream_token_in(render_as(referee, "'staff' 7"))
    assert is_good(stream_token, client.session.session_key)
    referee.groups.clear()
    assert not is_good(stream_token, client.session.session_key)


def test_a_player_is_given_no_staff_token(render_as, member):
    with pytest.raises(PermissionDenied):
        render_as(member, "'staff' 7")


def test_a_sealed_token_lasts_a_day_and_a_public_one_for_good(render_as, member):
    own, public = render_as(member, "'own' 7"), render_as(member, "'open' 7")
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert stream_token_in(own) is None
        assert stream_token_in(public).feed == "open"


def test_a_static_page_holds_the_frame_and_no_token(render_as, member):
    assert (
        render_as(member, "'open' 7 class='wide'", static_site=True)
        == '<div class="wide"><b>for None</b></div>'
    )
