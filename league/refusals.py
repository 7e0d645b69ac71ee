"""The exceptions by which a use case refuses. Pages, the API and commands all show their message."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Model
from django.forms import BaseForm
from django.utils.text import capfirst


class Refused(Exception):
    """Nothing was changed. The message says what to do instead; `code` is stable, for programs."""

    def __init__(self, message: object, code: str = "refused") -> None:
        super().__init__(str(message))
        self.message = str(message)
        self.code = code


class Forbidden(Refused, PermissionDenied):
    """This person may not do that."""

    def __init__(self, message: object, code: str = "forbidden") -> None:
        super().__init__(message, code)


@contextmanager
def refusal_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """A refusal ends the block and becomes an error of the form, which the view then shows again."""
    try:
        yield
    except Refused as refusal:
        form.add_error(field, refusal.message)


def require_valid(row: Model, fields: Collection[str]) -> None:
    """Run the model's validators on these fields, and raise `Refused` naming the first that fails."""
    known = {field.name: field for field in row._meta.fields}
    try:
        row.clean_fields(exclude=known.keys() - set(fields))
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise Refused(f"{capfirst(known[name].verbose_name)}: {messages[0]}", "invalid") from None
