"""Each request runs in the club's time zone, and in the visitor's language or else the club's."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers

from league.players.club import current_club, remembering_club

ALWAYS_OPEN = ("/i18n/", "/setup/", "/static/", "/favicon.ico", "/robots.txt")
PUBLISHING = "trikon.publishing"
"""Marks the requests of `trikon publish`. No header can set it."""


class ClubMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with remembering_club():
            club = current_club()
            language = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
            # The sample club is for visitors of either language.
            ask_browser = not club.pk or settings.TRIKON_DEMO
            if language not in dict(settings.LANGUAGES):
                language = translation.get_language_from_request(request) if ask_browser else club.language
            request.LANGUAGE_CODE = language
            with translation.override(language), timezone.override(club.time_zone):
                if club.pk or request.path_info.startswith((*ALWAYS_OPEN, "/api/")):
                    response = self.get_response(request)
                else:
                    response = redirect("players:not_set_up")
        response.headers.setdefault("Content-Language", language)
        patch_vary_headers(response, ["Cookie", "Accept-Language"] if ask_browser else ["Cookie"])
        return response

    def process_view(self, request: HttpRequest, view: object, *_arguments: object) -> HttpResponse | None:
        """Shut a members-only site to visitors, but for views marked `login_not_required`."""
        if request.path_info.startswith((*ALWAYS_OPEN, "/admin/")) or not current_club().members_only:
            return None
        user = request.user
        is_member = user.is_authenticated and (user.is_staff or not (user.player and user.player.is_guest))
        if is_member or not getattr(view, "login_required", True):
            return None
        return redirect("players:sign_in_help")


def club_context(request: HttpRequest) -> dict[str, object]:
    return {"club": current_club(), "demo": settings.TRIKON_DEMO, "static_site": PUBLISHING in request.META}
