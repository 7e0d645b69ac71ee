"""On a members-only site, a guest's sign-in opens their own events and nothing else of the club."""

from collections.abc import Callable, Mapping

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from league.players.club import current_club
from league.players.middleware import PUBLIC_PATHS
from tournaments.events.querysets import nights_open_to

OWN_PAGES = {
    *("lobby:own_table", "lobby:my_hands", "lobby:my_disputes", "lobby:withdraw_dispute", "players:face"),
    *("lobby:statement", "lobby:statement_export", "lobby:games", "lobby:game", "lobby:fair_deal"),
}
"""They show only the viewer's own things, or the rules."""
PATHS_TO_THE_NIGHT: Mapping[str, str] = {
    "tournaments/<int:pk>/": "pk",
    "tables/<int:pk>/": "tables",
    "hands/<int:pk>/": "tables__hands",
    "table-results/<int:pk>/": "rounds__results",
    "entries/<int:pk>/": "entries",
    "eliminations/<int:pk>/": "entries__eliminations",
}
"""By how an address begins, the lookup from a tournament to the row that it names."""


class GuestAccessMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_view(self, request: HttpRequest, view: object, *_arguments: object) -> HttpResponse | None:
        is_for_anyone = request.path_info.startswith((*PUBLIC_PATHS, "/admin/"))
        if is_for_anyone or not (getattr(view, "login_required", True) and current_club().members_only):
            return None
        guest, match = getattr(request.user, "player", None), request.resolver_match
        if guest is None or not guest.is_event_guest or request.user.is_staff or match is None:
            return None
        nights = nights_open_to(guest)
        lookup = next(
            (path for start, path in PATHS_TO_THE_NIGHT.items() if match.route.startswith(start)), ""
        )
        if match.view_name in OWN_PAGES or (
            lookup and nights.filter(**{lookup: match.kwargs["pk"]}).exists()
        ):
            return None
        own = (
            nights.filter(finished_at=None).order_by("starts_at").first()
            or nights.order_by("starts_at").last()
        )
        if match.view_name != "lobby:home" or own is None:
            messages.info(
                request, _("That page is for members. A guest's sign-in opens only their own event.")
            )
        return redirect("lobby:tournament", own.pk) if own else redirect("lobby:games")
