"""The live parts of the desk's pages."""

from functools import partial

from league.live.feeds import register, template_feed
from tournaments.desk.overview import overview
from tournaments.desk.views.check_in import check_in_list_context

for name, directs, pays in [
    ("paying_organiser_night", True, True),
    ("organiser_night", True, False),
    ("referee_night", False, False),
]:
    context = partial(overview, directs=directs, pays=pays)
    register(
        template_feed(
            name, "tournament", "desk/control_room/live.html", context, min_interval=1, staff_only=True
        )
    )
register(
    template_feed(
        "check_in_list",
        "tournament",
        "desk/check_in/list.html",
        check_in_list_context,
        min_interval=1,
        staff_only=True,
    )
)
