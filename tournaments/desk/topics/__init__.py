"""The desk's topics, in the order of the staff's jobs. Each module has a `TOPIC`."""

from importlib import import_module

from tournaments.desk.topic import Topic

MODULES = [
    "clocks",
    "nights",
    "disputes",
    "chips",
    "seasons",
    "members",
    "club",
    "backups",
    "trail",
    "programs",
]


def all_topics() -> list[Topic]:
    return [import_module(f"{__name__}.{name}").TOPIC for name in MODULES]
