import gzip
import io
import threading
import tracemalloc

import pytest
from django.db import connection

from league.audit.models import AuditEntry
from league.audit.trail import record
from league.backups import archive, create
from league.backups.restore import restore
from league.players.models import Player
from league.refusals import Refused


@pytest.fixture
def sound(tmp_path):
    archive.write(tmp_path / "small", {}, [["ё", 1]])
    return (tmp_path / "small").read_bytes()


def refusal(data):
    with pytest.raises(Refused) as refused:
        archive.read(io.BytesIO(data))
    return refused.value.code


def test_a_backup_is_plain_gzip(sound):
    assert gzip.decompress(sound).decode().splitlines()[:2] == [
        '{"format": "trikon-backup", "version": 2}',
        '["ё", 1]',
    ]
    assert list(archive.read(io.BytesIO(sound))[1]) == [["ё", 1]]


def test_a_cut_at_any_byte_and_a_change_to_any_byte_are_refused(sound):
    cut = [sound[:length] for length in range(len(sound))]
    changed = [sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :] for at in range(len(sound))]
    edited = gzip.compress(gzip.decompress(sound).replace(b", 1]", b", 9]"))
    codes = set(map(refusal, [*cut, *changed, edited, sound + b"\n"]))
    assert codes == {"not_a_backup", "damaged_backup"}


def test_a_backup_from_a_later_release_says_to_upgrade(tmp_path):
    archive.write(tmp_path / "later", {"version": 3}, [])
    assert refusal((tmp_path / "later").read_bytes()) == "newer_backup"
    with pytest.raises(Refused, match="upgrade Trikon"):
        restore({"made_at": "2040-01-01", "migrations": [["players", "0900_future"]]}, iter([]))


def test_a_backup_that_fails_keeps_the_one_that_it_would_replace(sound, tmp_path):
    with pytest.raises(TypeError):
        archive.write(tmp_path / "small", {}, [object()])
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [sound]


def test_a_backup_holds_one_moment_and_stops_no_writer(transactional_db, tmp_path, monkeypatch):
    def write_meanwhile():
        Player.objects.create(name="Too late")
        connection.close()

    def read_rows(model, real=create.read_rows):
        if model._meta.db_table == "ledger_account":
            writer = threading.Thread(target=write_meanwhile)
            writer.start()
            writer.join()
        return real(model)

    Player.objects.create(name="In time")
    monkeypatch.setattr(create, "read_rows", read_rows)
    text = gzip.decompress(create.make_backup(tmp_path / "club").path.read_bytes())
    assert (b"In time" in text, b"Too late" in text, Player.objects.count()) == (True, False, 2)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_club(db, tmp_path):
    record(None, "First")
    create.make_backup(tmp_path / "club")
    AuditEntry.objects.bulk_create(AuditEntry(act="Long", reason="x" * 4000) for _row in range(8000))
    tracemalloc.start()
    try:
        create.make_backup(tmp_path / "club")
        assert tracemalloc.get_traced_memory()[1] < 16_000_000
    finally:
        tracemalloc.stop()
