"""Writing into a folder that may hold other people's files."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from django.utils.translation import gettext as _

from league.refusals import Refused

RECORD = ".trikon-published.json"
"""Digests of each file as it was written. Only a file that still matches one is replaced or removed."""


def write_folder(folder: Path, files: Mapping[str, bytes]) -> int:
    """Write the files. Remove, and count, those of an earlier run that are not among them."""
    folder = folder.resolve()
    ours = _still_ours(folder)
    for name in files:
        path = folder / name
        if path.resolve() != path or (path.exists() and name not in ours):
            message = _("%(path)s was written or changed by someone else; move it, or choose another folder.")
            raise Refused(message % {"path": path}, "not_ours")
    digests = {name: _digest(content) for name, content in files.items()}
    folder.mkdir(parents=True, exist_ok=True)
    # Both the old and the new are on record first, so that a run which is cut short can be made again.
    _record(folder, ours, digests)
    for name, content in files.items():
        if ours.get(name) != digests[name]:
            _write(folder / name, content)
    stale = ours.keys() - files.keys()
    for name in stale:
        (folder / name).unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    _record(folder, digests)
    return len(stale)


def _still_ours(folder: Path) -> dict[str, str]:
    try:
        written = {(name, digest) for name, digest in json.loads((folder / RECORD).read_bytes())}
        paths = {name: folder / name for name, _digest in written}
    except (FileNotFoundError, ValueError, TypeError):
        return {}
    inside = {name: path for name, path in paths.items() if path.resolve() == path and folder in path.parents}
    found = {name: _digest(path.read_bytes()) for name, path in inside.items() if path.is_file()}
    return dict(found.items() & written)


def _record(folder: Path, *digests: Mapping[str, str]) -> None:
    _write(folder / RECORD, json.dumps(sorted({pair for one in digests for pair in one.items()})).encode())


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.trikon-partial")
    partial.write_bytes(content)
    partial.replace(path)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
