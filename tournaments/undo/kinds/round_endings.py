"""Taking back the order to end a round early, and the confirmation of one that was played with real cards."""

from datetime import datetime

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.players.roles import Actor
from tournaments.events.locked_round import LockedRound
from tournaments.events.models import Entry
from tournaments.events.models.act import Act
from tournaments.tables.models import Table
from tournaments.undo.kinds import ActKind, register
from tournaments.undo.reopening import reopen, reopening_preview, why_not_reopen, why_round_is_past


@register
class EarlyEnd(ActKind):
    name = "end_round"
    undone = gettext_noop("Let a round go on")
    after_the_finish = True

    def describe(self) -> str:
        return _("%(round)s ended early") % {"round": self.round}

    def dependent_acts(self) -> QuerySet[Act]:
        return self.later_acts().filter(kind=self.name, round=self.round)

    def ordered(self) -> QuerySet[Table]:
        return self.round.tables.filter(pk__in=self.facts["tables"], ending=True).order_by("number")

    def cut_short(self) -> QuerySet[Table]:
        """The tables that would otherwise still be playing."""
        return self.ordered().filter(
            Q(hands_planned=None) | Q(hands_dealt__lt=F("hands_planned")), closed=True
        )

    def why_not(self) -> str:
        if reason := why_round_is_past(self.tournament, self.round):
            return reason
        if not self.ordered().exists():
            return _("The order to end the round has been taken back already.")
        if self.round.ended_at and not self.cut_short().exists():
            return _("Every table has played all its hands, so the order changed nothing.")
        return why_not_reopen(self.tournament, self.round)

    def preview(self) -> list[str]:
        return [
            _("Every table plays the hands that it has left, with the chips as they stand."),
            *reopening_preview(self.tournament, self.round),
        ]

    def undo(self, by: Actor, now: datetime) -> None:
        reopen(self.tournament, self.round, by, now)
        locked = LockedRound(self.tournament, self.round, now, whole=True)
        cut_short = list(self.cut_short().values_list("pk", flat=True))
        for table in [*locked.unclosed_tables(), *map(locked.reopen, cut_short)]:
            table.ending = False
            locked.mark_changed(table)
        locked.save_changed_tables()
        # Whoever went after what was then the last hand has now left in mid-round.
        gone = self.round.round_entries.filter(table__in=cut_short, entry__participant__seat=None)
        gone.filter(entry__status=Entry.Status.WITHDRAWN).update(left=True)


@register
class RoundConfirmation(ActKind):
    name = "confirm_round"
    undone = gettext_noop("Reopened a confirmed round")
    after_the_finish = True

    def describe(self) -> str:
        return _("%(round)s confirmed") % {"round": self.round}

    def why_not(self) -> str:
        return why_not_reopen(self.tournament, self.round)

    def preview(self) -> list[str]:
        return [
            *reopening_preview(self.tournament, self.round),
            _("The chips that were entered stay, and can be corrected until you confirm the round again."),
        ]

    def undo(self, by: Actor, now: datetime) -> None:
        reopen(self.tournament, self.round, by, now)
        locked = LockedRound(self.tournament, self.round, now, whole=True)
        for pk in self.facts["emptied"]:
            locked.reopen(pk)
        locked.save_changed_tables()
