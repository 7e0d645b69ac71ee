"""The live parts of the desk's pages."""

from collections.abc import Callable
from functools import partial
from typing import Any

from league.live.feeds import Feed, register, template_feed
from tournaments.desk.overview import overview
from tournaments.desk.views.check_in import check_in_list_context


def staff_feed(name: str, template: str, context: Callable[[int], dict[str, Any]]) -> Feed:
    return template_feed(name, "tournament", template, context, min_interval=1, staff_only=True)


CONTROL_ROOM = "desk/control_room/live.html"
register(staff_feed("paying_organiser_night", CONTROL_ROOM, partial(overview, directs=True, pays=True)))
register(staff_feed("organiser_night", CONTROL_ROOM, partial(overview, directs=True)))
register(staff_feed("referee_night", CONTROL_ROOM, partial(overview, directs=False)))
register(staff_feed("check_in_list", "desk/check_in/list.html", check_in_list_context))
