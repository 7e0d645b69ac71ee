"""Sentences that the engines write in English and a site may translate."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

Translate = Callable[[str], str]
Names = Mapping[int, str]


def gettext_noop(message: str) -> str:
    """Mark a sentence for the translation catalogue."""
    return message


class Text(NamedTuple):
    """A `%(name)s` template and its values, which may be `Text`, `SeatName` or `Joined` themselves."""

    template: str
    values: Mapping[str, object] | None = None

    def render(self, translate: Translate = gettext_noop, names: Names | None = None) -> str:
        """Plain text, not HTML. A seat that is missing from `names` goes by its number."""
        template = translate(self.template)
        if not self.values:
            return template
        return template % {name: _word(value, translate, names) for name, value in self.values.items()}

    def __str__(self) -> str:
        return self.render()


class SeatName(NamedTuple):
    """A placeholder for the name of whoever sits in a seat."""

    seat: int


class Joined(NamedTuple):
    """Several values, joined by a separator when they are rendered."""

    items: tuple[object, ...]
    between: str = ", "


def say(template: str, **values: object) -> Text:
    return Text(template, values)


def _word(value: object, translate: Translate, names: Names | None) -> object:
    if isinstance(value, Text):
        return value.render(translate, names)
    if isinstance(value, SeatName):
        if names and value.seat in names:
            return names[value.seat]
        return translate(gettext_noop("Seat %(number)s")) % {"number": value.seat}
    if isinstance(value, Joined):
        return value.between.join(str(_word(item, translate, names)) for item in value.items)
    return value
