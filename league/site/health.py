"""`/healthz`. It is answered before other middleware, which would need the database or a known host."""

from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.utils import timezone

from league.live.heartbeat import STALE_AFTER, read_heartbeat
from league.site.headers import View


def health_middleware(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        return health() if request.path in ("/healthz", "/healthz/") else get_response(request)

    return middleware


def health() -> JsonResponse:
    try:
        database, swept_at = True, read_heartbeat().swept_at
    except Error:
        database, swept_at = False, None
    age = round((timezone.now() - swept_at).total_seconds(), 1) if swept_at else None
    ok = age is not None and abs(age) <= STALE_AFTER.total_seconds()
    response = JsonResponse(
        {"ok": ok, "database": database, "sweep_age_seconds": age},
        status=200 if ok else 503,
        headers={"Cache-Control": "no-store"},
    )
    # A monitor asks every few seconds; Django would log each 503 as an error.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response
