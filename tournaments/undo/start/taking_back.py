"""Taking back a start, and the second person's consent that an organiser who is playing needs for it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.accounts import issuer, member_accounts
from league.ledger.posting import lock_accounts
from league.live.changes import changed
from league.players.models import User
from league.players.roles import Actor, Role, has_role, require_role
from league.refusals import Forbidden, Refused
from tournaments.events.advancing import MISSED_AFTER
from tournaments.events.auto_names import name_after_change
from tournaments.events.locking import CALENDAR_TOPIC, lock_tournament, open_round, save_tournament
from tournaments.events.models import Entry, Start, TableResult, Tournament
from tournaments.events.pool import pool_account
from tournaments.events.seating import clear_plan
from tournaments.events.teams import follow_players_teams
from tournaments.tables.locking import lock_tables
from tournaments.tables.models import Hand, Seat
from tournaments.undo.start.entries import entry_changes, restore_entries
from tournaments.undo.start.void_play import close_tables, set_play_aside, stacks_of

CONSENT_MINUTES = 5
FIRST_REAL_HAND = timedelta(minutes=2)
"""The site cannot see a hand with real cards end, so it takes one to have ended after this long."""
NOT_OF_PLAY = ("kind", "season_chosen", "seed", "event_id", "revision", "revised_at", "pool")
"""Every other field of a tournament that is not a setting goes back to its default."""


def why_not_take_back(tournament: Tournament) -> str:
    """A sentence, or "" if the start can be taken back."""
    if tournament.is_over:
        return _("This tournament is over.")
    if tournament.is_scheduled:
        return _("This tournament has not started yet.")
    if not tournament.starts.filter(void_play=None).exists():
        return _("It started before Trikon was upgraded, so the start stands.")
    if not tournament.format_rules.uses("round_count"):
        return _("A player has gone out, so the start stands.") if _anyone_went_out(tournament) else ""
    if tournament.round_number > 1 or open_round(tournament) is None:
        return _("The first round is over, so the start stands.")
    return ""


def _anyone_went_out(tournament: Tournament) -> bool:
    out = Q(status=Entry.Status.OUT, disqualified=False) | Q(rebuys__gt=0)
    # A player is marked as out only some moments after the hand that emptied their stack.
    emptied = Seat.objects.filter(table__tournament=tournament, account__balance=0)
    return tournament.entries.filter(out).exists() or emptied.exists()


def start_of(tournament: Tournament) -> Start:
    """The start that stands. It refuses if that cannot be taken back."""
    if reason := why_not_take_back(tournament):
        raise Refused(reason, "start_stands")
    return tournament.starts.get(void_play=None)


def needs_consent(tournament: Tournament, by: Actor) -> bool:
    """Otherwise an organiser could wipe out their own bad beginning."""
    if by is None or not _plays(tournament, by):
        return False
    if not tournament.real_cards:
        return Hand.objects.filter(table__tournament=tournament).exclude(ended_at=None).exists()
    assert tournament.started_at is not None
    counted = TableResult.objects.filter(round__tournament=tournament)
    return timezone.now() >= tournament.started_at + FIRST_REAL_HAND or counted.exists()


def _plays(tournament: Tournament, user: User) -> bool:
    return tournament.entries.filter(player=user.player_id or 0).exclude(participant=None).exists()


def starts_by_itself(tournament: Tournament, now: datetime) -> bool:
    """Whether, once taken back, it keeps its set time. One that is near or past waits for the organiser."""
    return tournament.starts_at - now > MISSED_AFTER


@transaction.atomic
def take_back_start(
    tournament: Tournament, *, by: Actor, reason: str = "", keep_changes: bool = False
) -> bool:
    """Void the play and put the entries back. False if it has only asked for consent, which `by` needs.

    With `keep_changes`, the entries, check-ins and withdrawals that were made since the start stand.
    """
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    start = start_of(tournament)
    if not must_ask(tournament, by):
        void_start(tournament, by, keep_changes=keep_changes)
        record(by, gettext_noop("Took back a start"), tournament, reason=reason)
        return True
    start.asked_by, start.asked_to_keep_changes = by, keep_changes
    start.save()
    tournament.consent_until = timezone.now() + timedelta(minutes=CONSENT_MINUTES)
    _save_and_tell(tournament)
    record(by, gettext_noop("Asked to take back a start"), tournament, reason=reason)
    return False


def why_not_consent(tournament: Tournament, user: User) -> Refused | None:
    if reason := why_not_take_back(tournament):
        return Refused(reason, "start_stands")
    asker = start_of(tournament).asked_by
    if not (tournament.awaits_consent and asker and has_role(asker, Role.ORGANISER)):
        return Refused(_("Nobody is asking to take back the start now."), "not_asked")
    if user.pk == asker.pk or (user.player_id and user.player_id == asker.player_id):
        return Forbidden(_("Someone else must agree, on their own phone."), "own_request")
    if not (has_role(user, *Role) or _plays(tournament, user)):
        return Forbidden(_("Only a player of this tournament, or one of the staff, can agree to this."))
    return None


@transaction.atomic
def consent_to_take_back(tournament: Tournament, *, by: User) -> None:
    """Agree to what the organiser has asked, which takes the start back."""
    tournament = lock_tournament(tournament.pk)
    if refusal := why_not_consent(tournament, by):
        raise refusal
    start = start_of(tournament)
    void_start(tournament, start.asked_by, keep_changes=start.asked_to_keep_changes)
    record(by, gettext_noop("Agreed to take back a start"), tournament)
    record(start.asked_by, gettext_noop("Took back a start"), tournament)


@transaction.atomic
def stop_asking(tournament: Tournament, *, by: Actor) -> None:
    """Let the start stand after all."""
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    if tournament.awaits_consent:
        tournament.consent_until = None
        _save_and_tell(tournament)
        record(by, gettext_noop("Let a start stand"), tournament)


def must_ask(tournament: Tournament, by: Actor) -> bool:
    """`needs_consent`, for a caller that holds the tournament's lock. No hand can end after it answers."""
    lock_tables(tournament.unclosed_tables)
    return needs_consent(tournament, by)


def void_start(tournament: Tournament, by: Actor, *, keep_changes: bool) -> None:
    """Under the tournament's lock, with any consent given."""
    lock_tables(tournament.unclosed_tables)
    start, now = start_of(tournament), timezone.now()
    close_tables(tournament)
    _lock_accounts(tournament)
    changes = entry_changes(tournament, start, keep_changes=keep_changes)
    start.void_play = set_play_aside(tournament, start, now, by)
    start.save()
    restore_entries(tournament, changes, by)
    # The acts of the void play have nothing left to undo.
    tournament.acts.standing().filter(kind="start").update(undone_at=now, undone_by=by)
    tournament.acts.exclude(round=None).delete()
    _reopen(tournament, start, now)
    _save_and_tell(tournament)
    changed(CALENDAR_TOPIC)


def _lock_accounts(tournament: Tournament) -> None:
    ids = [issuer(tournament.chips).pk, *stacks_of(tournament).values_list("pk", flat=True)]
    if tournament.pool_id or tournament.buy_in:
        players = tournament.entries.values_list("player_id", flat=True)
        ids += [pool_account(tournament).pk, *member_accounts(players).values()]
    lock_accounts(ids)


def _reopen(tournament: Tournament, start: Start, now: datetime) -> None:
    tournament.name = name_after_change(tournament, tournament.game, tournament.starts_at)
    tournament.house_rules = start.house_rules
    for field in Tournament._meta.fields:
        if not (field.editable or field.name in NOT_OF_PLAY):
            setattr(tournament, field.attname, field.get_default())
    tournament.start_taken_back = True
    tournament.revise(now)
    if starts_by_itself(tournament, now):
        tournament.wake_at = tournament.starts_at
    else:
        tournament.holdup = Tournament.Holdup.TAKEN_BACK
    clear_plan(tournament)
    for number, seating, byes in start.plans:
        tournament.rounds.update_or_create(number=number, defaults={"seating": seating, "byes": byes})
    follow_players_teams(tournament)


def _save_and_tell(tournament: Tournament) -> None:
    save_tournament(tournament)
    changed(*(f"player:{pk}" for pk in tournament.entries.values_list("player_id", flat=True)))
