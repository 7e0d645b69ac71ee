"""The exception handler, which answers every error as `{code, message}`."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied, TooManyFieldsSent
from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from league.refusals import Refused
from tournaments.events.validation import BadSettings

STATUSES = {
    **dict.fromkeys(("invalid", "malformed", "bad_idempotency_key", "illegal_move", "malformed_move"), 400),
    "not_found": 404,
    "too_large": 413,
    "idempotency_key_reused": 422,
    "too_often": 429,
    "not_set_up": 503,
}
"""Any other refusal is a 409: the request is valid, but conflicts with the current state."""

FRAMEWORK_ERRORS: dict[type[Exception], tuple[str, str]] = {
    exceptions.NotAuthenticated: (
        "not_signed_in",
        gettext_noop("Sign in, or send a token in the header “Authorization: Bearer …”."),
    ),
    exceptions.AuthenticationFailed: (
        "bad_token",
        gettext_noop("This token does not work. Make a new one, and send it as “Authorization: Bearer …”."),
    ),
    exceptions.MethodNotAllowed: (
        "method_not_allowed",
        gettext_noop("This address does not take that method. The Allow header lists those it does."),
    ),
    exceptions.UnsupportedMediaType: (
        "not_json",
        gettext_noop("Send the body as JSON, with the header “Content-Type: application/json”."),
    ),
    exceptions.Throttled: (
        "too_often",
        gettext_noop("That is too many requests. Wait for as many seconds as the Retry-After header says."),
    ),
}


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="Stable, for programs.")
    message = serializers.CharField(help_text="For people, in the club's language. It may change.")
    problems = serializers.DictField(
        child=serializers.CharField(), required=False, help_text="With `invalid`: a sentence for each field."
    )


def exception_handler(error: Exception, _context: object = None) -> Response | None:
    """Returns None for an unexpected exception, which Django then logs and answers with 500."""
    match error:
        case BadSettings():
            return _invalid(error.problems)
        case exceptions.ValidationError():
            return _invalid(dict(_flatten(error.detail)))
        case Refused():
            status = 403 if isinstance(error, PermissionDenied) else STATUSES.get(error.code, 409)
            return Response({"code": error.code, "message": error.message}, status)
        case Http404():
            message = _("There is nothing at this address. Check the id and the closing slash.")
            return Response({"code": "not_found", "message": message}, 404)
        case TooManyFieldsSent():
            return _invalid({"query": _("There are too many parameters.")})
        case exceptions.APIException() if type(error) in FRAMEWORK_ERRORS:
            code, message = FRAMEWORK_ERRORS[type(error)]
            response = Response({"code": code, "message": _(message)}, error.status_code)
            if error.status_code == 401:
                response["WWW-Authenticate"] = "Bearer"
            if error.status_code == 429:
                response["Retry-After"] = str(getattr(error, "wait", None) or 1)
            return response
    return None


def _invalid(problems: dict[str, str]) -> Response:
    message = " ".join(f"{name}: {problem}" for name, problem in list(problems.items())[:5])
    return Response({"code": "invalid", "message": message, "problems": problems}, 400)


def _flatten(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """A nested field is named by its path, such as `scores.2.chips`."""
    if isinstance(detail, list) and detail and isinstance(detail[0], str):
        detail = detail[0]
    if isinstance(detail, str):
        yield ".".join(path) or "body", str(detail)
        return
    for name, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        yield from _flatten(inner, path if name == "non_field_errors" else (*path, str(name)))
