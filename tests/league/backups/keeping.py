"""Adds this release's club to `kept/`: its folder, its backup, and what they must come back as.

Run by `make kept-backup`.
"""

import lzma
import tempfile
import tomllib
from pathlib import Path

from tests.harness.processes import ROOT
from tests.harness.sites import Site

FILL = """
from league.commands import open_database; open_database(create=True)
import json; from django.conf import settings; from tests.league.backups import kept_club
held = kept_club.fill() | {"secret_key": str(settings.SECRET_KEY)}
kept = {"held": held, "results": kept_club.results(), "records": kept_club.records()}
print(json.dumps(kept, ensure_ascii=False))
"""

if __name__ == "__main__":
    release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    kept = Path(__file__).with_name("kept") / f"club-{release}"
    kept.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        (kept / "expected.json").write_text(site.python(FILL), encoding="utf-8")
        site.command("verify").check_returncode()
        site.command("backup", kept / "club.trikon").check_returncode()
        (kept / "trikon.sqlite3.xz").write_bytes(lzma.compress((site.home / "trikon.sqlite3").read_bytes()))
    print(f"Saved {kept.relative_to(ROOT)}.")
