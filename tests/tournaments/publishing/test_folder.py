import json
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from django.core.management import CommandError, call_command

from league.players.club import change_club
from league.players.members import change_player
from league.refusals import Refused
from league.seasons.lifecycle import close_season
from tests.nights import play_until, start_night
from tournaments.publishing import folder, static_copy
from tournaments.publishing.folder import MANIFEST
from tournaments.publishing.static_copy import Copy, forget_copy, make_copy
from tournaments.rehearsal.practice import start_practice


def write_folder(path, files):
    return folder.write_folder(path, Copy.of(files))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.slow
def test_the_copy_stands_alone_in_both_languages_and_holds_nothing_private(night, players, tmp_path):
    start_practice(players[2], "bank")
    start_night(players[:2], name="In play")
    call_command("publish", tmp_path, url="https://example.org/club/")

    files = contents(tmp_path)
    own = f"tournaments/{night.pk}/"
    assert {f"{own}index.html", f"ru/{own}standings.xlsx", "ru/games/seka/index.html"} <= files.keys()
    assert f"ru/players/{players[0].pk}/index.html" in files
    assert f"season/{night.season_id}/standings.csv" in files
    assert 'href="../../ru/tournaments/' in files[f"{own}index.html"].decode()
    assert "Таблица" in files[f"ru/{own}index.html"].decode()
    assert b"https://example.org/club/static/lobby/preview.png" in files["games/index.html"]
    assert f"https://example.org/club/ru/{own}picture.png".encode() in files[f"ru/{own}index.html"]
    assert files[f"ru/{own}picture.png"].startswith(b"\x89PNG")
    assert b"&lt;b&gt;Ace" in files[f"{own}index.html"]
    feeds = {name: files[name].decode().replace("\r\n ", "") for name in files if name.endswith(".ics")}
    assert f"URL:https://example.org/club/{own}index.html" in feeds["calendar.ics"]
    assert f"URL:https://example.org/club/ru/{own}index.html" in feeds["ru/calendar.ics"]
    assert "http://" not in feeds["calendar.ics"] + files["calendar/index.html"].decode()
    assert b"https://example.org/club/calendar.ics" in files["calendar/index.html"]
    private = [value for player in players for value in (player.email, player.phone, player.link_token)]
    for name in (name for name in files if name.endswith(".html")):
        text = files[name].decode()
        unwanted = [
            *private,
            "<b>Ace",
            "Bot ♠",
            "Practice:",
            "csrf",
            "data-live",
            "localhost",
            "<script",
            "<form",
        ]
        assert [(name, part) for part in unwanted if part in text] == []
        for tag in BeautifulSoup(text, "html.parser").select("[href], [src]"):
            link = unquote(urlsplit(tag.get("href") or tag["src"]).path)
            assert not link.startswith("/")
            assert not link or (tmp_path / name).parent.joinpath(link).is_file(), (name, link)


def test_a_members_only_site_or_a_bad_address_is_refused_and_nothing_is_written(club, tmp_path):
    with pytest.raises(CommandError, match="whole address"):
        call_command("publish", tmp_path / "site", url="example.org")
    change_club(members_only=True, by=None)
    with pytest.raises(CommandError, match="members-only"):
        call_command("publish", tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_only_its_own_unchanged_files_are_replaced_or_removed(tmp_path):
    (tmp_path / "CNAME").write_bytes(b"theirs")
    write_folder(tmp_path, {"index.html": b"1", "old/index.html": b"1", "edited.html": b"1"})
    (tmp_path / "edited.html").write_bytes(b"by hand")
    assert write_folder(tmp_path, {"index.html": b"2"}) == 1
    after = {"CNAME": b"theirs", "edited.html": b"by hand", "index.html": b"2"}
    assert contents(tmp_path) == after
    assert not (tmp_path / "old").exists()
    with pytest.raises(Refused, match="CNAME"):
        write_folder(tmp_path, {"index.html": b"3", "CNAME": b"ours"})
    assert contents(tmp_path) == after


def test_a_damaged_record_cannot_reach_outside_the_folder(tmp_path):
    write_folder(tmp_path / "site", {"page": b"same"})
    (tmp_path / "outside").write_bytes(b"same")
    [(_name, digest)] = json.loads((tmp_path / "site" / MANIFEST).read_text())
    (tmp_path / "site" / MANIFEST).write_text(
        json.dumps([["../outside", digest], [str(tmp_path / "outside"), digest]])
    )
    write_folder(tmp_path / "site", {})
    assert (tmp_path / "outside").exists()


def whole_copy(name="folder"):
    copy = make_copy(name, "https://example.org/")
    # A workbook holds the time of its zip file's making.
    return {file: b"" if file.endswith(".xlsx") else copy.read(file) for file in copy.digests}


@pytest.mark.slow
def test_only_what_has_changed_is_made_and_it_gives_the_same_copy_as_making_all(
    clock, night, players, monkeypatch
):
    fetch, made = static_copy.fetch, set()
    monkeypatch.setattr(
        static_copy, "fetch", lambda visitor, page: made.add(page.address) or fetch(visitor, page)
    )
    whole_copy()
    made.clear()
    later = start_night(players[:2], name="Later", round_count=1, hands_per_round=1)
    play_until(later)
    assert make_copy("folder", "https://example.org/", standings_first=True).is_complete
    assert {f"/tournaments/{later.pk}/", f"/season/{later.season_id}/players/{players[0].pk}/"} <= made
    left_alone = (f"/tournaments/{night.pk}/", f"/players/{players[2].pk}/", "/games/")
    assert not [address for address in made if any(part in address for part in left_alone)]
    assert whole_copy() == whole_copy("afresh")

    change_player(players[2], name="Renamed", by=None)
    close_season(later.season, by=None)
    made.clear()
    assert not make_copy("folder", "https://example.org/", standings_first=True).is_complete
    assert f"/season/{later.season_id}/" in made and f"/players/{players[0].pk}/" not in made
    forget_copy("afresh")
    updated = whole_copy()
    assert b"Renamed" in updated[f"ru/players/{players[0].pk}/index.html"]
    assert b"Champion" in b"".join(updated[f"players/{player.pk}/index.html"] for player in players[:3])
    assert updated == whole_copy("afresh")
