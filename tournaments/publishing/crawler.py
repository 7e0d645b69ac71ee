"""Fetching a public page as a visitor, and rewriting its links to point at files."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urljoin, urlsplit

from django.conf import settings
from django.test import Client
from django.urls import Resolver404, resolve
from lxml import html

from league.players.middleware import PUBLISHING, READ_ONCE

LIVE_ONLY_PAGES = {
    *("table", "projector", "seating_list", "table_slips", "banks"),
    *("hand", "table_hands", "my_hands", "share_tournament", "share_season"),
    *("player_results", "player_rivals"),
    *("open_tables", "new_open_table", "open_table", "open_table_file"),
}
"""Public pages that make no sense without the running site, and those that each night has too many of."""
PLAIN_QUERY = re.compile(r"((page|game|round)=\w{1,20}(&|$)){0,2}", re.ASCII)
"""Any other query is a search, an order or a choice, and following those might never end."""
LIVE_ONLY_PARTS = (
    "//script | //noscript | //form | //button | //input | //select | //iframe"
    " | //link[@rel='modulepreload'] | //@data-live-only/.. | //@data-countdown/.."
)
ELSEWHERE = re.compile(r"#|//|[\w+.-]+:")
PREVIEW_IMAGE = "/static/lobby/preview.png"


class Page(NamedTuple):
    """Anything that has an address. An asset has no language."""

    language: str
    address: str

    def file(self, club_language: str) -> str:
        """The club's language goes at the top, and each other in a folder of its own."""
        return file_for(self.address, "" if self.language == club_language else self.language)


class Fetched(NamedTuple):
    content: bytes
    is_html: bool
    links: frozenset[Page] = frozenset()
    followed: frozenset[Page] = frozenset()


def is_asset(address: str) -> bool:
    return address.startswith(str(settings.STATIC_URL))


@lru_cache(maxsize=50_000)
def published_address(link: str) -> str | None:
    """An internal link in canonical form, or None if its page is not published."""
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
    if (
        match.namespace != "lobby"
        or match.url_name in LIVE_ONLY_PAGES
        or not PLAIN_QUERY.fullmatch(parts.query)
    ):
        return None
    query = "&".join(sorted(set(parts.query.split("&")) - {"", "page=1"}))
    return f"{path}?{query}" if query else path


@lru_cache(maxsize=50_000)
def file_for(address: str, folder: str) -> str:
    """`folder` is the language's. A page is named in full, since file:// opens no index by itself."""
    path, _mark, query = address.partition("?")
    if is_asset(path):
        return path[1:]
    variant = re.sub("[=&]", "-", query)
    if path.endswith("/"):
        return str(PurePosixPath(folder, path[1:], f"{variant or 'index'}.html"))
    return str(PurePosixPath(folder, variant, path[1:]))


@lru_cache(maxsize=50_000)
def page_at(language: str, link: str) -> Page | None:
    address = published_address(link)
    return Page("" if is_asset(address) else language, address) if address else None


def new_visitor(link_to: Callable[[str], str], read_once: Callable[[str, Callable[[], Any]], Any]) -> Client:
    """`link_to` gives an address's place in the copy, for files whose links `relink` cannot rewrite."""
    extra: dict[str, Any] = {PUBLISHING: link_to, READ_ONCE: read_once}
    return Client(headers={"host": "localhost"}, **extra)


def fetch(visitor: Client, page: Page) -> Fetched | None:
    """Less whatever needs the running site. None if a visitor is not shown it."""
    visitor.cookies[settings.LANGUAGE_COOKIE_NAME] = page.language
    response = visitor.get(page.address)
    if response.status_code != 200:
        return None
    content = response.getvalue()
    if is_asset(page.address) or not response["Content-Type"].startswith("text/html"):
        return Fetched(content, is_html=False)
    document = html.document_fromstring(content.decode())
    for tag in document.xpath(LIVE_ONLY_PARTS):
        tag.drop_tree()
    found = [(tag, target) for tag, _attribute, target in _links(document, page) if target]
    # A calendar's months go on for ever.
    followed = {target for tag, target in found if "nofollow" not in tag.get("rel", "")}
    followed.update(filter(None, [_preview_image(document, page)]))
    links = followed.union(target for _tag, target in found)
    return Fetched(_serialize(document), True, frozenset(links), frozenset(followed))


def relink(content: bytes, page: Page, missing: Collection[Page], club_language: str, url: str) -> bytes:
    document, own = html.document_fromstring(content.decode()), page.file(club_language)
    folder = posixpath.dirname(own)
    for tag, attribute, target in _links(document, page):
        if target and target not in missing:
            _path, mark, fragment = tag.get(attribute).partition("#")
            tag.set(attribute, _relative(target.file(club_language), folder) + mark + fragment)
        else:
            _unlink(tag)
    image = _preview_image(document, page)
    image_file = image.file(club_language) if image and image not in missing else PREVIEW_IMAGE[1:]
    # Open Graph needs absolute URLs, so without `url` the preview's link and image are dropped.
    for name, file in {"og:url": own, "og:image": image_file}.items():
        for tag in document.xpath("head/meta[starts-with(@property, $name)]", name=name):
            if not url:
                tag.drop_tree()
            elif tag.get("property") == name:
                tag.set("content", f"{url.rstrip('/')}/{quote(file)}")
    return _serialize(document)


def _links(document: Any, page: Page) -> Iterator[tuple[Any, str, Page | None]]:
    """Each tag that points within the site, with the attribute that does and the page, if it is published."""
    for attribute in ("href", "src"):
        for tag in document.xpath(f"//@{attribute}/.."):
            written = tag.get(attribute)
            if not ELSEWHERE.match(written):
                link = written if written.startswith("/") else urljoin(page.address, written)
                yield tag, attribute, page_at(tag.get("hreflang") or page.language, link)


def _preview_image(document: Any, page: Page) -> Page | None:
    found = document.xpath("head/meta[@property='og:image']/@content")
    return page_at(page.language, urlsplit(found[0]).path) if found else None


@lru_cache(maxsize=50_000)
def _relative(file: str, folder: str) -> str:
    up = "../" * (folder.count("/") + 1) if folder else ""
    return up + quote(file)


def _unlink(tag: Any) -> None:
    """Remove a link to an unpublished page. In text its words stay; a button or a menu item is dropped."""
    if tag.tag == "a" and "btn" not in tag.classes and not tag.xpath("ancestor::nav"):
        classes = " ".join(name for name in tag.classes if name != "card-link")
        tag.tag = "span"
        tag.attrib.clear()
        tag.set("class", classes)
    else:
        tag.drop_tree()


def _serialize(document: Any) -> bytes:
    text: str = html.tostring(document, doctype="<!DOCTYPE html>", encoding="unicode")
    return text.encode()
