"""Adds this release's backup to `kept/`, with what it must come back as. Run by `make kept-backup`."""

import tempfile
import tomllib
from pathlib import Path

from tests.running.processes import ROOT
from tests.running.sites import Site

FILL = """
from league.commands import open_database; open_database(create=True)
import json; from tests.backups import sample_club
sample_club.fill()
print(json.dumps(sample_club.summary(), ensure_ascii=False, indent=1))
"""

if __name__ == "__main__":
    release = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    backup = Path(__file__).with_name("kept") / f"{release}.trikon"
    backup.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        # A key that is given is left out of the backup.
        site = Site(Path(folder), TRIKON_SECRET_KEY="only for tests")
        backup.with_suffix(".json").write_text(site.python(FILL), encoding="utf-8")
        site.command("backup", backup).check_returncode()
    print(f"Saved {backup.relative_to(ROOT)}.")
