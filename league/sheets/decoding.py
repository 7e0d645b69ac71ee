"""From a file's bytes to its text.

General detectors need paragraphs. A list of five names is told by how much it looks like names.
"""

import codecs
import re
from contextlib import suppress

import charset_normalizer
from django.utils.translation import gettext as _

from league.refusals import Refused
from league.sheets.sheet import not_a_sheet

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "cp1251": "Windows-1251",
    "cp1252": "Windows-1252",
    "koi8-u": "KOI8",
    "cp866": "DOS 866",
    "mac-cyrillic": "Mac Cyrillic",
    "iso8859-5": "ISO 8859-5",
    "mac-roman": "Mac Roman",
    "cp850": "DOS 850",
    "cp1250": "Windows-1250",
}
SINGLE_BYTE = [name for name in ENCODINGS if not name.startswith("utf")]
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
LIKELIHOOD = {
    letter: weight
    for letters, weight in [
        ("аеинорвлстк", 3),
        ("мдпуяйгбчьéáíóöüäñ", 2),
        ("зышхжюфцёэщіїєèçãøåßúë", 1),
        ("ъґўàâêîïôõùûæœýłśćńżźąęčšžřěőű№«»–—‘’“”…€£\xa0", 0),
    ]
    for letter in letters
}
WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
CYRILLIC, LATIN = re.compile("[\u0400-\u04ff]"), re.compile("[A-Za-z]")
CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
UTF8_WORD = re.compile(rb"(?:[\xd0\xd1][\x80-\xbf]){3}")


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    encoding = encoding or _wide_encoding(data)
    if encoding:
        text = data.decode(encoding, "replace")
    else:
        try:
            text, encoding = _undo_double_encoding(data.decode()), "utf-8"
        except UnicodeDecodeError:
            text, encoding = _decode_legacy(data.removeprefix(codecs.BOM_UTF8))
    # DOS programs end a file with Ctrl+Z, and some pad it with zeros.
    text = text.replace("\ufeff", "").rstrip("\x00\x1a")
    text = COLOUR_CODE.sub("", text)
    _refuse_binary(text)
    return CONTROL.sub("", text), encoding


def _refuse_binary(text: str) -> None:
    """A stray control character is dirt; in a file that is not text, about one in ten is one."""
    start = text[:4000]
    if 50 * len(CONTROL.findall(start)) > len(start):
        raise not_a_sheet()


def _wide_encoding(data: bytes) -> str:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return encoding
    # In UTF-16 every other byte of Latin or Cyrillic text is 0 or 4.
    for encoding, high in (("utf-16-le", data[1:2000:2]), ("utf-16-be", data[0:2000:2])):
        if high and high.count(0) + high.count(4) > 0.8 * len(high):
            return encoding
    return ""


def _undo_double_encoding(text: str) -> str:
    """Mend UTF-8 that a spreadsheet opened as something else and then saved."""
    for mistaken in ("cp1251", "cp1252", "latin-1"):
        with suppress(UnicodeError):
            data = text.lstrip("\ufeff").encode(mistaken)
            if UTF8_WORD.search(data):
                return data.decode()
    return text


def _decode_legacy(data: bytes) -> tuple[str, str]:
    _refuse_binary(data.rstrip(b"\x00")[:4000].decode("latin-1"))
    if not UTF8_WORD.search(data):
        encoding = _likeliest(data)
        return data.decode(encoding, "replace"), encoding
    # Two files were joined, or rows were added in another editor.
    lines = data.splitlines(keepends=True)
    foreign = {line for line in lines if line.decode(errors="ignore").encode() != line}
    for number, line in enumerate(lines, 1):
        if line in foreign and UTF8_WORD.search(line):
            message = _("Row %(row)s has damaged letters. Type it again and save the file as UTF-8.")
            raise Refused(message % {"row": number}, "damaged_text")
    encoding = _likeliest(b"".join(sorted(foreign)))
    return "".join(
        line.decode(encoding if line in foreign else "utf-8", "replace") for line in lines
    ), "utf-8"


def _likeliest(data: bytes) -> str:
    sample = b" ".join(
        [word for word in re.findall(rb"[A-Za-z\x80-\xff]+", data) if not word.isascii()][:500]
    )
    scores = {
        encoding: sum(map(_score, WORD.findall(sample[:8000].decode(encoding, "replace"))))
        for encoding in SINGLE_BYTE
    }
    best = max(scores, key=scores.__getitem__)
    if scores[best] < 0 and (guess := charset_normalizer.from_bytes(data[:50_000]).best()):
        return guess.encoding
    return best


def _score(word: str) -> int:
    score = sum(LIKELIHOOD.get(letter.lower(), -6) for letter in word if not letter.isascii())
    for part in re.findall(r"[^\W\d]{2,}", word):
        cyrillic, latin = CYRILLIC.search(part), LATIN.search(part)
        if bool(cyrillic) == bool(latin):
            # Two alphabets in one word, or a word of nothing but accented letters.
            score -= 4 * sum(not letter.isascii() for letter in part)
        elif part.isascii():
            continue
        elif part.istitle():
            score += 3
        elif not (part.islower() or part.isupper()):
            score -= 6
    return score
