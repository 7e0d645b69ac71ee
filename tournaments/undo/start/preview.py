"""What taking back a start will do, in sentences that stay true while play goes on."""

from collections import defaultdict

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from league.formatting import grouped
from tournaments.disputes.models import Dispute
from tournaments.events.models import Entry, Tournament
from tournaments.undo.start.entries import EntryChange, entry_changes
from tournaments.undo.start.taking_back import start_of, starts_by_itself


def effects_on_play(tournament: Tournament) -> list[str]:
    """They name nobody, so any player may read them."""
    if tournament.real_cards:
        said = [_("Play stops, and any results that were entered are void.")]
    else:
        said = [_("Play stops at once. Every hand is void, and counts in nobody's figures.")]
    if tournament.rulings.filter(void=None).exists():
        said.append(_("The rulings made since the start are void, disqualifications too."))
    if tournament.disputes.filter(status=Dispute.Status.OPEN).exists():
        said.append(_("Open disputes end with no ruling."))
    said.append(_("Every setting can be changed again, and the next start gives everyone fresh stacks."))
    if starts_by_itself(tournament, timezone.now()):
        when = formats.date_format(timezone.localtime(tournament.starts_at), "j E, H:i")
        return [*said, _("It goes back to its set time: %(when)s.") % {"when": when}]
    return [*said, _("It then waits for the organiser to start it.")]


def effects_on_entries(tournament: Tournament, *, keep_changes: bool) -> list[str]:
    """For staff: they give full names, and say who is short of chips."""
    named = defaultdict(list)
    for change in entry_changes(tournament, start_of(tournament), keep_changes=keep_changes):
        if heading := _heading(change):
            name, sign = change.entry.player.full_label, "+" if change.chips > 0 else "−"
            # The club pays a guest's buy-in, so their own chips do not move.
            moves = change.chips and change.entry.player.is_member
            named[heading].append(f"{name} ({sign}{grouped(abs(change.chips))})" if moves else name)
    said = [heading % {"names": ", ".join(names)} for heading, names in named.items()]
    return said or [_("The entries stay as they are, and no club chips move.")]


def _heading(change: EntryChange) -> str:
    now, after = change.entry, change.after
    if change.cannot_pay:
        return _("Cannot pay the buy-in again, and so on the waiting list: %(names)s.")
    if after.status == now.status:
        if change.chips:
            return _("Refunded what they have paid since the start: %(names)s.")
        undone = after.status in Entry.CURRENT and now.checked_in and not after.checked_in
        return _("No longer checked in: %(names)s.") if undone and now.tournament.check_in else ""
    if after.status == Entry.Status.ENTERED:
        return _("Entered again: %(names)s.")
    if after.status == Entry.Status.WAITING:
        return _("On the waiting list: %(names)s.")
    return _("No longer entered: %(names)s.")


def anyone_came_or_left(tournament: Tournament) -> bool:
    """Whether keeping the changes made since the start would make a difference."""
    kept, dropped = (effects_on_entries(tournament, keep_changes=keep) for keep in (True, False))
    return kept != dropped
