"""Logging: hiding secrets and cards, quietening repeated errors, and the log file."""

import logging
import re
import time
from contextlib import suppress
from logging.config import dictConfig
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError

from league.disk import create_private, disk_is_full
from league.online.redaction import HIDDEN, without_secrets

SECRETS = [
    # PostgreSQL quotes the whole row that it refused.
    (r"(?m)^(DETAIL|CONTEXT|LINE \d+):.*", rf"\1: {HIDDEN}"),
    (r"(?i)(/(?:in|setup|sign-up)/|\bBearer )[^/\s'\"]+", rf"\1{HIDDEN}"),
    (r"(\?\w+=)[^\s'\"]+", rf"\1{HIDDEN}"),
    (r"(://[^/\s:@]*:)[^/\s]+@", rf"\1{HIDDEN}@"),
    (r"(?a)(?<![\w-])(?=[\w-]*(?:\d|[A-Z][\w-]*?[A-Z][A-Z]))[\w-]{24,}", HIDDEN),
    (r"(?<![\w.])(?:[2-9TJQKA][cdhs]\b|(?:10|[2-9TJQKAВДКТ]) ?[♣♦♥♠])", "[card]"),
]
PATTERNS = [(re.compile(pattern), replacement) for pattern, replacement in SECRETS]
CODE_LOCATION = re.compile(r'[ |]*File "')
REPEAT_SECONDS = 30


def redact(text: str) -> str:
    def redact_line(line: str) -> str:
        for pattern, replacement in PATTERNS:
            line = pattern.sub(replacement, line)
        return line

    lines = without_secrets(text).split("\n")
    return "\n".join(line if CODE_LOCATION.match(line) else redact_line(line) for line in lines)


class RedactingFormatter(logging.Formatter):
    """It works on the finished text, so that tracebacks and other libraries' messages are covered."""

    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        if path := getattr(getattr(record, "request", None), "path", None):
            text = text.replace(path, _route_of(vars(record)["request"]))
        return redact(text)


def _route_of(request: object) -> str:
    """The path with its text parameters hidden, since a short secret would not match `SECRETS`."""
    match = getattr(request, "resolver_match", None)
    if match is None:
        return re.sub(r"^(/[^/]*/).+", rf"\1{HIDDEN}", vars(request)["path"], flags=re.DOTALL)
    words = {value for value in match.kwargs.values() if isinstance(value, str) and value}
    parts = vars(request)["path"].split("/")
    return "/".join(HIDDEN if any(word in part for word in words) else part for part in parts)


class OutageFilter(logging.Filter):
    """A full disk or a lost database fails every request and task. Log one line for it, twice a minute."""

    def __init__(self) -> None:
        super().__init__()
        self.logged_at: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if disk_is_full(error):
            message = "The disk is full; nothing is lost, and play goes on once you free some space."
        elif isinstance(error, OperationalError | InterfaceError):
            reason = str(error).partition("\n")[0]
            message = f"Cannot use the database ({reason}); play goes on once it answers."
        else:
            message = vars(record).get("outage", "")
        if not message:
            return True
        record.msg, record.args, record.exc_info, record.exc_text = message, (), None, None
        vars(record)["outage"] = message
        now = time.monotonic()
        self.logged_at = {text: at for text, at in self.logged_at.items() if now - at < REPEAT_SECONDS}
        return self.logged_at.setdefault(message, now) is now


def is_not_health_check(record: logging.LogRecord) -> bool:
    """A log filter. A monitor asks for /healthz every few seconds, and Django logs each 503 as an error."""
    path = getattr(getattr(record, "request", None), "path", "")
    return bool(record.exc_info) or path.rstrip("/") != "/healthz"


class PrivateLogFile(RotatingFileHandler):
    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            create_private(Path(self.baseFilename))
        super().emit(record)

    def doRollover(self) -> None:
        super().doRollover()
        create_private(Path(self.baseFilename))


def also_log_to(path: Path) -> None:
    """Log to a file too, since a laptop's terminal is closed at the end of the night."""
    # In the settings, because Django sets logging up afresh when the web process loads.
    config: dict[str, Any] = settings.LOGGING
    rotating = {"class": "league.site.logs.PrivateLogFile", "maxBytes": 2**20, "backupCount": 2}
    file = {"filename": path, "encoding": "utf-8", "delay": True, "filters": [OutageFilter()]}
    config["handlers"]["file"] = config["handlers"]["stderr"] | rotating | file
    config["root"]["handlers"].append("file")
    dictConfig(config)
    # On a full disk, logging would report each of its own failures with a traceback.
    logging.raiseExceptions = False
