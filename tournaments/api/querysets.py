"""The rows that the API exposes: everything but practice games, their guests, and void play."""

from typing import TypeVar

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _
from rest_framework.serializers import ValidationError

from league.players.models import Player
from tournaments.events.models import Entry, Tournament
from tournaments.tables.models import Table

M = TypeVar("M", bound=Model)
PUBLIC_KINDS = [kind for kind in Tournament.Kind if kind not in Tournament.UNLISTED]
KINDS_ON_RECORD = [*PUBLIC_KINDS, Tournament.Kind.OPEN_TABLE]


def players() -> QuerySet[Player]:
    return Player.objects.members()


def tournaments() -> QuerySet[Tournament]:
    return Tournament.objects.filter(kind__in=PUBLIC_KINDS)


def practice_tournaments() -> QuerySet[Tournament]:
    """In a long list it is much quicker to leave out these few than to look up each row's tournament."""
    return Tournament.objects.filter(kind__in=Tournament.OFF_THE_RECORD)


def with_open_tables() -> QuerySet[Tournament]:
    """For hands, disputes and rulings, which an open table has too."""
    return Tournament.objects.filter(kind__in=KINDS_ON_RECORD)


def entries() -> QuerySet[Entry]:
    return Entry.objects.filter(tournament__kind__in=PUBLIC_KINDS).select_related("player")


def tables() -> QuerySet[Table]:
    """Without the record of the hand in play, which only `tables.visibility` may read."""
    return Table.objects.filter(tournament__kind__in=KINDS_ON_RECORD).defer("record")


def get_for_field(rows: QuerySet[M], field: str, pk: int) -> M:
    """The row whose id a field of the request body gives. An unknown id is a validation error, not a 404."""
    return get_all_for_field(rows, field, [pk])[0]


def get_for_optional_field(rows: QuerySet[M], field: str, body: dict) -> M | None:
    return None if body.get(field) is None else get_for_field(rows, field, body[field])


def get_all_for_field(rows: QuerySet[M], field: str, pks: list[int]) -> list[M]:
    found = rows.in_bulk(pks)
    if missing := [pk for pk in pks if pk not in found]:
        raise ValidationError({field: _("Nothing here has the id %(id)s.") % {"id": missing[0]}})
    return [found[pk] for pk in dict.fromkeys(pks)]
