"""Sentences that the engines write in English and a site may translate."""

from collections.abc import Callable, Mapping
from typing import NamedTuple


def gettext_noop(message: str) -> str:
    """Mark a sentence for the translation catalogue."""
    return message


class Text(NamedTuple):
    """A `%(name)s` template and its values, which may be `Text` themselves."""

    template: str
    values: Mapping[str, object] | None = None

    def render(self, translate: Callable[[str], str] = gettext_noop) -> str:
        template = translate(self.template)
        if not self.values:
            return template
        return template % {
            name: value.render(translate) if isinstance(value, Text) else value
            for name, value in self.values.items()
        }

    def __str__(self) -> str:
        return self.render()
