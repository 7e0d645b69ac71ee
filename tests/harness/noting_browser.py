"""A stand-in for the default browser: it waits out the starting page, and notes where it arrives."""

import shlex
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urljoin, urlsplit


def write_browser(program, notes):
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, "-I", __file__, str(notes)])} "$1"\n')
    program.chmod(0o755)


def arrive(address):
    """None if the starting page leads nowhere."""
    while address and (url := urlsplit(address)).path.startswith("/starting/"):
        connection = HTTPConnection(url.netloc)
        connection.request("GET", f"{url.path}?{url.query}")
        headers = connection.getresponse().headers
        onward = headers["Location"] or headers.get("Refresh", "").partition("url=")[2]
        address = urljoin(address, onward) if onward else None
    return address


if __name__ == "__main__" and (arrived := arrive(sys.argv[2])):
    with Path(sys.argv[1]).open("a") as notes:
        print(arrived, file=notes)
