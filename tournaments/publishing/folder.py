"""`trikon publish`: writing the static copy into a folder that may hold other people's files."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.disk import replace_file
from league.players.club import current_club
from league.refusals import Refused
from tournaments.publishing.static_copy import Copy, copy_lock, make_copy

MANIFEST = ".trikon-published.json"
"""Digests of each file as it was written. Only a file that still matches one is replaced or removed."""


def write_folder(folder: Path, copy: Copy) -> int:
    """Write the files. Remove, and count, those of an earlier run that are not among them."""
    folder = folder.resolve()
    unchanged, digests = _unchanged_files(folder), copy.digests
    for name in digests.keys() - unchanged.keys():
        path = folder / name
        if path.resolve() != path or path.exists():
            message = _("%(path)s was written or changed by someone else; move it, or choose another folder.")
            raise Refused(message % {"path": path}, "not_ours")
    folder.mkdir(parents=True, exist_ok=True)
    # List both the old and the new files first, so that an interrupted run can be repeated.
    _write_manifest(folder, unchanged, digests)
    for name, digest in digests.items():
        if unchanged.get(name) != digest:
            _write(folder / name, copy.read(name))
    stale = unchanged.keys() - digests.keys()
    for name in stale:
        (folder / name).unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    _write_manifest(folder, digests)
    return len(stale)


def _unchanged_files(folder: Path) -> dict[str, str]:
    try:
        written = {(name, digest) for name, digest in json.loads((folder / MANIFEST).read_bytes())}
        paths = {name: folder / name for name, _digest in written}
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    inside = {name: path for name, path in paths.items() if path.resolve() == path and folder in path.parents}
    found = {name: _digest(path.read_bytes()) for name, path in inside.items() if path.is_file()}
    return dict(found.items() & written)


def _write_manifest(folder: Path, *digests: Mapping[str, str]) -> None:
    _write(folder / MANIFEST, json.dumps(sorted({pair for one in digests for pair in one.items()})).encode())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.trikon-partial")
    partial.write_bytes(content)
    replace_file(partial, path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class PublishSummary(NamedTuple):
    pages: int
    files: int
    removed: int


def publish(folder: Path, url: str = "") -> PublishSummary:
    _require_publishable(folder, url)
    with copy_lock("folder"):
        copy = make_copy("folder", url)
        # Check again: the club may have gone members-only meanwhile.
        _require_publishable(folder, url)
        removed = write_folder(folder, copy)
    return PublishSummary(sum(name.endswith(".html") for name in copy.digests), len(copy.digests), removed)


def _require_publishable(folder: Path, url: str) -> None:
    club = current_club()
    if not club.pk:
        raise Refused(_("The club is not set up yet; run “trikon serve” and open its link."), "no_club")
    if club.members_only:
        message = _(
            "This site is members-only, so it has no public pages; change that in the club's settings first."
        )
        raise Refused(message, "members_only")
    if folder.exists() and not folder.is_dir():
        raise Refused(_("%(path)s is a file; name a folder.") % {"path": folder}, "not_a_folder")
    if url and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise Refused(_("Give --url as a whole address, such as https://example.org/club."), "bad_url")
