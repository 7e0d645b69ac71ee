"""The one kind of page that another site may put in a frame."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from league.players.club import current_club

# It runs no script, has no form and is the same for everyone, so a frame round it gains nothing.
POLICY = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'"
MOST_ROWS = 1000


def embedded(table: Callable[..., dict[str, Any]]) -> Callable[..., HttpResponse]:
    """Make a page of a function that gives `name`, `url`, `heading` and `rows`.

    The language is in the address, since a browser sends no cookie to another site's frame.
    """

    @login_not_required
    @xframe_options_exempt
    @require_safe
    @wraps(table)
    def view(request: HttpRequest, language: str, **which: int) -> HttpResponse:
        if language not in dict(settings.LANGUAGES):
            raise Http404
        with translation.override(language):
            if current_club().members_only:
                response = render(request, "lobby/sharing/embedded.html", {"shut": True}, status=403)
            else:
                context = table(**which)
                context["rows"] = context["rows"][: _rows_wanted(request)]
                response = render(request, "lobby/sharing/embedded.html", context)
        response["Content-Security-Policy"] = POLICY
        response["Content-Language"] = language
        return response

    return view


def _rows_wanted(request: HttpRequest) -> int:
    try:
        return min(max(int(request.GET["rows"]), 1), MOST_ROWS)
    except (KeyError, ValueError):
        return MOST_ROWS
