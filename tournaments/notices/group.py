"""What goes to the club's groups: only what any visitor may read on the site."""

from collections.abc import Iterator
from datetime import timedelta
from functools import partial
from hashlib import sha256

from django.utils import timezone
from django.utils.translation import gettext as _

from league.messaging.models import TELEGRAM_GROUP, Message, Services
from league.messaging.notices import News, Words
from league.players.club import current_club
from league.seasons.models import Result
from tournaments.events.models import Entry, Tournament
from tournaments.events.teams import team_standings
from tournaments.notices.buttons import enter_button
from tournaments.posts.links import night_link
from tournaments.posts.texts import MAX_LINES, announcement_text, results_text

INVITE_AHEAD = timedelta(days=7)
RESULTS_FOR = timedelta(days=3)
CANCELLED = Tournament.Status.CANCELLED


def is_coming(tournament: Tournament) -> bool:
    return tournament.is_scheduled and timedelta(0) < tournament.starts_at - timezone.now() <= INVITE_AHEAD


def group_notices(tournament: Tournament, services: Services) -> Iterator[News]:
    """Nothing, for a members-only club: nobody checks who is in a group."""
    club = current_club()
    if club.members_only or not services.group_channels:
        return
    if TELEGRAM_GROUP in services.channels:
        text, buttons = invitation_text(tournament), enter_button(tournament)
        yield News(
            TELEGRAM_GROUP, "invitation", _digest(text, buttons), partial(_invitation, tournament, text)
        )
    date = CANCELLED if tournament.status == CANCELLED else tournament.starts_at.isoformat()
    ranking = _ranking(tournament)
    for channel in services.group_channels:
        # In Telegram the invitation tells the first date.
        in_telegram = channel == TELEGRAM_GROUP
        if not in_telegram or _was_invited(tournament):
            yield News(channel, "date", date, partial(_date, tournament, in_telegram), remember=in_telegram)
        if ranking:
            # A post that waits is written again if the club hides its names meanwhile.
            version = f"{ranking} {club.nicknames_only}"
            yield News(
                channel, "results", version, partial(_results, tournament, ranking), tournament.finished_at
            )


def _was_invited(tournament: Tournament) -> bool:
    return (
        Message.objects.filter(scope=tournament.topic, channel=TELEGRAM_GROUP).exclude(remote_id="").exists()
    )


def invitation_text(tournament: Tournament) -> str:
    text = announcement_text(tournament, night_link(tournament))
    if tournament.status == CANCELLED:
        return text
    if not tournament.is_scheduled:
        return (
            text + "\n\n" + (_("This tournament is over.") if tournament.is_over else _("Play has started."))
        )
    statuses = list(tournament.entries.values_list("status", flat=True))
    entered = str(statuses.count(Entry.Status.ENTERED))
    if tournament.max_entries:
        entered += f" / {tournament.max_entries}"
    text += "\n\n👥 " + _("Coming: %(count)s") % {"count": entered}
    if waiting := statuses.count(Entry.Status.WAITING):
        text += " · " + _("On the waiting list: %(count)s") % {"count": waiting}
    return text


def _invitation(tournament: Tournament, text: str, told: str) -> Words | None:
    words = Words(tournament.name, text, enter_button(tournament))
    if told:
        return words._replace(in_place=True, wait_seconds=0)
    return words._replace(expires_at=tournament.starts_at) if is_coming(tournament) else None


def _date(tournament: Tournament, in_telegram: bool, told: str) -> Words | None:
    """A post of its own, since nobody is alerted when the invitation is rewritten."""
    is_cancelled = tournament.status == CANCELLED
    is_news = (is_cancelled or tournament.is_scheduled) if told else is_coming(tournament) and not in_telegram
    if not is_news:
        return None
    text = announcement_text(tournament, night_link(tournament))
    if told and not is_cancelled:
        text = _("The start has been moved.") + "\n\n" + text
    return Words(tournament.name, text, expires_at=tournament.starts_at + timedelta(hours=3 * is_cancelled))


def _ranking(tournament: Tournament) -> str:
    """A digest of the places that a post shows, or "" until there are results."""
    if not (tournament.is_finished and tournament.night_id):
        return ""
    results = Result.objects.filter(night=tournament.night_id, place__lte=MAX_LINES)
    # By entry, which stays the same when two records of a member are merged.
    entry_of = dict(tournament.entries.values_list("player", "pk"))
    places = sorted((place, entry_of.get(pk, 0)) for place, pk in results.values_list("place", "player"))
    return _digest(
        places, *((row.place, row.team.pk, row.total) for row in team_standings(tournament)[:MAX_LINES])
    )


def _results(tournament: Tournament, ranking: str, told: str) -> Words | None:
    if told.startswith(ranking) or tournament.finished_at is None:
        return None
    text = results_text(tournament, night_link(tournament))
    subject = _("Results: %(name)s") % {"name": tournament.name}
    if told:
        return Words(subject, _("The results have been corrected.") + "\n\n" + text, picture=tournament.pk)
    return Words(subject, text, picture=tournament.pk, expires_at=tournament.finished_at + RESULTS_FOR)


def _digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:20]
