"""Base serializers and fields that the views share."""

import math
from collections.abc import Mapping
from datetime import datetime
from fractions import Fraction
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

MAX_ID = 2**63 - 1
YEARS = range(2000, 2101)


class InputSerializer(serializers.Serializer):
    """Refuses unknown fields. DRF would silently ignore a mistyped name."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise serializers.ValidationError(dict.fromkeys(unknown[:20], _("There is no such field.")))
        return super().to_internal_value(data)


class FiltersSerializer(InputSerializer):
    """Query parameters, all optional. A field's `source` is its lookup, ready for `QuerySet.filter`."""

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        for field in fields.values():
            field.required = False
        return fields


class IdField(serializers.IntegerField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **options)


class DateTimeField(serializers.DateTimeField):
    """A time with no offset is in the club's time zone."""

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        validate_year(moment.year)
        return moment


def validate_year(year: int) -> None:
    if year not in YEARS:
        message = _("Give a year from %(first)s to %(last)s.") % {"first": YEARS[0], "last": YEARS[-1]}
        raise serializers.ValidationError(message)


@extend_schema_field({"type": "number"})
class ScoreField(serializers.Field):
    """A whole number where it is one, and otherwise rounded to two decimals, as the pages round it."""

    def to_representation(self, value: Any) -> int | float:
        exact = Fraction(value)
        if exact.denominator == 1:
            return int(exact)
        return math.copysign(math.floor(abs(exact) * 100 + Fraction(1, 2)) / 100, exact)


class PlayerNameSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField(source="label", help_text="As the public pages show it.")


class ReasonSerializer(InputSerializer):
    reason = serializers.CharField(max_length=500, help_text="Kept in the audit trail.")
