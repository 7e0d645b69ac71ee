"""Splitting lines that were typed with no separator, such as “1. Anna” or “Anna – 12,5”."""

import re

from league.seasons.importing.dates import looks_like_date

_PLACE = r"=?\d{1,4}(?: ?[-–] ?\d{1,4})?"
PLACE_FIRST = re.compile(rf"({_PLACE})(?:st|nd|rd|th|-?е)?(?: место)?(?:[.):,;] ?| [-–—] | )(.+)")
PLACE_LAST = re.compile(rf"(.+?)(?:[:,;] ?| [-–—] | )({_PLACE})(?: место)?")
POINTS_LAST = re.compile(
    r"(?:\d{1,4}[.)] ?)?(.+?)(?:[:;] ?|, | [-–—] | )([-−+]?\d[\d .,]*)(?: ?(?:очк\w+|балл\w*|points?|pts))?"
)
LONGEST = 300
MOST_WORDS_IN_A_DATE = 5


def split_place(line: str) -> tuple[str, str]:
    """The name and the place, which is empty if the line has none."""
    if len(line) <= LONGEST:
        if found := PLACE_FIRST.fullmatch(line):
            return found[2], found[1]
        if found := PLACE_LAST.fullmatch(line):
            return found[1], found[2]
    return line, ""


def split_night_line(line: str) -> tuple[str, str, str]:
    """The date, the name and the place. A date may stand alone, over the lines of its night."""
    words = line.split(" ", MOST_WORDS_IN_A_DATE)
    for count in range(min(len(words), MOST_WORDS_IN_A_DATE), 0, -1):
        day, rest = " ".join(words[:count]), " ".join(words[count:])
        # With no year, “1. Maria” would be the first of March.
        if looks_like_date(day) and len(re.findall(r"\d+", day)) > 1:
            return (day, *split_place(rest.lstrip("-–— ")))
    return ("", *split_place(line))


def split_points_line(line: str) -> tuple[str, str]:
    found = POINTS_LAST.fullmatch(line) if len(line) <= LONGEST else None
    return (found[1], found[2]) if found else (line, "")
