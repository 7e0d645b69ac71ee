"""How many play in each of a list of tournaments."""

from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce

from tournaments.events.models import Entry

_FIELD = Entry.objects.filter(tournament=OuterRef("pk"), status__in=Entry.IN_THE_FIELD)

FIELD_SIZE = Coalesce(Subquery(_FIELD.values("tournament").annotate(size=Count("pk")).values("size")), 0)
"""To annotate tournaments with. A join would count every tournament's entries to show one page."""
