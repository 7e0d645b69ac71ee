"""What the organiser must be told."""

from django.utils.translation import gettext as _

from tournaments.events.models import Tournament
from tournaments.tables.models import Table


def notices(tournament: Tournament) -> list[str]:
    said = [tournament.get_holdup_display()] if tournament.holdup else []
    deserted = Table.objects.filter(group=tournament.topic, closed=False).exclude(deserted_at=None)
    for number in deserted.order_by("number").values_list("number", flat=True):
        message = _("Everyone at table %(number)s is away. Check the Wi-Fi, and ask them to tap “I'm back”.")
        said.append(message % {"number": number})
    return said
