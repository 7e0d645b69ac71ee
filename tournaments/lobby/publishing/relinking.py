"""Pointing a page's links at files, so that it works from any folder."""

import posixpath
from collections.abc import Mapping
from urllib.parse import quote, urlsplit

from bs4 import BeautifulSoup, Tag

from tournaments.lobby.publishing.addresses import published_address
from tournaments.lobby.publishing.crawling import Copy, links, parse

Files = Mapping[tuple[str, str], str]
"""The file of each language and address."""
PREVIEW = "/static/lobby/preview.png"


def relink(copy: Copy, language: str, files: Files, url: str) -> bytes:
    page, own = parse(copy.content), files[language, copy.address]
    for tag, attribute, link in list(links(page, copy.address)):
        wanted = str(tag.get("hreflang") or language), published_address(link) or ""
        if wanted in files:
            fragment = urlsplit(link).fragment
            relative = posixpath.relpath(f"/{files[wanted]}", posixpath.dirname(f"/{own}"))
            tag[attribute] = quote(relative) + (f"#{fragment}" if fragment else "")
        else:
            _unlink(tag)
    _place_preview(page, {"og:url": own, "og:image": PREVIEW[1:]}, url)
    return page.encode()


def _unlink(tag: Tag) -> None:
    """A link in a sentence or a table keeps its words. One that was only a way to go somewhere is dropped."""
    is_control = "btn" in tag.get_attribute_list("class") or tag.find_parent("nav")
    if tag.name == "a" and not is_control:
        tag.name = "span"
        tag.attrs = {
            "class": " ".join(name for name in tag.get_attribute_list("class") if name != "card-link")
        }
    else:
        tag.extract()


def _place_preview(page: BeautifulSoup, files: Mapping[str, str], url: str) -> None:
    """Messengers take only whole addresses, so without one a preview has words alone."""
    for name, file in files.items():
        for tag in page.select(f'meta[property^="{name}"]'):
            if not url:
                tag.extract()
            elif tag["property"] == name:
                tag["content"] = f"{url.rstrip('/')}/{quote(file)}"
