"""An operation's entry in the OpenAPI schema."""

import inspect
from typing import Any

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema

from tournaments.api.protocol import idempotency
from tournaments.api.protocol.errors import Error
from tournaments.api.protocol.operations import Operation

READ_ERRORS = {
    400: "The request is wrong.",
    401: "No token, or one that does not work.",
    403: "This caller may not do that.",
    404: "There is no such thing, or this caller may not know of it.",
    409: "It cannot be done as things stand.",
    429: "Too many requests.",
    503: "The site cannot work just now.",
}
WRITE_ERRORS = READ_ERRORS | {
    413: "The body is too large.",
    415: "The body is not JSON.",
    422: "The idempotency key was used for a different request.",
}


def describe(one: Operation, method: str) -> Any:
    summary, _gap, more = inspect.cleandoc(one.function.__doc__ or "").partition("\n\n")
    parameters: list[Any] = [one.query_shape] if one.query_shape().fields else []
    if method != "get":
        key = OpenApiParameter(
            idempotency.HEADER,
            {"type": "string", "pattern": "^[!-~]{1,64}$"},
            OpenApiParameter.HEADER,
            required=one.needs_key,
            description="New for each request, and the same for a retry of it, which gets the first answer.",
        )
        parameters.append(key)
    errors = READ_ERRORS if method == "get" else WRITE_ERRORS
    responses = {status: OpenApiResponse(Error, words) for status, words in sorted(errors.items())}
    ways_in: list[Any] = [{"token": []}, {"session": []}, *([{}] if one.who.visitors else [])]
    return extend_schema(
        operation_id=one.function.__name__,
        summary=summary.rstrip("."),
        description=f"{more}\n\nFor {one.who.words}.".strip(),
        tags=[one.function.__module__.rpartition(".")[2].replace("_", " ")],
        parameters=parameters,
        request=one.takes,
        responses={one.status: OpenApiResponse(one.answer_shape, "Done."), **responses},
        auth=ways_in,
    )
