"""Every release must open the backups of those before it. Never make a released one again."""

import json
from pathlib import Path

import pytest

from tests.backups import sample_club

KEPT = Path(__file__).with_name("kept")
RELEASES = sorted({"0.1.0", *(backup.stem for backup in KEPT.glob("*.trikon"))})


def check(site, release):
    result = site.command("restore", KEPT / f"{release}.trikon")
    assert result.returncode == 0, result.stderr
    expected = json.loads((KEPT / f"{release}.json").read_text(encoding="utf-8"))
    assert site.call(sample_club.summary) == expected
    assert site.call(sample_club.play_on)[0] == ["finished", "finished"]
    assert json.loads(site.command("verify", "--json").stdout)["problems"] == []


@pytest.mark.parametrize("release", RELEASES)
def test_a_kept_backup_opens_on_sqlite(new_site, release):
    check(new_site(migrated=False), release)


@pytest.mark.parametrize("release", RELEASES)
def test_a_kept_backup_opens_on_postgresql(new_site, postgres_url, release):
    check(new_site(migrated=False, DATABASE_URL=postgres_url), release)
