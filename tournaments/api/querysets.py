"""The rows that the API knows of. Practice tables and their guests are not among them."""

from typing import TypeVar

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _
from rest_framework.serializers import ValidationError

from league.players.models import Player
from tournaments.events.models import Entry, Tournament
from tournaments.tables.models import Table

M = TypeVar("M", bound=Model)
COUNTED = [kind for kind in Tournament.Kind if kind != Tournament.Kind.PRACTICE]


def players() -> QuerySet[Player]:
    return Player.objects.members()


def tournaments() -> QuerySet[Tournament]:
    return Tournament.objects.filter(kind__in=COUNTED)


def practice_tournaments() -> QuerySet[Tournament]:
    """In a long list it is much quicker to leave out these few than to look up each row's tournament."""
    return Tournament.objects.exclude(kind__in=COUNTED)


def entries() -> QuerySet[Entry]:
    return Entry.objects.filter(tournament__kind__in=COUNTED).select_related("player")


def tables() -> QuerySet[Table]:
    """Without the hand in play, which only `tables.seeing` reads."""
    return Table.objects.filter(rounds__tournament__kind__in=COUNTED).defer("record")


def named(rows: QuerySet[M], field: str, pk: int) -> M:
    """The row that a field of the body names. A wrong id there is the body's fault, and so no 404."""
    return all_named(rows, field, [pk])[0]


def named_if_given(rows: QuerySet[M], field: str, body: dict) -> M | None:
    return None if body.get(field) is None else named(rows, field, body[field])


def all_named(rows: QuerySet[M], field: str, pks: list[int]) -> list[M]:
    found = rows.in_bulk(pks)
    if missing := [pk for pk in pks if pk not in found]:
        raise ValidationError({field: _("Nothing here has the id %(id)s.") % {"id": missing[0]}})
    return [found[pk] for pk in dict.fromkeys(pks)]
