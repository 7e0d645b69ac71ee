"""A page that says "Trikon is starting", for a start so slow that a click would seem to have done nothing."""

import secrets
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext as _

from league.refusals import Refused

PATIENCE_SECONDS = 2.0
HOLD_SECONDS = 20
"""A browser keeps the page in view while its next request is unanswered, and gives up after some minutes."""
BROWSER_SECONDS, FAILURE_SECONDS = 60, 3


class StartingPage(ThreadingTCPServer):
    """On a loopback port of the launcher's own. Its path is secret, as it may lead to a one-time link."""

    daemon_threads = True

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.path, self.language = f"/starting/{secrets.token_urlsafe()}", translation.get_language()
        self.address = self.failure = ""
        self.was_opened = False
        self.has_ended, self.has_told = threading.Event(), threading.Event()

    def open_if_slow(self) -> None:
        if not self.has_ended.wait(PATIENCE_SECONDS):
            # Set first, since opening some browsers returns only when they are closed.
            self.was_opened = True
            self.was_opened = webbrowser.open(f"http://127.0.0.1:{self.server_address[1]}{self.path}")

    def lead_to(self, address: str) -> bool:
        """Whether a browser was showing the page, and has been sent there."""
        self.address = address
        return self._end(BROWSER_SECONDS)

    def tell_of(self, failure: str) -> None:
        self.failure = failure
        self._end(FAILURE_SECONDS)

    def _end(self, seconds: float) -> bool:
        self.has_ended.set()
        return self.was_opened and self.has_told.wait(seconds)

    def html(self) -> bytes:
        with translation.override(self.language):
            return render_to_string("frame/starting.html", {"failure": self.failure}).encode()


class Handler(BaseHTTPRequestHandler):
    server: StartingPage

    def do_GET(self) -> None:
        page, (path, _mark, waits) = self.server, self.path.partition("?")
        if not secrets.compare_digest(path.encode(), page.path.encode()):
            return self.send_error(404)
        has_ended = page.has_ended.wait(HOLD_SECONDS if waits else 0)
        address = page.address if has_ended else ""
        body = b"" if address else page.html()
        # The tab may have been closed.
        with suppress(OSError):
            self.send_response(302 if address else 200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Cache-Control", "no-store")
            if address:
                self.send_header("Location", address)
            elif not has_ended:
                self.send_header("Refresh", f"1; url={page.path}?wait")
            self.end_headers()
            self.wfile.write(body)
        if has_ended:
            page.has_told.set()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def starting_page() -> Iterator[StartingPage]:
    """The browser is opened on it unless the block ends soon."""
    with StartingPage() as page:
        threading.Thread(target=page.serve_forever, args=[0.1], daemon=True).start()
        threading.Thread(target=page.open_if_slow, daemon=True).start()
        try:
            yield page
        except Exception as error:
            advice = _("Open it again. If that fails, restart the computer.")
            page.tell_of(error.message if isinstance(error, Refused) else advice)
            raise
        finally:
            page.has_ended.set()
            page.shutdown()
