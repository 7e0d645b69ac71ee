"""The queries of the hot paths, transactions' own statements aside."""

from contextlib import contextmanager

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from league.live.feeds import Viewer
from league.players.models import Player
from league.players.sign_in import login_for, sign_in_path
from tests.nights import play, start_night, table_of, to_act, unclosed_tables
from tournaments.clock.sweep import due_rows
from tournaments.events.advancing import advance
from tournaments.events.standings import standings
from tournaments.tables.feeds import render_table, render_tables


@contextmanager
def at_most(count):
    with CaptureQueriesContext(connection) as captured:
        yield
    made = [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]
    assert len(made) <= count, "\n".join(made)


@pytest.mark.parametrize(("before", "move", "count"), [((), "bet", 8), (("bet 10",), "stand", 14)])
def test_a_move_over_http(club, client, before, move, count):
    table = table_of(start_night(2, "Kh Td 8s 9d"))
    play(table, *before)
    client.force_login(login_for(Player.objects.get(pk=to_act(table))))
    form = {"move": move, "amount": "" if before else 10, "version": table.version, "key": "tap"}
    with at_most(count):
        assert client.post(f"/tables/{table.pk}/move/", form).status_code == 200


def test_drawing_a_table_for_all_its_viewers(club):
    table = table_of(start_night(10, game="seka", table_size=10))
    viewers = [Viewer(player, language) for player in [*table.players, None] for language in ("en", "ru")]
    with at_most(2):
        assert len(render_table(table.pk, viewers)) == 22


def test_several_tables_are_drawn_as_each_alone_would_be_and_with_the_queries_of_one(club):
    tables = unclosed_tables(start_night(12))
    everyone = [Viewer(player, "ru") for table in tables for player in table.players]
    with at_most(2):
        drawn = render_tables(dict.fromkeys([10**9, *(table.pk for table in tables)], everyone))
    assert drawn == {table.pk: render_table(table.pk, everyone) for table in tables}


def test_arriving_at_a_table_by_link(club, client):
    table = table_of(start_night(2))
    link = sign_in_path(Player.objects.get(pk=to_act(table)))
    with at_most(2):
        client.get(link)
    with at_most(9):
        landing = client.post(link).url
    with at_most(4):
        assert client.get(landing).url == f"/tables/{table.pk}/"
    with at_most(14):
        assert client.get(f"/tables/{table.pk}/").status_code == 200


@pytest.mark.parametrize("players", [4, 40])
def test_the_sweep_a_deal_and_the_standings_do_not_grow_with_the_field(club, players):
    night = start_night(players)
    play(unclosed_tables(night)[0], "pass", "pass", "pass")
    with at_most(3):
        due_rows(timezone.now())
    with at_most(13):
        advance(night.pk)
    with at_most(4):
        standings(night)
