"""A model's own limits, as a refusal."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.utils.text import capfirst

from league.refusals import Refused


def require_valid(row: Model, fields: Collection[str]) -> None:
    """Refuse the first of these fields that a form would refuse, by its name."""
    known = {field.name: field for field in row._meta.fields}
    try:
        row.clean_fields(exclude=known.keys() - set(fields))
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise Refused(f"{capfirst(known[name].verbose_name)}: {messages[0]}", "invalid") from None
