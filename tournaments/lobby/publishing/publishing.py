"""`trikon publish`."""

import re
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from league.commands import progress
from league.players.club import current_club
from league.refusals import Refused
from tournaments.lobby.publishing.addresses import file_for
from tournaments.lobby.publishing.crawling import Copy, crawl
from tournaments.lobby.publishing.folder import write_folder
from tournaments.lobby.publishing.relinking import PREVIEW, relink


class Published(NamedTuple):
    pages: int
    files: int
    removed: int


def publish(folder: Path, url: str = "") -> Published:
    """The club's language goes at the top, and each other in a folder of its own."""
    _require_publishable(folder, url)
    copies: dict[tuple[str, str], Copy] = {}
    files = {}
    for language, name in settings.LANGUAGES:
        top = "" if language == current_club().language else language
        starts = ["/", reverse("lobby:embed_season", args=[language]), PREVIEW]
        for copy in progress(crawl(language, starts), str(name)):
            copies[language, copy.address] = copy
            files[language, copy.address] = file_for(copy.address, top)
    # The club may have shut the site meanwhile, and this copy would then replace a whole one.
    _require_publishable(folder, url)
    contents = {
        files[key]: relink(copy, key[0], files, url) if copy.is_page else copy.content
        for key, copy in copies.items()
    }
    removed = write_folder(folder, contents)
    return Published(sum(copy.is_page for copy in copies.values()), len(contents), removed)


def _require_publishable(folder: Path, url: str) -> None:
    club = current_club()
    if not club.pk:
        raise Refused(_("The club is not set up yet; run “trikon serve” and open its link."), "no_club")
    if club.members_only:
        message = _(
            "This site is members-only, so it has no public pages; change that in the club's settings first."
        )
        raise Refused(message, "members_only")
    if folder.exists() and not folder.is_dir():
        raise Refused(_("%(path)s is a file; name a folder.") % {"path": folder}, "not_a_folder")
    if url and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise Refused(_("Give --url as a whole address, such as https://example.org/club."), "bad_url")
