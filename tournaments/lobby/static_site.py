"""`trikon publish`: writing the static copy into a folder that may hold other people's files."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from league.players.club import current_club
from league.progress import progress
from league.refusals import Refused
from tournaments.lobby.crawler import PREVIEW_IMAGE, FetchedFile, crawl, file_for, relink

MANIFEST = ".trikon-published.json"
"""Digests of each file as it was written. Only a file that still matches one is replaced or removed."""


def write_folder(folder: Path, files: Mapping[str, bytes]) -> int:
    """Write the files. Remove, and count, those of an earlier run that are not among them."""
    folder = folder.resolve()
    unchanged = _unchanged_files(folder)
    for name in files:
        path = folder / name
        if path.resolve() != path or (path.exists() and name not in unchanged):
            message = _("%(path)s was written or changed by someone else; move it, or choose another folder.")
            raise Refused(message % {"path": path}, "not_ours")
    digests = {name: _digest(content) for name, content in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    # List both the old and the new files first, so that an interrupted run can be repeated.
    _write_manifest(folder, unchanged, digests)
    for name, content in files.items():
        if unchanged.get(name) != digests[name]:
            _write(folder / name, content)
    stale = unchanged.keys() - files.keys()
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
    partial.replace(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class PublishSummary(NamedTuple):
    pages: int
    files: int
    removed: int


def publish(folder: Path, url: str = "") -> PublishSummary:
    """The club's language goes at the top, and each other in a folder of its own."""
    _require_publishable(folder, url)
    copies: dict[tuple[str, str], FetchedFile] = {}
    files = {}
    for language, name in settings.LANGUAGES:
        top = "" if language == current_club().language else language
        starts = ["/", reverse("lobby:embed_season", args=[language]), PREVIEW_IMAGE]
        for copy in progress(crawl(language, starts), str(name)):
            copies[language, copy.address] = copy
            files[language, copy.address] = file_for(copy.address, top)
    # Check again: if the club went members-only meanwhile, an incomplete copy would replace a good one.
    _require_publishable(folder, url)
    contents = {
        files[key]: relink(copy, key[0], files, url) if copy.is_page else copy.content
        for key, copy in copies.items()
    }
    removed = write_folder(folder, contents)
    return PublishSummary(sum(copy.is_page for copy in copies.values()), len(contents), removed)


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
