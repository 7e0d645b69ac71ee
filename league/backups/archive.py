"""The backup file: gzipped lines of JSON, the last of which is the SHA-256 of every byte before it."""

import gzip
import hashlib
import json
import os
import re
import struct
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _

from league.disk import flush_to_disk, replace_durably
from league.refusals import Refused

FORMAT = "trikon-backup"
VERSION = 2
VERSION_WITH_SECRETS = 1
DRAFT_SUFFIX = ".unfinished"
DRAFT_LIFE_SECONDS = 60 * 60
MAGIC = f'{{"format": "{FORMAT}"'.encode()
BLOCK_BYTES = 2**20


def checksum_trailer(digest: str) -> bytes:
    """The last line, as a gzip member of its own. Built by hand, since zlib's output varies by release."""
    line = f'{{"sha256": "{digest}"}}\n'.encode()
    stored_block = struct.pack("<BHH", 1, len(line), len(line) ^ 0xFFFF) + line
    return b"\x1f\x8b\x08\0\0\0\0\0\0\xff" + stored_block + struct.pack("<II", zlib.crc32(line), len(line))


TRAILER_BYTES = len(checksum_trailer("0" * 64))


def write(path: Path, header: dict[str, Any], lines: Iterable[object]) -> None:
    """The file appears whole or not at all, and only its owner may read it."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=_draft_prefix(), suffix=DRAFT_SUFFIX)
    try:
        with os.fdopen(handle, "w+b") as file:
            with gzip.open(file, "wt", compresslevel=6, encoding="utf-8", newline="\n") as text:
                encode = json.JSONEncoder(ensure_ascii=False).encode
                text.write(encode({"format": FORMAT, "version": VERSION} | header) + "\n")
                text.writelines(encode(line) + "\n" for line in lines)
            file.write(checksum_trailer(_digest(file, file.tell())))
            flush_to_disk(file)
        replace_durably(Path(draft), path)
    finally:
        Path(draft).unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Delete what killed backups left. Another site's draft may be in use, so it goes only when old."""
    for draft in folder.glob(f".*{DRAFT_SUFFIX}"):
        with suppress(OSError):
            abandoned = time.time() - draft.stat().st_mtime > DRAFT_LIFE_SECONDS and version_of(draft)
            if abandoned or draft.name.startswith(_draft_prefix()):
                draft.unlink()


def _draft_prefix() -> str:
    return f".trikon-{zlib.crc32(os.fsencode(settings.TRIKON_HOME)):08x}-"


def version_of(path: Path) -> int | None:
    """The format's version, read from the first bytes. None if the file is not a backup."""
    try:
        with gzip.open(path) as unpacked:
            opening = re.match(re.escape(MAGIC) + rb', "version": (\d+)', unpacked.read(64))
    except (OSError, EOFError, zlib.error):
        return None
    return int(opening[1]) if opening else None


def looks_like_backup(file: IO[bytes]) -> bool:
    file.seek(0)
    try:
        return zlib.decompressobj(wbits=31).decompress(file.read(4096), len(MAGIC)) == MAGIC
    except zlib.error:
        return False


def read(file: IO[bytes]) -> tuple[dict[str, Any], Iterator[Any]]:
    """The header and the lines after it. Nothing is returned before every byte has been checked."""
    if not looks_like_backup(file):
        raise Refused(_("That file is not a Trikon backup, or is damaged; choose another."), "not_a_backup")
    length = file.seek(0, os.SEEK_END) - TRAILER_BYTES
    if length < 0 or checksum_trailer(_digest(file, length)) != file.read():
        raise damaged()
    file.seek(0)
    lines = _lines(file)
    header = next(lines)
    if header.get("version") not in (VERSION_WITH_SECRETS, VERSION):
        raise too_new()
    return header, lines


def damaged() -> Refused:
    return Refused(_("This backup is cut short or altered; restore another copy."), "damaged_backup")


def too_new() -> Refused:
    return Refused(_("A later Trikon made this backup; upgrade Trikon, then restore it."), "newer_backup")


def _lines(file: IO[bytes]) -> Iterator[Any]:
    try:
        with gzip.open(file) as unpacked:
            for line in unpacked:
                if not line.startswith(b'{"sha256"'):
                    yield json.loads(line)
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise damaged() from error


def _digest(file: IO[bytes], length: int) -> str:
    """Leaves the file just past those bytes."""
    file.seek(0)
    digest = hashlib.sha256()
    while length and (block := file.read(min(BLOCK_BYTES, length))):
        digest.update(block)
        length -= len(block)
    return digest.hexdigest()
