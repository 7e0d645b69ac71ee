"""What differs for a request that came to the outside listener. Any other passes untouched."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponseRedirect
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from league.live.site_url import is_closed_to_staff, outside_visit
from league.site.error_views import error_response
from league.site.middleware import View


def outside_https(get_response: View) -> View:
    """Comes first, so that everything else sees the outside's host, and every cookie is marked."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not (visit := outside_visit(request)):
            return get_response(request)
        # Not in ALLOWED_HOSTS, or the room's listener would serve a tunnel that was pointed at it by mistake.
        vars(request)["get_host"] = lambda: visit.host
        if visit.is_plain_http:
            return HttpResponseRedirect(f"https://{visit.host}{request.get_full_path()}")
        response = get_response(request)
        for cookie in response.cookies.values():
            cookie["secure"] = True
        return response

    return middleware


def close_staff_outside(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        path, is_closed = request.path_info, is_closed_to_staff(request)
        # Closed even where staff are let in. /setup/ itself only says that the club is not ready.
        is_one_time_link = path.startswith("/setup/") and path != "/setup/"
        if (is_closed and path.startswith("/admin/")) or (is_one_time_link and outside_visit(request)):
            sentence = _("The staff desk is closed at this address. Open it on the club's own network.")
            return error_response(request, 403, "closed_outside", sentence)
        if is_closed and request.user.is_staff:
            request.user = AnonymousUser()
        return get_response(request)

    return middleware
