"""Recognising headings, and the rows of a table that are not its data."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from league.sheets.sheet import SPARE_ROWS, Row
from league.spelling import fold

EXACT, PADDED, LOOSE = range(3)
TOTALS = re.compile(
    r"(итого?|всего|сумма|общий итог|общая сумма|подытог|среднее|(grand |sub-?)?totals?|sum|average)"
    r"( (по|в|за|на|for|of|in) .*| (игрок|участник|человек|фиш|player|member|chip|balance).*"
    r"|\s*[:=(].*|[\W\d]*| \d.*)"
)
REMARK = re.compile(
    r"#\s|//|```|.*\d{1,4}[./-]\d\d?[./-]\d{2,4}|.*\w:(\s|$)|\(?\d+ (rows?|records?|строк|запис)"
    r"|(notes?|source|generated|exported|printed|updated|page \d+|end of"
    r"|примечани[ея]|источник|обновлено|составил|выгружено|страница)\b"
)
RULED_LINE = re.compile(r"[-=_+:| ]*[-=_]{3}[-=_+:| ]*")


class Heading(NamedTuple):
    meaning: str
    doubt: int
    """`EXACT`, `PADDED` with filler words, or `LOOSE`: it merely holds a telling word."""


class Vocabulary:
    """What the headings of one kind of table may say.

    `headings` and `clues` map each meaning to its phrases, with commas between.
    """

    def __init__(self, headings: Mapping[str, str], clues: Mapping[str, str], filler: str = "") -> None:
        self._exact = {_words(text): key for key, texts in headings.items() for text in texts.split(",")}
        self._clues = {text.strip(): key for key, texts in clues.items() for text in texts.split(",")}
        self._filler = set(filler.split())

    def recognise(self, cell: str) -> Heading | None:
        if not 0 < len(cell) < 80 or re.search(r"\w@\w", cell):
            return None
        if meaning := self._exact.get(_words(cell)):
            return Heading(meaning, EXACT)
        # “Chips (at the start)”, “Имя / Name”, “Player's phone number”.
        for part in (cell, *re.split(r"[/(]", cell)):
            for words in (_words(part), tuple(word for word in _words(part) if word not in self._filler)):
                if meaning := self._exact.get(words):
                    return Heading(meaning, PADDED)
        return next((Heading(self._clues[word], LOOSE) for word in _words(cell) if word in self._clues), None)

    def count(self, cells: Sequence[str]) -> int:
        """How many different meanings these cells have as headings. Loose ones alone count for nothing."""
        found = [heading for cell in cells if (heading := self.recognise(cell))]
        return len({heading.meaning for heading in found}) if any(h.doubt < LOOSE for h in found) else 0

    def find_headings(self, rows: Sequence[Row]) -> Row | None:
        """The row near the top that reads most like headings, if it has at least two."""
        best = max(rows[:SPARE_ROWS], key=lambda row: self.count(row.cells))
        return best if self.count(best.cells) > 1 else None


def _words(text: str) -> tuple[str, ...]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    return tuple(re.findall(r"[^\W_]+", fold(spaced).replace("'s", "")))


def is_totals(row: Row) -> bool:
    words = [cell for cell in row.filled if re.search(r"[^\W\d]", cell)]
    return bool(words and TOTALS.fullmatch(fold(words[0])))


def is_remark(row: Row) -> bool:
    """A line of prose or a ruled line, above, inside or below the table."""
    filled = row.filled
    return all(map(RULED_LINE.fullmatch, filled)) or (
        len(filled) == 1 and bool(REMARK.match(fold(filled[0])))
    )
