"""Ending a tournament by a deal: the last players share the prizes of their places."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.formatting import grouped
from league.ledger.posting import MAX_AMOUNT
from league.players.roles import Actor, Role, require_role
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused
from tournaments.events.acts import note_act
from tournaments.events.locked_round import LockedRound
from tournaments.events.locking import lock_tournament, open_round, save_tournament
from tournaments.events.models import DealShare, Entry, TopUp, Tournament
from tournaments.events.pool import pool_of
from tournaments.events.purchases import Purchases
from tournaments.events.rounds import end_round
from tournaments.events.standings import Proposal
from tournaments.payouts.prizes import outcome, prospects
from tournaments.planning.deals import MAX_PLAYERS, by_chips, icm, whole_chips
from tournaments.tables.dealing import close

Method = DealShare.Method
METHODS = {Method.ICM: icm, Method.CHIPS: by_chips}


class DealLine(NamedTuple):
    entry: Entry
    place: int | None
    stack: int
    amounts: dict[str, int]
    """The prize by each method, without bounties."""
    bounties: int


class DealPreview(NamedTuple):
    lines: list[DealLine]
    """The largest stack first."""
    notes: list[str]

    @property
    def fingerprint(self) -> str:
        return fingerprint_of([(one.entry.pk, one.stack, one.amounts, one.bounties) for one in self.lines])


def why_no_deal(tournament: Tournament) -> str:
    """A sentence, or "" if the tournament has come down to players who could make one."""
    if not tournament.format_rules.allows_deals:
        return _("This format does not end by a deal.")
    if not tournament.is_running:
        return (
            _("This tournament is over.") if tournament.is_over else _("This tournament has not started yet.")
        )
    if not 2 <= tournament.entries.active().count() <= MAX_PLAYERS:
        return _("A deal is for 2 to %(most)s players.") % {"most": MAX_PLAYERS}
    return ""


def still_in(tournament: Tournament) -> list[Entry]:
    return list(tournament.entries.active().select_related("player").in_order())


def preview_deal(tournament: Tournament, counted: Mapping[int, int] | None = None) -> DealPreview:
    """`counted` is each stack, by entry id. It is for real cards, where the site does not know them."""
    if reason := why_no_deal(tournament):
        raise Refused(reason, "no_deal")
    stacks = _stacks(tournament, counted)
    prizes = [prize for _place, prize in prospects(tournament, pool_of(tournament))]
    lines: dict[int, DealLine] = {}
    for method, worth in METHODS.items():
        amounts = whole_chips(worth(list(stacks.values()), prizes))
        shares = {
            pk: DealShare(method=method, stack=stacks[pk], amount=amount)
            for pk, amount in zip(stacks, amounts, strict=True)
        }
        # Ties further down can move an odd chip, so the figures are those that the finish would give.
        for one in outcome(tournament, Proposal(deal=shares)).lines:
            if one.dealt:
                line = DealLine(one.entry, one.standing.place, stacks[one.entry.pk], {}, one.bounties)
                lines.setdefault(one.entry.pk, line).amounts[method.value] = (
                    one.prize - one.bounties - one.team_prize
                )
    return DealPreview(list(lines.values()), _notes(tournament, sum(stacks.values())))


def _stacks(tournament: Tournament, counted: Mapping[int, int] | None) -> dict[int, int]:
    """By entry id, in order of entry."""
    entries, seats = still_in(tournament), Purchases(tournament).seats
    if (
        seats.keys() != {entry.participant_id for entry in entries}
        or not all(seat.account.balance for seat in seats.values())
        or tournament.adjustments.filter(waiting=True).exists()
        or TopUp.objects.filter(round_entry__round__tournament=tournament, posting=None).exists()
    ):
        message = _("Chips or players are waiting for the next hand. Let play go on until then.")
        raise Refused(message, "unsettled")
    if not tournament.real_cards:
        if counted is not None:
            raise Refused(
                _("The site deals at this table, and counts its chips by itself."), "not_real_cards"
            )
        return {entry.pk: seats[entry.participant_id or 0].account.balance for entry in entries}
    if counted is None or counted.keys() != {entry.pk for entry in entries}:
        raise Refused(_("Count the chips of everyone who is still in, and nobody else."), "wrong_players")
    if any(type(stack) is not int or not 0 < stack <= MAX_AMOUNT for stack in counted.values()):
        raise Refused(_("Everyone in a deal has at least one chip."), "bad_amount")
    return {entry.pk: counted[entry.pk] for entry in entries}


def _notes(tournament: Tournament, chips: int) -> list[str]:
    notes = [_("The tournament ends. These players take the top places in the order of their stacks.")]
    if tournament.real_cards:
        given = tournament.rounds.aggregate(chips=Sum("round_entries__account__balance", default=0))["chips"]
        if given != chips:
            message = _("These stacks add up to %(counted)s, but %(given)s were given out. Check the count.")
            notes.insert(0, message % {"counted": grouped(chips), "given": grouped(given)})
    else:
        notes.append(_("A hand in play is dropped: the stacks are those from before it."))
    if not tournament.format_rules.why_no_late_entry():
        notes.append(_("Nobody can enter late or buy back in afterwards."))
    if tournament.format_rules.setting("bounty"):
        notes.append(_("Bounties come on top, and each of these players keeps their own."))
    if tournament.team_share:
        notes.append(_("Team prizes are no part of the deal. They follow the places."))
    return notes


@transaction.atomic
def make_deal(
    tournament: Tournament,
    method: str,
    *,
    by: Actor,
    counted: Mapping[int, int] | None = None,
    previewed: str = "",
) -> list[DealShare]:
    """Record the deal that everyone still in has agreed, and finish. `previewed` is its `fingerprint`."""
    require_role(by, Role.ORGANISER)
    tournament, now = lock_tournament(tournament.pk), timezone.now()
    round = open_round(tournament)
    if (reason := why_no_deal(tournament)) or round is None:
        raise Refused(reason, "no_deal")
    if method not in METHODS:
        raise Refused(_("Choose a deal by ICM or by chips."), "bad_method")
    locked = LockedRound(tournament, round, now, whole=True)
    preview = preview_deal(tournament, counted)
    require_as_previewed(previewed, preview.fingerprint)
    shares = DealShare.objects.bulk_create(
        DealShare(
            tournament=tournament,
            entry=line.entry,
            method=method,
            stack=line.stack,
            amount=line.amounts[method],
        )
        for line in preview.lines
    )
    tables = locked.unclosed_tables()
    note_act(tournament, "deal", by=by, method=method, tables=[table.pk for table in tables])
    for table in tables:
        close(table, locked.seats[table.pk])
    end_round(tournament, round, now)
    save_tournament(tournament)
    record(by, gettext_noop("Recorded a deal"), tournament)
    return shares
