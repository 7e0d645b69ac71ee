"""Middleware for the club's language, time zone and members-only rule, and for moved logins."""

from collections.abc import Callable

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.utils.cache import patch_vary_headers

from league.players.club import cached_club, current_club
from league.players.models import DeskCode

PUBLIC_PATHS = ("/i18n/", "/setup/", "/static/", "/favicon.ico", "/robots.txt")
PUBLISHING = "trikon.publishing"
"""Marks the requests of `trikon publish`. No header can set it."""
READ_ONCE = "trikon.read_once"
"""With `PUBLISHING`: the function behind `tournaments.lobby.caching.for_all_languages`."""
MOVED_COOKIE = "moved"
MOVED_COOKIE_AGE = 12 * 60 * 60


class ClubMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with cached_club():
            club = current_club()
            language = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
            # The sample club is for visitors of either language.
            ask_browser = not club.pk or (settings.TRIKON_DEMO and not settings.TRIKON_REHEARSAL)
            if language not in dict(settings.LANGUAGES):
                language = translation.get_language_from_request(request) if ask_browser else club.language
            request.LANGUAGE_CODE = language
            with translation.override(language), timezone.override(club.time_zone):
                if club.pk or request.path_info.startswith((*PUBLIC_PATHS, "/api/")):
                    response = self.get_response(request)
                else:
                    response = redirect("players:not_set_up")
        response.headers.setdefault("Content-Language", language)
        patch_vary_headers(response, ["Cookie", "Accept-Language"] if ask_browser else ["Cookie"])
        return response

    def process_view(self, request: HttpRequest, view: object, *_arguments: object) -> HttpResponse | None:
        """Shut a members-only site to visitors, but for views marked `login_not_required`.

        The guest of an event passes here, and `GuestAccessMiddleware` keeps them to that event.
        """
        if request.path_info.startswith((*PUBLIC_PATHS, "/admin/")) or not current_club().members_only:
            return None
        user = request.user
        may_see = user.is_authenticated and (
            user.is_staff or not (user.player and user.player.is_practice_only)
        )
        if may_see or not getattr(view, "login_required", True):
            return None
        if request.resolver_match and request.resolver_match.view_name in settings.SHARED_URLS:
            return redirect_to_login(request.path)
        return redirect("players:sign_in_help")


def is_publishing(request: HttpRequest) -> bool:
    return PUBLISHING in request.META


def demo_context() -> dict[str, object]:
    return {"demo": settings.TRIKON_DEMO, "is_rehearsal": bool(settings.TRIKON_REHEARSAL)}


def club_context(request: HttpRequest) -> dict[str, object]:
    return {"club": current_club(), "static_site": is_publishing(request), **demo_context()}


class MovedDeviceMiddleware:
    """Sets `request.was_moved` if the login moved to another device. A cookie keeps it for later pages."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Read first: looking at the user empties a session whose login has ended.
        held = request.session.get(HASH_SESSION_KEY)
        ended = held and not request.user.is_authenticated
        just_now = bool(ended and DeskCode.objects.filter(ended_login=held).exists())
        was_moved = vars(request)["was_moved"] = just_now or bool(request.COOKIES.get(MOVED_COOKIE))
        response = self.get_response(request)
        if was_moved and HASH_SESSION_KEY in request.session:
            response.delete_cookie(MOVED_COOKIE)
        elif just_now:
            response.set_cookie(MOVED_COOKIE, "1", max_age=MOVED_COOKIE_AGE, httponly=True, samesite="Lax")
        return response
