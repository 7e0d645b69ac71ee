from collections.abc import Iterator

from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.players.models import User
from league.players.roles import Role, has_role
from tournaments.desk.topic import Link, Topic, Waiting
from tournaments.disputes.holds import hold_notice
from tournaments.disputes.models import Dispute
from tournaments.disputes.permissions import barred_players
from tournaments.disputes.querysets import disputes_to_show


def waiting(user: User) -> Iterator[Waiting]:
    """A referee is told of what they may rule on, and the organiser of what nobody may."""
    if not has_role(user, Role.REFEREE, Role.ORGANISER):
        return
    disputes = list(disputes_to_show().filter(status=Dispute.Status.OPEN).order_by("pk"))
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


TOPIC = Topic(gettext_lazy("Refereeing"), models=("disputes.dispute", "disputes"), waiting=waiting)
