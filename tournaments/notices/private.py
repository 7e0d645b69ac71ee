"""What one member is told. None of it quotes a complaint or a referee's words, which may name cards."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.messaging.notices import News, Words
from league.outside.address import home_url
from league.players.club import current_club
from league.players.models import Player
from tournaments.disputes.models import Ruling, RulingEffect
from tournaments.events.divisions import outsiders
from tournaments.events.models import AdjustmentLine, Entry, Round, Tournament
from tournaments.events.seating import plan_is_current, ready_entries
from tournaments.notices.buttons import enter_button, withdraw_button
from tournaments.notices.group import CANCELLED, is_coming
from tournaments.payouts.models import Payout
from tournaments.posts.links import night_link
from tournaments.posts.rankings import start_of
from tournaments.posts.texts import announcement_text

REMIND_AHEAD = timedelta(hours=24)
TOO_LATE_TO_REMIND = timedelta(minutes=30)
SEAT_FOR = timedelta(minutes=10)
PLAN_SETTLES_SECONDS = 20
CHANGE_FOR = timedelta(hours=3)
"""After the start time."""
Status = Entry.Status
Entries = dict[int, Entry]


def private_notices(tournament: Tournament) -> Iterator[News]:
    entries = {entry.pk: entry for entry in tournament.entries.select_related("player__contact")}
    if not tournament.is_finished:
        for entry in entries.values():
            status = "called_off" if tournament.status == CANCELLED else entry.status
            version = f"{status} {tournament.starts_at.isoformat()}"
            yield News(
                entry.player, "entry", version, partial(_entry_changed, tournament, entry), remember=True
            )
    if is_coming(tournament):
        yield from _invitations(tournament, entries)
        yield from _reminders(tournament, entries)
        return
    if tournament.is_running or tournament.holdup == Tournament.Holdup.REAL_CARDS:
        yield from _seats(tournament, entries)
    yield from _prizes(tournament, entries)
    yield from ruling_notices(tournament, entries)


def about(tournament: Tournament, news: str, *details: str) -> Words:
    facts = "\n".join(filter(None, (f"🃏 {tournament.name}", *details)))
    return Words(f"{tournament.name}: {news}", f"{news}\n\n{facts}")


def when_and_where(tournament: Tournament) -> list[str]:
    return [
        f"🗓 {start_of(tournament)}",
        tournament.venue and f"📍 {tournament.venue}",
        night_link(tournament),
    ]


def _entry_changed(tournament: Tournament, entry: Entry, told: str) -> Words | None:
    was, _space, started = told.partition(" ")
    if was not in Entry.CURRENT:
        return None
    if tournament.status == CANCELLED:
        refunded = (
            _("Your buy-in is refunded in full.")
            if tournament.buy_in and was == Status.ENTERED and entry.player.is_member
            else ""
        )
        words = about(tournament, _("The tournament is cancelled."), f"🗓 {start_of(tournament)}", refunded)
    elif (was, entry.status) == (Status.WAITING, Status.ENTERED):
        news = _("A place has come free, and it is yours.")
        words = about(
            tournament, news, *when_and_where(tournament), paid(tournament) if entry.player.is_member else ""
        )
    elif (was, entry.status) == (Status.ENTERED, Status.WAITING):
        words = about(tournament, _("You are on the waiting list again."), *when_and_where(tournament))
    elif (
        entry.status in Entry.CURRENT
        and tournament.is_scheduled
        and started != tournament.starts_at.isoformat()
    ):
        words = about(tournament, _("The start has been moved."), *when_and_where(tournament))
    else:
        return None
    buttons = withdraw_button(tournament) if tournament.is_scheduled else []
    return words._replace(buttons=buttons, expires_at=tournament.starts_at + CHANGE_FOR)


def paid(tournament: Tournament) -> str:
    message = _("The buy-in is paid from your club chips: %(chips)s.")
    return message % {"chips": grouped(tournament.buy_in)} if tournament.buy_in else ""


def _invitations(tournament: Tournament, entries: Entries) -> Iterator[News]:
    """A members-only club posts nothing in a group, so the bot invites each member whom it knows."""
    if not (current_club().members_only and tournament.self_entry):
        return

    def write(told: str) -> Words:
        text = announcement_text(tournament, night_link(tournament))
        return Words(tournament.name, text, enter_button(tournament), expires_at=tournament.starts_at)

    linked = Player.objects.active().filter(contact__telegram_id__isnull=False).select_related("contact")
    others = outsiders(tournament, linked.values_list("pk", flat=True))
    for player in linked.exclude(pk__in=[*others, *(entry.player_id for entry in entries.values())]):
        yield News(player, "invitation", f"{tournament.starts_at.isoformat()} {tournament.buy_in}", write)


def _reminders(tournament: Tournament, entries: Entries) -> Iterator[News]:
    """Not for whoever has only just entered."""
    begins = tournament.starts_at - REMIND_AHEAD

    def write(told: str) -> Words:
        return about(tournament, _("A reminder: you are entered."), *when_and_where(tournament))._replace(
            buttons=withdraw_button(tournament), expires_at=tournament.starts_at - TOO_LATE_TO_REMIND
        )

    for entry in entries.values():
        if entry.is_active and entry.entered_at < begins <= timezone.now():
            yield News(entry.player, "reminder", f"{tournament.starts_at:%Y-%m-%d}", write)


def _seats(tournament: Tournament, entries: Entries) -> Iterator[News]:
    def write(round: Round, table: int | None, position: int, told: str) -> Words:
        news = _("You sit this round out.")
        if table:
            news = _("Table %(table)s, seat %(seat)s") % {"table": table, "seat": position + 1}
        words = about(tournament, news, round.heading)._replace(expires_at=timezone.now() + SEAT_FOR)
        # A plan changes with each latecomer.
        return words._replace(wait_seconds=0 if round.started_at else PLAN_SETTLES_SECONDS)

    if round := tournament.rounds.filter(ended_at=None).first():
        for entry_id, table, position in _chairs(tournament, round):
            if (entry := entries.get(entry_id)) and entry.is_active:
                version = f"{round.pk} {table} {position if table else ''}"
                yield News(entry.player, "seat", version, partial(write, round, table, position))


def _chairs(tournament: Tournament, round: Round) -> list[tuple[int, int | None, int]]:
    """With real cards a round starts once everyone has sat down, so they need its plan before that."""
    if round.started_at:
        return list(round.round_entries.filter(left=False).values_list("entry", "table__number", "position"))
    if not (tournament.real_cards and plan_is_current(round, ready_entries(tournament))):
        return []
    tables = enumerate(tournament.format_rules.opening_tables(round), 1)
    return [(pk, number, position) for number, table in tables for position, pk in enumerate(table)]


def _prizes(tournament: Tournament, entries: Entries) -> Iterator[News]:
    def write(total: int, told: str) -> Words | None:
        if told:
            message = _("Your prize has changed from %(before)s to %(chips)s.")
            return about(
                tournament,
                message % {"before": grouped(int(told)), "chips": grouped(total)},
                night_link(tournament),
            )
        message = _("Your prize is paid into your club chips: %(chips)s.")
        return (
            about(tournament, message % {"chips": grouped(total)}, night_link(tournament)) if total else None
        )

    totals: Counter[int] = Counter()
    paid_at = {}
    payouts = Payout.objects.filter(settlement__tournament=tournament, entry__in=list(entries)).order_by("pk")
    for entry_id, amount, at in payouts.values_list("entry", "amount", "settlement__posting__at"):
        totals[entry_id] += amount
        paid_at[entry_id] = at
    for pk, total in totals.items():
        yield News(entries[pk].player, "prize", str(total), partial(write, total), paid_at[pk])


def ruling_notices(tournament: Tournament, entries: Entries) -> Iterator[News]:
    rulings = list(tournament.rulings.filter(void=None).select_related("dispute"))
    if not rulings:
        return
    touched = defaultdict(set)
    for lines in (
        RulingEffect.objects.filter(ruling__in=rulings).values_list("ruling", "entry"),
        AdjustmentLine.objects.filter(adjustment__ruling__in=rulings).values_list(
            "adjustment__ruling", "entry"
        ),
    ):
        for ruling_id, entry_id in lines:
            touched[ruling_id].add(entry_id)
    for ruling in rulings:
        concerned = {*touched[ruling.pk], ruling.entry_id, ruling.dispute and ruling.dispute.entry_id}
        for entry in (entries[pk] for pk in entries.keys() & concerned):
            write = partial(_ruling, tournament, ruling, entry)
            yield News(entry.player, f"ruling {ruling.pk}", "made", write, ruling.at)


def _ruling(tournament: Tournament, ruling: Ruling, entry: Entry, told: str) -> Words:
    details = [_("The decision: %(kind)s.") % {"kind": ruling.get_kind_display()}]
    if ruling.entry_id not in (None, entry.pk):
        details = [_("It is about another player.")]
    effect = ruling.effects.filter(entry=entry).first()
    if effect and effect.place_before != effect.place_after:
        places = {"before": effect.place_before or "—", "after": effect.place_after or "—"}
        details.append(_("Your place: %(before)s → %(after)s.") % places)
    site = home_url()
    details += [
        _("The reasons are under “My disputes” on the club's site."),
        site + reverse("lobby:my_disputes") if site else "",
    ]
    return about(tournament, _("A ruling concerns you."), *details)
