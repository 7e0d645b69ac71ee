"""The desk's menu: the pages that one member of staff may open, grouped by topic."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from league.players.models import User
from tournaments.desk.topic import Link
from tournaments.desk.topics import all_topics


class Section(NamedTuple):
    title: str
    links: list[Link]


def build_menu(user: User, apps: Iterable[Mapping[str, Any]]) -> list[Section]:
    """`apps` is Django's own list, which holds only what this user may view."""
    lists = {
        model["model"]._meta.label_lower: Link(model["name"], model["admin_url"])
        for app in apps
        for model in app["models"]
        if model["admin_url"]
    }
    topics = all_topics()
    named = {name for topic in topics for name in topic.models}
    sections: dict[str, list[Link]] = {}
    for topic in topics:
        links = [
            lists.pop(label)
            for name in topic.models
            for label in list(lists)
            if label == name or (label not in named and label.startswith(f"{name}."))
        ]
        sections.setdefault(str(topic.title), []).extend([*links, *topic.links(user)])
    sections[_("More")] = list(lists.values())
    return [Section(title, links) for title, links in sections.items() if links]


def link_to(path: str, menu: Iterable[Section]) -> Link | None:
    """The menu's nearest link above this page."""
    above = [link for section in menu for link in section.links if path.startswith(link.url)]
    return max(above, key=lambda link: len(link.url), default=None)
