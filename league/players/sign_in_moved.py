"""Telling a device that its player has been moved to another."""

from collections.abc import Callable

from django.contrib.auth import HASH_SESSION_KEY
from django.http import HttpRequest, HttpResponse

from league.players.sign_in_models import DeskCode

COOKIE = "moved"
TOLD_FOR_SECONDS = 12 * 60 * 60


class MovedDeviceMiddleware:
    """Sets `request.was_moved`. A cookie keeps it, as the first request to find out may not be a page."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Read first: looking at the user empties a session whose login has ended.
        held = request.session.get(HASH_SESSION_KEY)
        ended = held and not request.user.is_authenticated
        just_now = bool(ended and DeskCode.objects.filter(ended_login=held).exists())
        was_moved = vars(request)["was_moved"] = just_now or bool(request.COOKIES.get(COOKIE))
        response = self.get_response(request)
        if was_moved and HASH_SESSION_KEY in request.session:
            response.delete_cookie(COOKIE)
        elif just_now:
            response.set_cookie(COOKIE, "1", max_age=TOLD_FOR_SECONDS, httponly=True, samesite="Lax")
        return response
