"""What the control room shows: the tables, the players, and what the organiser should do now."""

from collections import defaultdict
from typing import Any, NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from league.live.clocks import outage_start
from tournaments.clock.failures import describe, lasting_failures
from tournaments.desk.views.control_room import tournament_url
from tournaments.desk.views.payouts import unpaid_tournaments
from tournaments.disputes.models import Dispute
from tournaments.events.chair_changes import recent_chair_changes
from tournaments.events.entries import why_entry_is_closed
from tournaments.events.latecomers import without_a_chair
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.organiser_actions import why_no_more_time, why_not_end_round, why_not_start
from tournaments.events.progress import Countdown, progress_context
from tournaments.events.purchases import Purchases
from tournaments.events.real_cards import why_not_confirm
from tournaments.payouts.deals import why_no_deal
from tournaments.tables.models import Seat, Table
from tournaments.undo.start.taking_back import why_not_take_back


class NextStep(NamedTuple):
    text: str
    button: str = ""
    url: str = ""
    posts: bool = False
    starts: bool = False


def next_step(
    tournament: Tournament, round: Round | None, active: list[Entry], playing: list[Table], *, pays: bool
) -> NextStep:
    if pays and tournament.is_finished and unpaid_tournaments().filter(pk=tournament.pk).exists():
        text = _("Play is over, and the prizes are still to be paid.")
        return NextStep(text, _("Prizes"), reverse("payouts:payout", args=[tournament.pk]))
    if tournament.is_over:
        text = _("Play is over.") if tournament.is_finished else _("The tournament is cancelled.")
        return NextStep(text, _("See the standings"), reverse("lobby:tournament", args=[tournament.pk]))
    if tournament.paused_at:
        text = _("Play is paused, and every clock has stopped.")
        return NextStep(text, _("Resume play"), tournament_url(tournament, "resume"), posts=True)
    if tournament.is_scheduled:
        return _before_the_start(tournament, active)
    if round is None or not round.is_open:
        text = _("The next round starts by itself. You need press nothing.")
        if tournament.holdup or tournament.real_cards:
            text = _("The next round is waiting for you.")
        return NextStep(text, _("Start the next round"), tournament_url(tournament, "start"), starts=True)
    if paused := [table for table in playing if table.paused_alone]:
        text = _("Table %(number)s is paused, and the round cannot end without it.")
        if paused[0].waits_for_tunnel:
            text = _(
                "Table %(number)s waits for its players at home. It plays on by itself within five minutes."
            )
        url = reverse("admin:events_tournament_resume_table", args=[tournament.pk, paused[0].pk])
        return NextStep(text % {"number": paused[0].number}, _("Resume the table"), url, posts=True)
    if any(table.ending for table in playing):
        text = _("The round ends when the hands in play are over.")
        return NextStep(text, _("Let the round go on"), tournament_url(tournament, "add_time"))
    if tournament.real_cards:
        return _real_cards(tournament)
    if playing and all(table.deserted_at for table in playing):
        return NextStep(_("Play is waiting for the players to come back."))
    if settings.TRIKON_REHEARSAL:
        return NextStep(_("The bots play by themselves. To play your own cards, press “My seat” at the top."))
    return NextStep(_("Play goes on by itself. You need press nothing."))


def _before_the_start(tournament: Tournament, active: list[Entry]) -> NextStep:
    if len(active) < 2:
        return NextStep(
            _("Enter at least two players."), _("Enter players"), tournament_url(tournament, "enter")
        )
    text = _("It starts by itself at that time. You need press nothing.")
    if tournament.holdup or tournament.real_cards or settings.TRIKON_REHEARSAL:
        text = _("Start when everyone is ready.")
    if tournament.check_in and (missing := sum(not entry.checked_in for entry in active)):
        text = ngettext(
            "%(count)s player has not checked in, and will not be seated without it.",
            "%(count)s players have not checked in, and will not be seated without it.",
            missing,
        ) % {"count": missing}
        if len(active) - missing < 2:
            return NextStep(text, _("Check players in"), tournament_url(tournament, "check_in"))
    return NextStep(text, _("Start now"), tournament_url(tournament, "start"), starts=True)


def _real_cards(tournament: Tournament) -> NextStep:
    if tournament.reports_eliminations:
        text = _("Say when a player is out. The site then says who moves where.")
        return NextStep(text, _("Who is out?"), reverse("lobby:eliminations", args=[tournament.pk]))
    if missing := why_not_confirm(tournament):
        return NextStep(missing, _("Enter results"), reverse("lobby:results", args=[tournament.pk]))
    return NextStep(
        _("Every result is in."), _("Confirm the round"), tournament_url(tournament, "confirm_round")
    )


def notices(tournament: Tournament) -> list[str]:
    said = [tournament.get_holdup_display()] if tournament.holdup else []
    deserted = tournament.unclosed_tables.exclude(deserted_at=None)
    for number in deserted.order_by("number").values_list("number", flat=True):
        message = _("Everyone at table %(number)s is away. Check the Wi-Fi, and ask them to tap “I'm back”.")
        said.append(message % {"number": number})
    return said


class TableOverview(NamedTuple):
    """A table as the desk sees it."""

    table: Table
    seats: list[Seat]
    clock: Countdown | None


class EntryOverview(NamedTuple):
    entry: Entry
    seat: Seat | None
    """Only at a table that is still playing."""
    why_no_rebuy: str
    may_add_on: bool


def _tables(round: Round | None) -> list[TableOverview]:
    if round is None or not round.is_open:
        return []
    seated = defaultdict(list)
    seats = Seat.objects.filter(table__round=round).select_related(
        "participant__player", "participant__entry", "account"
    )
    for seat in seats.order_by("position"):
        seated[seat.table_id].append(seat)
    return [
        TableOverview(
            table, seated[table.pk], Countdown("", table.ends_at, table.paused_at) if table.ends_at else None
        )
        for table in round.tables.defer("record").order_by("number")
        if seated[table.pk] or not table.closed
    ]


def _rows(tournament: Tournament, tables: list[TableOverview], purchases: Purchases) -> list[EntryOverview]:
    seats = {}
    for table, at_table, _clock in tables:
        for seat in () if table.closed else at_table:
            seat.table, seats[seat.participant_id] = table, seat
    entries = tournament.entries.exclude(status=Entry.Status.CANCELLED).select_related("player", "move_to")
    return [
        EntryOverview(
            entry,
            seats.get(entry.participant_id or 0),
            purchases.why_no_rebuy(entry),
            not purchases.why_no_add_on(entry),
        )
        for entry in entries.defer("move_to__record").order_by("player__name_key", "pk")
    ]


def _leaving(tournament: Tournament) -> dict[int, bool]:
    """The entries withdrawn in the open round with real cards, and whether each left it early."""
    if not tournament.takes_table_results:
        return {}
    withdrawn = tournament.entries.filter(
        status=Entry.Status.WITHDRAWN,
        round_entries__table__real_cards=True,
        round_entries__round__ended_at=None,
    )
    return dict(withdrawn.values_list("pk", "round_entries__left"))


def overview(tournament_id: int, *, directs: bool, pays: bool = False) -> dict[str, Any]:
    """`directs` is for the organiser, and `pays` for one who is also treasurer. A referee can only pause."""
    tournament = Tournament.objects.listed().get(pk=tournament_id)
    context = progress_context(tournament)
    tables = _tables(context["round"])
    purchases = Purchases(tournament)
    rows = _rows(tournament, tables, purchases)
    active = [row.entry for row in rows if row.entry.is_active]
    played = [row.entry for row in rows if row.entry.participant_id]
    playing = [desk.table for desk in tables if not desk.table.closed]
    failure = lasting_failures().filter(tournament=tournament).last()
    disputes = Dispute.objects.filter(tournament=tournament, status=Dispute.Status.OPEN)
    leaving = _leaving(tournament)
    return context | {
        "chair_changes": recent_chair_changes(tournament),
        "leaving": leaving,
        "latecomers": set(without_a_chair(tournament, context["round"]).values_list("pk", flat=True)),
        "left_early": {pk for pk, left in leaving.items() if left},
        "directs": directs,
        "notices": notices(tournament),
        "disputes": disputes.select_related("entry__player").order_by("pk"),
        "outage": tournament.is_running and outage_start(timezone.now()),
        "failure": failure and describe(failure),
        "step": next_step(tournament, context["round"], active, playing, pays=pays),
        "why_not_start": why_not_start(tournament),
        "why_not_take_back": why_not_take_back(tournament),
        "why_no_more_time": why_no_more_time(tournament),
        "why_not_end_round": why_not_end_round(tournament),
        "why_no_deal": why_no_deal(tournament),
        "with_add_on": purchases.with_add_on if tournament.add_on_chips else (),
        "why_no_entry": why_entry_is_closed(tournament, at_desk=True),
        "tables": tables,
        "playing": playing,
        "rows": rows,
        "player_count": len(played if tournament.is_finished else active),
        "checked_in": sum(entry.checked_in for entry in active),
        "waiting": sum(row.entry.status == Entry.Status.WAITING for row in rows),
        "away": [row for row in rows if row.seat and row.seat.participant.away],
    }
