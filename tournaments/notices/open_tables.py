"""Telling the club's groups that a table is open, if the club wants that, and its players of a ruling."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from django.urls import reverse
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.messaging.models import TELEGRAM_GROUP, Services
from league.messaging.notices import News, Words
from league.outside.address import home_url
from league.players.club import current_club
from tournaments.events.models import Tournament
from tournaments.events.open_tables.limits import current_limits, stake_of
from tournaments.notices.private import ruling_notices

NEWS_FOR = timedelta(minutes=15)
WAIT_SECONDS = 20
"""A table that was opened by a slip is closed by then."""


def open_table_notices(tournament: Tournament, services: Services) -> Iterator[News]:
    if tournament.rulings.exists():
        entries = tournament.entries.select_related("player__contact")
        yield from ruling_notices(tournament, {entry.pk: entry for entry in entries})
    if current_limits().tell_groups and not current_club().members_only:
        for channel in services.group_channels:
            write = partial(_words, tournament, channel)
            yield News(channel, "open table", tournament.status, write, tournament.started_at)


def _words(tournament: Tournament, channel: str, told: str) -> Words | None:
    """Only Telegram can change a post, so only there is the closing told."""
    if tournament.is_over:
        text = f"🃏 {tournament.name}\n{_('The table is closed')}"
        return Words(tournament.name, text, in_place=True) if told and channel == TELEGRAM_GROUP else None
    values = {"stake": grouped(stake_of(tournament)), "chairs": tournament.table_size}
    lines = [f"🃏 {tournament.name}", _("Come and play. Stake: %(stake)s. Chairs: %(chairs)s.") % values]
    if site := home_url():
        lines.append(site + reverse("lobby:open_table", args=[tournament.pk]))
    expires_at = tournament.held_at + NEWS_FOR
    return Words(tournament.name, "\n".join(lines), wait_seconds=WAIT_SECONDS, expires_at=expires_at)
