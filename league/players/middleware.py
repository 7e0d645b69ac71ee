"""Each request runs in the club's time zone, and in the visitor's language or else the club's."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone, translation

from league.players.club import current_club


class ClubMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        club = current_club()
        chosen = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME)
        language = chosen if chosen in dict(settings.LANGUAGES) else club.language
        with translation.override(language), timezone.override(club.time_zone):
            return self.get_response(request)


def club_context(request: HttpRequest) -> dict[str, object]:
    return {"club": current_club(), "demo": settings.TRIKON_DEMO}
