"""Reading a JSON body, within limits, and refusing what a database could not store."""

import json
import math
import re
from typing import IO, Any

from django.utils.translation import gettext as _
from rest_framework.parsers import BaseParser

from league.refusals import Refused

MAX_KILOBYTES = 64
MAX_DEPTH = 8
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class BoundedJSONParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        raw = stream.read(MAX_KILOBYTES * 1024 + 1)
        if len(raw) > MAX_KILOBYTES * 1024:
            raise Refused(_("Send a body of at most %(most)s KB.") % {"most": MAX_KILOBYTES}, "too_large")
        try:
            body = json.loads(raw.decode("utf-8-sig"))
        except RecursionError:
            raise _too_deep() from None
        except ValueError:
            body = None
        if not isinstance(body, dict):
            raise Refused(_("The body could not be read. Send one JSON object, in UTF-8."), "malformed")
        _validate(body, 1)
        return body


def _validate(value: object, depth: int) -> None:
    if isinstance(value, dict | list):
        if depth > MAX_DEPTH:
            raise _too_deep()
        for inner in (*value, *value.values()) if isinstance(value, dict) else value:
            _validate(inner, depth + 1)
    elif isinstance(value, str) and UNSTORABLE.search(value):
        raise Refused(_("Text must not hold a NUL or half of a surrogate pair."), "malformed")
    elif isinstance(value, int | float) and not (abs(value) < 2**63 and math.isfinite(value)):
        raise Refused(_("A number in the body is too large, or is not a number."), "malformed")


def _too_deep() -> Refused:
    return Refused(_("Nest the body at most %(most)s levels deep.") % {"most": MAX_DEPTH}, "malformed")
