"""What is told once a season has closed: its table and awards to the groups, and to each member their own."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from django.utils.translation import gettext as _

from league.formatting import grouped
from league.messaging.models import Services
from league.messaging.notices import News, Words
from league.players.club import current_club
from league.players.models import Player
from league.previews import fingerprint_of
from league.seasons.awards import HeldAward, awards_of_season
from league.seasons.models import Season
from league.seasons.team_table import season_team_standings
from tournaments.notices.group import RESULTS_FOR
from tournaments.payouts.models import SeasonPrize
from tournaments.posts.links import season_link
from tournaments.posts.texts import MAX_LINES, season_text


def season_notices(season: Season, services: Services) -> Iterator[News]:
    """Nothing while it is open, so a closing that is taken back in time is never announced."""
    closed_at, club = season.closed_at, current_club()
    if closed_at is None or season.nights.filter(is_rehearsal=True).exists():
        return
    awards: defaultdict[Player, list[HeldAward]] = defaultdict(list)
    for award in awards_of_season(season):
        for holder in award.holders:
            awards[holder.player].append(award)
    versions = {
        player: fingerprint_of([(a.kind, a.value) for a in own])[:20] for player, own in awards.items()
    }
    for player, own in awards.items():
        yield News(
            player, "awards", versions[player], partial(_own_awards, season, own, closed_at), closed_at
        )
    yield from _prizes(season)
    top = sorted(season.lines.filter(place__lte=MAX_LINES).values_list("place", "player", "total"))
    if top and not club.members_only:
        moves = sorted(season.placements.exclude(next_division=None).values_list("player", "next_division"))
        teams = [(row.place, row.team.pk, row.total) for row in season_team_standings(season)[:MAX_LINES]]
        shown = fingerprint_of(
            top, teams, moves, sorted((player.pk, version) for player, version in versions.items())
        )[:20]
        version = f"{closed_at.timestamp()} {shown} {club.nicknames_only}"
        for channel in services.group_channels:
            yield News(channel, "results", version, partial(_results, season, closed_at, shown), closed_at)


def _results(season: Season, closed_at: datetime, shown: str, told: str) -> Words | None:
    """A correction is posted only if the season was closed again, and with other results."""
    if {str(closed_at.timestamp()), shown} & set(told.split()):
        return None
    text = season_text(season, season_link(season))
    if told:
        text = _("The results have been corrected.") + "\n\n" + text
    return Words(_("Results: %(name)s") % {"name": season.name}, text, expires_at=closed_at + RESULTS_FOR)


def about_season(season: Season, news: str, *details: str) -> Words:
    facts = "\n".join(filter(None, (f"🏆 {season.name}", *details, season_link(season))))
    return Words(f"{season.name}: {news}", f"{news}\n\n{facts}")


def _own_awards(season: Season, awards: list[HeldAward], closed_at: datetime, told: str) -> Words:
    lines = (f"🏅 {award.title}: {award.figure}" for award in awards)
    words = about_season(season, _("The season is over, and you have an award."), *lines)
    return words._replace(expires_at=closed_at + RESULTS_FOR)


def _prizes(season: Season) -> Iterator[News]:
    def write(total: int, told: str) -> Words | None:
        if told:
            message = _("Your prize has changed from %(before)s to %(chips)s.")
            return about_season(season, message % {"before": grouped(int(told)), "chips": grouped(total)})
        message = _("Your prize is paid into your club chips: %(chips)s.")
        return about_season(season, message % {"chips": grouped(total)}) if total else None

    totals: Counter[Player] = Counter()
    paid_at = {}
    prizes = SeasonPrize.objects.filter(payment__season=season).select_related("player", "payment__posting")
    for prize in prizes.order_by("pk"):
        totals[prize.player] += prize.amount
        paid_at[prize.player] = prize.payment.posting.at
    for player, total in totals.items():
        yield News(player, "prize", str(total), partial(write, total), paid_at[player])
