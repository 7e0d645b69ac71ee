"""Entering the chips of a table that played with real cards, who may do so, and confirming the round."""

from collections.abc import Mapping

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from league.audit.trail import record
from league.ledger.accounts import issuer
from league.ledger.models import Reason
from league.ledger.posting import MAX_AMOUNT, Leg, post, signed_leg
from league.live.changes import changed
from league.players.models import Player, User
from league.players.roles import Actor, Role, has_role, require_role
from league.refusals import Forbidden, Refused
from tournaments.events.acts import note_act
from tournaments.events.advancing import advance_round
from tournaments.events.entries import not_a_member
from tournaments.events.locking import lock_tournament, open_round, require_not_over, save_tournament
from tournaments.events.models import Round, RoundEntry, TableResult, Tournament
from tournaments.events.result_sheets import require_table_results, table_totals
from tournaments.events.rounds import end_round
from tournaments.tables.dealing import close
from tournaments.tables.locking import lock_table, lock_tables, seats_at
from tournaments.tables.models import Table

Status = TableResult.Status
MAX_PROPOSALS = 10
MAX_REASON_LENGTH = 300


def is_scorer(tournament: Tournament, user: User | AnonymousUser) -> bool:
    player_id = getattr(user, "player_id", None)
    return has_role(user, *Role) or bool(player_id and tournament.scorers.filter(player=player_id).exists())


@transaction.atomic
def name_scorer(tournament: Tournament, player: Player, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    require_not_over(tournament)
    if not tournament.real_cards:
        raise Refused(_("Only a tournament with real cards has scorers."), "not_real_cards")
    if player.retired or not player.is_member:
        raise not_a_member(player)
    if tournament.scorers.get_or_create(player=player)[1]:
        record(by, gettext_noop("Named a scorer"), tournament, player=player.pk)
        changed(tournament.topic)


@transaction.atomic
def drop_scorer(tournament: Tournament, player: Player, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    if tournament.scorers.filter(player=player).delete()[0]:
        record(by, gettext_noop("Removed a scorer"), tournament, player=player.pk)
        changed(tournament.topic)


class ConflictingResult(Refused):
    """Someone has sent different chips for this table. `result` holds them."""

    def __init__(self, result: TableResult) -> None:
        message = _("Someone has already sent other chips for this table. Compare theirs with yours.")
        super().__init__(message, "other_result")
        self.result = result


def round_entries_at(table: Table) -> list[RoundEntry]:
    """Everyone whose chips the table must account for, those who have left included."""
    return list(table.round_entries.select_related("entry__player", "account").order_by("position", "pk"))


def result_of(table: Table) -> TableResult | None:
    return table.results.exclude(status=Status.REPLACED).select_related("entered_by__player").first()


@transaction.atomic
def submit_result(
    table: Table, chips: Mapping[int, int], *, by: Actor, replaces: int | None = None, reason: str = ""
) -> TableResult:
    """Submit each seat's chips, by entry id. A scorer's result counts at once; a player's needs a second.

    The same chips sent again count once, and from a second player they are the confirmation. Other chips
    must name the result that they `replace`. With a `reason`, staff accept chips that do not add up.
    """
    tournament, round, table = _lock(table)
    round_entries = round_entries_at(table)
    scores = require_scorer_or_player(tournament, round_entries, by)
    _require_every_seat(round_entries, chips)
    earlier = result_of(table)
    if earlier and earlier.chips == dict(chips):
        if not earlier.counts and (scores or not _same_person(earlier.entered_by, by)):
            earlier.confirmed_by = by
            _post_result(tournament, table, earlier, round_entries, by)
        return earlier
    if earlier and earlier.pk != replaces:
        raise ConflictingResult(earlier)
    if earlier and earlier.counts and not scores:
        raise Forbidden(_("This result already counts. Ask a scorer or the organiser to correct it."))
    if not scores and table.results.count() >= MAX_PROPOSALS:
        message = _("This table has sent %(most)s results. Ask a scorer or the organiser to enter it.")
        raise Refused(message % {"most": MAX_PROPOSALS}, "too_many")
    difference = sum(chips.values()) - table_totals(round)[table.pk]
    reason = " ".join(reason.split()) if difference else ""
    _require_total(difference, reason, by)
    table.results.update(status=Status.REPLACED)
    result = TableResult.objects.create(
        round=round,
        table=table,
        status=Status.PROPOSED,
        stacks=[[round_entry.entry_id, chips[round_entry.entry_id]] for round_entry in round_entries],
        difference=difference,
        reason=reason,
        entered_by=by,
        entered_at=timezone.now(),
    )
    if scores:
        _post_result(tournament, table, result, round_entries, by, corrects=bool(earlier and earlier.counts))
    changed(tournament.topic, table.topic)
    return result


def confirm_result(result: TableResult, *, by: Actor) -> TableResult:
    """Agree with the chips that another player sent."""
    confirmed = submit_result(result.table, result.chips, by=by)
    if not confirmed.counts:
        raise Refused(_("You sent these chips, so another player at the table must confirm them."), "own")
    return confirmed


def _lock(table: Table) -> tuple[Tournament, Round, Table]:
    round = Round.objects.filter(tables=table, tournament__real_cards=True).first()
    if round is None:
        raise Refused(_("The site deals at this table, and counts its chips by itself."), "not_real_cards")
    tournament = lock_tournament(round.tournament_id)
    require_table_results(tournament)
    if round != open_round(tournament):
        raise Refused(_("This round is closed. Only a referee's ruling can change it now."), "round_closed")
    return tournament, round, lock_table(table.pk)


def require_scorer_or_player(tournament: Tournament, round_entries: list[RoundEntry], by: Actor) -> bool:
    """Refuse anyone but a scorer or a player at the table, and return whether `by` is a scorer."""
    if by is None or is_scorer(tournament, by):
        return True
    if by.player_id not in {round_entry.entry.player_id for round_entry in round_entries}:
        raise Forbidden(_("Only a scorer, or a player at this table, can enter its chips."))
    return False


def _same_person(first: Actor, second: Actor) -> bool:
    return first is not None and second is not None and first.player_id == second.player_id


def _require_every_seat(round_entries: list[RoundEntry], chips: Mapping[int, int]) -> None:
    if not round_entries or chips.keys() != {round_entry.entry_id for round_entry in round_entries}:
        raise Refused(_("Enter chips for everyone who sat at this table, and nobody else."), "wrong_players")
    if any(type(stack) is not int or not 0 <= stack <= MAX_AMOUNT for stack in chips.values()):
        raise Refused(_("Chips are whole numbers, from 0 up."), "bad_amount")


def _require_total(difference: int, reason: str, by: Actor) -> None:
    if difference and not (reason and (by is None or has_role(by, *Role))):
        advice = _("Count again. Staff can accept a difference by giving a reason.")
        raise Refused(f"{describe_difference(difference)} {advice}", "wrong_total")
    if len(reason) > MAX_REASON_LENGTH:
        raise Refused(
            _("Keep the reason to %(most)s characters.") % {"most": MAX_REASON_LENGTH}, "bad_reason"
        )


def describe_difference(difference: int) -> str:
    count = abs(difference)
    if difference < 0:
        message = ngettext("%(count)s chip is missing.", "%(count)s chips are missing.", count)
    else:
        message = ngettext("There is %(count)s chip too many.", "There are %(count)s chips too many.", count)
    return message % {"count": count}


def _post_result(
    tournament: Tournament,
    table: Table,
    result: TableResult,
    round_entries: list[RoundEntry],
    by: Actor,
    *,
    corrects: bool = False,
) -> None:
    """Bring each stack to what was counted, so that a correction moves only the differences."""
    chips = result.chips
    gains = {s.account.pk: chips[s.entry_id] - s.account.balance for s in round_entries if s.account}
    # What players carried to or from other tables passes through the issuer, once.
    carried = 0 if corrects else sum(gains.values()) - result.difference
    source = issuer(tournament.chips).pk
    legs = [
        *(Leg(pk, table.pot_id, -gain, Reason.LOST) for pk, gain in gains.items() if gain < 0),
        signed_leg(source, table.pot_id, carried, Reason.STACK),
        signed_leg(source, table.pot_id, sum(gains.values()) - carried, Reason.RULING),
        *(Leg(table.pot_id, pk, gain, Reason.WON) for pk, gain in gains.items() if gain > 0),
    ]
    result.posting, result.status = post(f"result:{result.pk}", table.label, legs, by=by), Status.COUNTED
    result.save()
    if not table.closed:
        close(table, seats_at([table.pk])[table.pk])
    act = gettext_noop("Corrected a table's result") if corrects else gettext_noop("Entered a table's result")
    record(by, act, table, reason=result.reason, result=result.pk, difference=result.difference)
    changed(tournament.topic, table.topic)


def missing_results(round: Round) -> QuerySet[Table]:
    """The tables whose chips do not count yet. One from which everybody was moved owes none."""
    played = Table.objects.filter(pk__in=round.round_entries.values("table_id"))
    return played.exclude(results__status=Status.COUNTED).order_by("number")


def why_not_confirm(tournament: Tournament) -> str:
    """A sentence, or "" if the open round could be confirmed now."""
    round = open_round(tournament) if tournament.takes_table_results else None
    if round is None:
        return _("No round is being played with real cards.")
    numbers = [str(number) for number in missing_results(round).values_list("number", flat=True)]
    if numbers:
        return _("Results are still missing. Tables: %(numbers)s.") % {"numbers": ", ".join(numbers)}
    return ""


def latest_result_id(round: Round) -> int:
    """Changes whenever any of the round's results does."""
    return round.results.order_by("pk").values_list("pk", flat=True).last() or 0


@transaction.atomic
def confirm_round(tournament: Tournament, *, by: Actor, seen: int | None = None) -> Round:
    """Close the round, and begin the break or finish. `seen` is the `latest_result_id` that was shown."""
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    round = open_round(tournament)
    if (reason := why_not_confirm(tournament)) or round is None:
        raise Refused(reason, "cannot_confirm")
    if seen is not None and seen != latest_result_id(round):
        raise Refused(_("A result has changed meanwhile. Look through them again."), "stale")
    emptied = lock_tables(tournament.unclosed_tables)
    note_act(tournament, "confirm_round", by=by, emptied=[table.pk for table in emptied])
    for table in emptied:
        close(table, {})
    now = timezone.now()
    end_round(tournament, round, now)
    advance_round(tournament, round=None, now=now)
    save_tournament(tournament)
    record(by, gettext_noop("Confirmed a round"), tournament, round=round.number)
    return round
