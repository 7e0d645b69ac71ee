"""Following every link that a visitor could, so that no list of pages has to be kept."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from django.conf import settings
from django.test import Client

from league.players.middleware import PUBLISHING
from tournaments.lobby.publishing.addresses import is_asset, published_address

NEEDS_THE_SITE = "script, noscript, form, button, input, select, iframe, [data-live-only], [data-countdown]"


class Copy(NamedTuple):
    address: str
    content: bytes
    is_page: bool


def parse(content: bytes) -> BeautifulSoup:
    return BeautifulSoup(content.decode(), "html.parser")


def links(page: BeautifulSoup, address: str) -> Iterator[tuple[Tag, str, str]]:
    """Each tag that points within the site, with the attribute that does and where to."""
    for attribute in ("href", "src"):
        for tag in page.select(f"[{attribute}]"):
            written = str(tag[attribute])
            parts = urlsplit(written)
            if not (parts.scheme or parts.netloc or written.startswith("#")):
                yield tag, attribute, urljoin(address, written)


def crawl(language: str, starts: Iterable[str]) -> Iterator[Copy]:
    """Every page and file in one language, less whatever needs the running site."""
    visitor = Client(headers={"host": "localhost"})
    visitor.defaults[PUBLISHING] = "yes"
    visitor.cookies[settings.LANGUAGE_COOKIE_NAME] = language
    queue = deque(starts)
    seen = set(queue)
    while queue:
        address = queue.popleft()
        response = visitor.get(address)
        if response.status_code != 200:
            continue
        content = response.getvalue()
        if is_asset(address) or not response["Content-Type"].startswith("text/html"):
            yield Copy(address, content, is_page=False)
            continue
        page = parse(content)
        for tag in page.select(NEEDS_THE_SITE):
            tag.extract()
        for tag, _attribute, link in links(page, address):
            # A calendar's months go on for ever.
            if "nofollow" in tag.get_attribute_list("rel"):
                continue
            if (target := published_address(link)) and target not in seen:
                seen.add(target)
                queue.append(target)
        yield Copy(address, page.encode(), is_page=True)
