"""What tournaments add to the desk's menu and home page."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import islice

from django.db.models import Count, Q
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from league import hooks
from league.desk.sections import CHIPS, ORGANISER, TREASURER, Section, Waiting, add_sections
from league.hooks import Link
from league.live.clocks import outage_start
from league.players.club import current_club
from league.players.models import User
from league.players.roles import Role, has_role
from league.seasons.models import Season
from tournaments.clock.failures import describe, lasting_failures
from tournaments.desk.overview import notices
from tournaments.desk.views.control_room import tournament_url
from tournaments.desk.views.payouts import unpaid_tournaments
from tournaments.disputes.holds import hold_notice
from tournaments.disputes.models import Dispute
from tournaments.disputes.permissions import barred_players
from tournaments.disputes.querysets import disputes_with_related
from tournaments.events.models import Entry, Tournament
from tournaments.events.seasons import several_are_open
from tournaments.payouts.season_prizes import season_prizes

MAX_COMING = 3
SOON = timedelta(days=7)
"""The next night is always shown. Later ones are shown only if they are this soon."""
MAX_UNPAID = 10
MAX_SEASON_ITEMS = 3


def clocks_waiting(user: User) -> Iterator[Waiting]:
    if outage_start(timezone.now()):
        detail = _("No turn times out and no hand is dealt. Restart Trikon; nobody loses time meanwhile.")
        yield Waiting(
            _("The clocks have stopped"), detail, Link(_("Check again"), reverse("admin:index")), True
        )
    if has_role(user, Role.ORGANISER):
        for tournament, failure in {f.tournament: f for f in lasting_failures()}.items():
            if tournament is not None:
                link = Link(_("Open"), reverse("admin:events_tournament_change", args=[tournament.pk]))
                yield Waiting(tournament.name, describe(failure), link, urgent=True)


def nights_waiting(user: User) -> Iterator[Waiting]:
    ahead = Tournament.objects.listed().filter(finished_at=None).order_by("starts_at")
    on_time = Q(status=Tournament.Status.SCHEDULED, holdup="")
    for tournament in ahead.exclude(on_time):
        yield _under_way(tournament)
    entered = Count("entries", filter=Q(entries__status=Entry.Status.ENTERED))
    for index, coming in enumerate(ahead.filter(on_time).annotate(entered=entered)[:MAX_COMING]):
        if index == 0 or coming.starts_at < timezone.now() + SOON:
            yield _coming(coming, coming.entered)


def _under_way(tournament: Tournament) -> Waiting:
    said = notices(tournament)
    if tournament.paused_at:
        said.append(_("Play is paused, and every clock has stopped."))
    link = Link(_("Open the tournament"), tournament_url(tournament))
    return Waiting(tournament.name, " ".join(said) or _("In play"), link, urgent=bool(said))


def _coming(tournament: Tournament, entered: int) -> Waiting:
    when = formats.date_format(timezone.localtime(tournament.starts_at), "D, j E, H:i")
    field = ngettext("%(count)s player", "%(count)s players", entered) % {"count": entered}
    link = Link(_("Open the tournament"), tournament_url(tournament))
    if entered < 2:
        link = Link(_("Enter players"), tournament_url(tournament, "enter"))
    return Waiting(tournament.name, f"{when} · {field}", link)


def disputes_waiting(user: User) -> Iterator[Waiting]:
    """A referee sees the disputes that they may rule on. The organiser sees those that no referee may."""
    disputes = list(disputes_with_related().filter(status=Dispute.Status.OPEN).order_by("pk"))
    if not disputes:
        return
    barred = barred_players(disputes)
    referees = User.objects.filter(is_active=True, is_staff=True, groups__name=Role.REFEREE)
    referee_players = set(referees.values_list("player_id", flat=True))
    for dispute in disputes:
        title = f"{dispute} · {dispute.entry.player.full_label} · {dispute.tournament}"
        if has_role(user, Role.REFEREE) and user.player_id not in barred[dispute.pk]:
            link = Link(_("Review the case"), reverse("admin:disputes_dispute_change", args=[dispute.pk]))
            detail = Truncator(dispute.complaint).chars(140) or hold_notice(
                dispute.tournament, dispute.involved.all()
            )
            yield Waiting(title, detail, link, urgent=dispute.tournament.is_running)
        elif (
            has_role(user, Role.ORGANISER)
            and not dispute.arbiter_id
            and referee_players <= barred[dispute.pk]
        ):
            link = Link(_("Name a member to rule"), reverse("admin:disputes_dispute_name", args=[dispute.pk]))
            yield Waiting(title, _("The club has no referee who may rule on it."), link)


def prizes_waiting(user: User) -> Iterator[Waiting]:
    for tournament in unpaid_tournaments()[:MAX_UNPAID]:
        detail = _("Prizes still in the pool: %(in_pool)s.") % vars(tournament)
        if vars(tournament)["is_held"]:
            detail += " " + _("A dispute is open.")
        link = Link(_("Prizes"), reverse("payouts:payout", args=[tournament.pk]))
        yield Waiting(tournament.name, detail, link)


def season_prizes_waiting(user: User) -> Iterator[Waiting]:
    closed = Season.objects.filter(closed_at__isnull=False, pool__isnull=False).order_by("-closed_at")
    for season in closed[:MAX_SEASON_ITEMS]:
        if season_prizes(season).is_due:
            link = Link(_("Season prizes"), reverse("seasons:prizes", args=[season.pk]))
            yield Waiting(season.name, _("The season is closed, and its prizes wait to be paid."), link)


def _undecided_nights() -> Iterator[Waiting]:
    """Nights that were scheduled before a second season opened. A series is asked about once."""
    if not several_are_open():
        return
    ahead = Tournament.objects.filter(status=Tournament.Status.SCHEDULED, season_chosen=False)
    asked = set()
    for night in ahead.select_related("season", "series_night__series").order_by("starts_at"):
        url = tournament_url(night, "change")
        series = night.series_night.series if hasattr(night, "series_night") else None
        if series and not series.ended and "season" not in series.settings:
            url = reverse("admin:events_series_settings", args=[series.pk])
        if url not in asked:
            asked.add(url)
            detail = _("More than one season is open. Unless you choose, it counts in “%(season)s”.")
            yield Waiting(
                night.name, detail % {"season": night.expected_season}, Link(_("Choose the season"), url)
            )


@hooks.season_links.register
def season_links(season: Season, user: User) -> list[Link]:
    """The buttons above a season's form."""
    links = [Link(_("Season table"), reverse("lobby:season", args=[season.pk]))]
    if season.awards.exists():
        links.append(Link(_("Awards"), reverse("lobby:season", args=[season.pk], fragment="awards")))
    if has_role(user, Role.ORGANISER, Role.TREASURER):
        links.append(Link(_("Season prizes"), reverse("seasons:prizes", args=[season.pk])))
    if has_role(user, Role.ORGANISER):
        links.append(Link(_("The season's final"), reverse("seasons:final", args=[season.pk])))
        if not season.is_closed:
            page = "seasons:division_players" if season.divisions.exists() else "seasons:divisions"
            links.append(Link(_("Divisions"), reverse(page, args=[season.pk])))
            links.append(Link(_("Close the season"), reverse("seasons:close", args=[season.pk])))
    return links


NIGHTS, SEASONS, DISPUTES = gettext_lazy("Tournaments"), gettext_lazy("Seasons"), gettext_lazy("Disputes")
add_sections(
    Section(10, NIGHTS, waiting=clocks_waiting),
    Section(
        20,
        NIGHTS,
        ORGANISER,
        waiting=nights_waiting,
        models=("events.tournament", "events.series", "events"),
        shortcuts={"admin:events_tournament_add": gettext_lazy("Schedule a tournament")},
    ),
    Section(
        24,
        NIGHTS,
        pages={"open_tables:list": gettext_lazy("Open tables")},
        is_used=lambda: current_club().allows_open_tables,
    ),
    Section(40, CHIPS, TREASURER, {"payouts:payouts": gettext_lazy("Prizes")}, prizes_waiting),
    Section(60, SEASONS, models=("seasons.season", "seasons.night", "seasons.openingpoints")),
    Section(61, SEASONS, ORGANISER, waiting=lambda user: islice(_undecided_nights(), MAX_SEASON_ITEMS)),
    Section(62, SEASONS, TREASURER, waiting=season_prizes_waiting),
    Section(
        70,
        DISPUTES,
        (Role.REFEREE, Role.ORGANISER),
        waiting=disputes_waiting,
        models=("disputes.dispute", "disputes"),
    ),
    Section(71, DISPUTES, (Role.REFEREE,), {"admin:disputes_dispute_passing": gettext_lazy("Chip passing")}),
)
