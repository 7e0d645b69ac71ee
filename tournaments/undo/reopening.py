"""Reopening a round that has ended, and a tournament that has finished, for an act that ended them.

Each function takes the round that is to go on, or None if play is to go on from the break after the last.
Whatever is still open is left as it is. Tables stay closed: the act knows which of them it closed.
"""

from datetime import datetime, timedelta

from django.db.models import Q
from django.utils.translation import gettext as _

from league.ledger.models import Reason
from league.live.changes import changed
from league.players.roles import Actor
from tournaments.events.acts import FINISHED, ROUND_ENDED
from tournaments.events.locking import CALENDAR_TOPIC
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.models.act import Act
from tournaments.events.pool import chips_for_buy_in, lock_payers, pay_in
from tournaments.events.seating import clear_plan
from tournaments.payouts.unsettling import unsettle, why_not_unsettle
from tournaments.tables.locking import lock_tables


def why_not_reopen(tournament: Tournament, round: Round | None) -> str:
    """A sentence, or "" if play could go on as if it had not stopped."""
    if round and (reason := why_round_is_past(tournament, round)):
        return reason
    if tournament.is_finished and (reason := why_not_unsettle(tournament) or _why_not_return(tournament)):
        return reason
    ended_at = (round and round.ended_at) or tournament.finished_at
    rulings = tournament.rulings.filter(at__gte=ended_at) if ended_at else None
    if rulings and not tournament.is_finished:
        rulings = rulings.filter(round=round)
    return _("A ruling has been made since play stopped.") if rulings else ""


def why_round_is_past(tournament: Tournament, round: Round | None) -> str:
    """A sentence, or "" if no round has started after this one. None stands for the time before the first."""
    later = tournament.rounds.exclude(started_at=None).filter(number__gt=round.number if round else 0).first()
    if later is None:
        return ""
    return _("%(round)s has started since.") % {"round": later} if round else _("Play has started since.")


def _why_not_return(tournament: Tournament) -> str:
    unseated = _unseated(tournament)
    back = tournament.entries.filter(Q(status=Entry.Status.ENTERED) | Q(pk__in=list(unseated)))
    if gone := back.filter(player__retired=True).first():
        return _("%(player)s is not an active member of the club.") % {"player": gone}
    payers = back.filter(pk__in=[pk for pk, status in unseated.items() if status == Entry.Status.ENTERED])
    return next(filter(None, (why_cannot_pay_again(tournament, entry) for entry in payers)), "")


def why_cannot_pay_again(tournament: Tournament, entry: Entry) -> str:
    if tournament.buy_in and chips_for_buy_in(tournament, entry) < tournament.buy_in:
        message = _("%(player)s no longer has the refunded buy-in. Ask the treasurer for chips.")
        return message % {"player": entry}
    return ""


def reopening_preview(tournament: Tournament, round: Round | None) -> list[str]:
    if tournament.is_finished:
        said = [_("The tournament is in play again. Its season points and ratings wait for the new finish.")]
        if _unseated(tournament):
            said.append(_("Whoever was still waiting for a seat at the finish is entered as before."))
        return said
    if round and round.ended_at:
        return [_("%(round)s is open again, and the break is called off.") % {"round": round}]
    return []


def reopen(tournament: Tournament, round: Round | None, by: Actor, now: datetime) -> None:
    """Under the tournament's lock. Each clock has the time that it had left. The caller saves it."""
    if round:
        lock_tables(round.tables.all())
    if tournament.is_finished:
        _reopen_tournament(tournament, by, now)
    if round and round.ended_at:
        _reopen_round(tournament, round, now)
    changed(*(f"player:{pk}" for pk in tournament.entries.values_list("player_id", flat=True)))


def _ending(tournament: Tournament, kind: str) -> Act:
    return tournament.acts.standing().filter(kind=kind).latest("pk")


def _unseated(tournament: Tournament) -> dict[int, str]:
    """The status, by id, of each entry that the finish cancelled."""
    return dict(_ending(tournament, FINISHED).facts["unseated"])


def _reopen_tournament(tournament: Tournament, by: Actor, now: datetime) -> None:
    unsettle(tournament, by)
    ending, statuses = _ending(tournament, FINISHED), _unseated(tournament)
    tournament.status, tournament.finished_at = Tournament.Status.RUNNING, None
    tournament.disputes_until = None
    tournament.paused_at = now if ending.facts["paused"] else None
    tournament.revise(now)
    unseated = list(tournament.entries.filter(pk__in=list(statuses)).select_related("player").in_order())
    lock_payers(tournament, (entry.player_id for entry in unseated))
    for entry in unseated:
        entry.status = statuses[entry.pk]
        entry.save(update_fields=["status"])
        if entry.status == Entry.Status.ENTERED:
            pay_in(tournament, entry, Reason.BUY_IN, by)
    for number, seating, byes, set_time in ending.facts["plan"]:
        set_time = set_time and datetime.fromisoformat(set_time)
        tournament.rounds.create(number=number, seating=seating, byes=byes, set_time=set_time)
    _take_back(ending, tournament, now)
    changed(CALENDAR_TOPIC)


def _reopen_round(tournament: Tournament, round: Round, now: datetime) -> None:
    ending = _ending(tournament, ROUND_ENDED)
    round.ended_at, tournament.holdup = None, ""
    round.save(update_fields=["ended_at"])
    round.round_entries.update(all_timed_out=False)
    round.adjustments.filter(pk__in=ending.facts["adjustments"]).update(waiting=True)
    for pk, table_id in ending.facts["moves"]:
        tournament.entries.active().filter(pk=pk).update(move_to=table_id)
    if tournament.format_rules.why_no_plan():
        # It was drawn from standings that may now change.
        clear_plan(tournament)
    _take_back(ending, tournament, now)


def _take_back(ending: Act, tournament: Tournament, now: datetime) -> None:
    tournament.clock_set_at = tournament.paused_at or now
    for name in Tournament.CLOCKS:
        left = ending.facts["clocks"].get(name)
        setattr(tournament, name, None if left is None else tournament.clock_set_at + timedelta(seconds=left))
    tournament.on_break = ending.facts["on_break"]
    ending.undone_at = now
    ending.save(update_fields=["undone_at"])
