"""Lists that were typed as lines, such as “1. Anna” or “Anna – 12,5”, split into the cells of a table."""

import re
from collections.abc import Iterator, Sequence

from league.sheets.files import Row
from league.sheets.headings import NOTE, Column, is_label, is_remark, is_totals
from league.sheets.values import DATE, PLACE, games_by_word, parse_place
from league.spelling import PHONE, fold

MAX_LINE = 300
NIGHT_COLUMNS = [Column.DATE, Column.GAME, Column.TITLE, Column.NAME, Column.PLACE, Column.CHIPS_WON]
PUNCTUATION = " ,;:./|()*#-–—"
PLACE_FIRST = re.compile(
    rf"({PLACE}|[🥇🥈🥉]|[\w -]+(?=:| [-–—] ))(?:[.):,;] ?| [-–—] | |(?<=[🥇🥈🥉]))(\D.*)", re.I
)
PLACE_LAST = re.compile(rf"(.+?)(?:[:,;] ?| [-–—] | \(?)(?!#)({PLACE}|won|first|second|third)\)?", re.I)
AMOUNT_LAST = re.compile(
    r"(?:\d{1,4}[.)] ?)?(.+?)(?:[:;] ?|, | [-–—] | \(?)([-−+]?(?!0\d)\d[\d .,]*?)"
    r"(?: ?(?:очк\w+|балл\w*|фиш\w+|points?|pts|chips?))?\)?"
)
CHIPS_WON = re.compile(r"(?: [-–—]|[,:])? \(?([-−+][0-9]{1,10})\)?$")


def split_place(line: str) -> tuple[str, str]:
    """The name and the place, which is empty if the line has none."""
    if len(line) <= MAX_LINE:
        if (found := PLACE_FIRST.fullmatch(line)) and parse_place(found[1]):
            return found[2].lstrip("-–— "), found[1]
        if found := PLACE_LAST.fullmatch(line):
            return found[1], found[2]
    return line, ""


def split_chips(line: str) -> tuple[str, str]:
    found = CHIPS_WON.search(line)
    return (line[: found.start()], found[1]) if found else (line, "")


def split_amount(line: str) -> tuple[str, str]:
    found = AMOUNT_LAST.fullmatch(line) if len(line) <= MAX_LINE else None
    in_phone = found and any(phone.end() > found.start(2) for phone in PHONE.finditer(line))
    return (found[1], found[2]) if found and not in_phone else (line, "")


def end_in_amounts(lines: Sequence[str]) -> bool:
    """Whether most lines end in an amount. In “Player 1”, “Player 2” the number is part of the name."""
    names = [name for name, amount in map(split_amount, lines) if amount and not is_label(name)]
    return len(lines) > 1 and 2 * len(set(names)) > len(lines)


def split_names(text: str) -> list[str]:
    """Split a cell that lists several people. “Lee, Ann” is one person."""
    parts = text.split(",")
    commas = "|," if len(parts) > 2 or all(" " in part.strip() for part in parts) else ""
    return [name.strip() for name in re.split(rf" (?:&|and|и) |[/;]{commas}", text) if name.strip()]


def describe_night(text: str) -> dict[str, str]:
    """The date, game and title in words such as “Seka, 24.01.2026”. Nothing unless they hold one date."""
    dates = list(DATE.finditer(text[:MAX_LINE]))
    # “3 Марта Ким” is a place and a name.
    if (
        len(dates) != 1
        or re.fullmatch(r"\d\d?[. ][А-ЯA-Z]\w+ [А-ЯA-Z][^\W\d]+", text)
        or NOTE.match(fold(text).lstrip("# "))
    ):
        return {}
    pieces = (
        piece.strip(PUNCTUATION) for piece in re.split(r" / |[][,(]| [-–—] ", text.replace(dates[0][0], ","))
    )
    words = [piece for piece in pieces if piece and not (is_label(piece) or is_totals([piece]))]
    game = next((word for piece in words for word in piece.split() if fold(word) in games_by_word()), "")
    title = " ".join(piece for piece in words if piece != game)
    cells = {Column.DATE: dates[0][0], Column.GAME: game, Column.TITLE: title}
    return {column: text for column, text in cells.items() if text}


def night_rows(rows: Sequence[Row]) -> Iterator[Row]:
    """Rows of `NIGHT_COLUMNS`. A night is a date with its results beside it or under it."""
    lines = [(row.number, re.sub(r"^[•·▪*-] ", "", ", ".join(row.filled))) for row in rows]
    beside = 2 * sum(bool(describe_night(line)) for _number, line in lines) > len(lines)
    night: dict[str, str] = {}
    results: list[tuple[int, str]] = []
    for number, line in lines:
        heading, rest = _split_heading(line, beside)
        if (found := describe_night(heading)) and found != night:
            yield from _placed(night, results)
            night, results = found, []
        if found or not (is_totals([line]) or is_label(line) or (is_remark([line]) and not _has_place(line))):
            results += [(number, part) for part in _split_results(rest if found else line, bool(found))]
        else:
            yield Row(number, ("", "", "", line))
    yield from _placed(night, results)


def _has_place(text: str) -> bool:
    return bool(split_place(split_chips(text)[0])[1])


def _split_heading(line: str, beside: bool) -> tuple[str, str]:
    """What names the night, and the results that follow it on the same line."""
    found = DATE.search(line[:MAX_LINE])
    rest = line[found.end() :].lstrip(PUNCTUATION) if found else ""
    before, colon, after = rest.partition(":")
    game = re.match(r"(\w+)\W+(.*)", rest)
    if colon and not parse_place(before) and not parse_place(after.strip()) and not _has_place(before):
        rest = after.strip()
    elif game and fold(game[1]) in games_by_word():
        rest = game[2]
    is_results = beside or re.match(r"(1|1st|1 место)([.):]| -| [A-ZА-ЯЁ])", rest)
    return (line.removesuffix(rest), rest) if is_results else (line, "")


def _split_results(text: str, beside_date: bool) -> list[str]:
    parts = [part.strip() for part in re.split("[;,]", text) if part.strip()]
    if all(map(_has_place, parts)):
        return [
            piece
            for part in parts
            for piece in re.split(r" (?=\d+(?:[.)] ?[^\W\d]|\w{0,2} [А-ЯЁA-Z]))", part)
        ]
    return [text] if _has_place(text) else parts if beside_date else split_names(text)


def _placed(night: dict[str, str], results: list[tuple[int, str]]) -> Iterator[Row]:
    """Where no line of a night has a place, the names are in the order of their places."""
    lines = [split_chips(text) for _number, text in results]
    split = [split_place(text) for text, _chips in lines]
    in_order = night and not any(place for _name, place in split)
    has_amounts = end_in_amounts([name for name, _place in split])
    for index, ((number, _text), (text, place)) in enumerate(zip(results, split, strict=True)):
        for name in split_names(split_amount(text)[0] if has_amounts else text):
            written = str(index + 1) if in_order else place
            yield Row(
                number,
                (*(night.get(column, "") for column in NIGHT_COLUMNS[:3]), name, written, lines[index][1]),
            )
