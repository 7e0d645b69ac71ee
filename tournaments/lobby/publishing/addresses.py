"""Which addresses are published, and as which files."""

import re
from pathlib import PurePosixPath
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.urls import Resolver404, resolve

LIVE_ONLY = {
    *("table", "projector", "seating_list", "table_slips", "banks"),
    *("hand", "table_hands", "my_hands", "share_tournament", "share_season"),
}
"""Public pages that make no sense without the running site, and hands, of which a season has thousands."""
PLAIN_QUERY = re.compile(r"((page|game|round)=\w{1,20}(&|$)){0,2}", re.ASCII)
"""Any other query is a search, an order or a choice, and following those might never end."""


def is_asset(address: str) -> bool:
    return address.startswith(str(settings.STATIC_URL))


def published_address(link: str) -> str | None:
    """A link within the site in its one spelling, or None if it is not to be published."""
    parts = urlsplit(link)
    path = unquote(parts.path)
    if ".." in PurePosixPath(path).parts or "\\" in path:
        return None
    if is_asset(path):
        return path
    try:
        match = resolve(path)
    except Resolver404:
        return None
    if match.namespace != "lobby" or match.url_name in LIVE_ONLY or not PLAIN_QUERY.fullmatch(parts.query):
        return None
    query = "&".join(sorted(set(parts.query.split("&")) - {"", "page=1"}))
    return f"{path}?{query}" if query else path


def file_for(address: str, folder: str) -> str:
    """`folder` is the language's. A page is named in full, since file:// opens no index by itself."""
    path, _mark, query = address.partition("?")
    if is_asset(path):
        return path[1:]
    variant = re.sub("[=&]", "-", query)
    if path.endswith("/"):
        return str(PurePosixPath(folder, path[1:], f"{variant or 'index'}.html"))
    return str(PurePosixPath(folder, variant, path[1:]))
