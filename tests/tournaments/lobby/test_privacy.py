import re
from html import escape, unescape

import pytest
from django.core.management import call_command

from league.players.club import change_club
from league.players.models import Player
from tests.league.players.samples import sample


def all_that_a_visitor_can_read(client):
    waiting, pages = ["/"], {}
    while waiting:
        if (path := waiting.pop()) not in pages and not path.startswith("/static/"):
            answer = client.get(path, follow=True)
            pages[path] = answer.getvalue().decode(errors="ignore")
            if answer["Content-Type"].startswith("text/csv"):
                # Markup is plain text in a file.
                pages[path] = escape(pages[path])
            waiting += map(unescape, re.findall(r'<a (?![^>]*nofollow)[^>]*href="(/[^"#]*)', pages[path]))
    return "\n".join(pages.values())


@pytest.mark.slow
def test_a_visitor_finds_names_as_typed_and_no_contact_or_link(client, club, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_bytes(sample("clean.csv") + b"<b>Ace</b>,,,,\n")
    call_command("rehearse", game="seka", roster=roster, rounds=1, hands=1, seed=5, keep=True)

    seen = all_that_a_visitor_can_read(client)
    assert all(name in seen for name in ("Иванов Сергей (Серый)", "&lt;b&gt;Ace&lt;/b&gt;"))
    private = [value for row in Player.objects.values_list("email", "phone", "link_token") for value in row]
    assert [value for value in [*private, "<b>Ace"] if value and value in seen] == []

    change_club(nicknames_only=True, by=None)
    seen = unescape(all_that_a_visitor_can_read(client))
    assert "Серый" in seen
    assert [player.name for player in Player.objects.all() if player.name in seen] == []
