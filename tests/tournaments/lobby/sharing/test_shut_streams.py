from itertools import islice

import httpx

from tests.harness.streams import open_stream, tokens_in

CLUB = """
from league.players.members import add_player
from league.players.models import Club, Player
Club.objects.create(pk=1, name="Sample club")
add_player("Anna", by=None)
Player.objects.update(link_token="anna")
"""


def names(events):
    return [name for name, _data in islice(events, 8)]


def test_a_members_only_stream_is_for_members_alone(new_site):
    site = new_site()
    site.python(CLUB)
    site.start()
    options = {"base_url": site.local_url, "timeout": 30, "trust_env": False}
    with httpx.Client(**options) as visitor, httpx.Client(**options) as member:
        earlier = tokens_in(visitor.get("/").text)
        with open_stream(visitor, earlier) as events:
            events.frame_with("")
            site.python("from league.players.models import Club; Club.objects.update(members_only=True)")
            assert names(events)[-1] == "end"
        member.get("/in/anna/")
        member.post("/in/anna/", headers={"X-CSRFToken": member.cookies["csrftoken"]})
        members = tokens_in(member.get("/").text)
        with open_stream(member, members) as events:
            events.frame_with("")
        for tokens in (earlier, members[-1:]):
            with open_stream(visitor, tokens) as events:
                assert set(names(events)) - {"beat"} == {"end"}
