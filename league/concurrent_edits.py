"""Merging concurrent edits of one form: both changes are kept, or the second person sees the conflict.

A form carries a digest of each field's stored value at the time it was rendered. Comparing that with the
submitted value and with the value stored now shows who has changed the field.
"""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from league.previews import fingerprint_of

SHOWN = "shown"
"""The hidden input, which components/shown.html renders."""
MAX_QUOTED_LENGTH = 200

Inputs = dict[str, list[str]]


def merge_changes(form: forms.BaseForm) -> None:
    """Call it on a form whose initial values are the stored ones, before it is validated.

    A field that only somebody else changed takes their value. One that both changed gets an error, and
    sending the form again then replaces theirs.
    """
    stored = {field.name: _inputs(field, field.initial) for field in form}
    vars(form)[SHOWN] = " ".join(f"{name}:{_digest(inputs)}" for name, inputs in stored.items())
    if not isinstance(form.data, QueryDict) or SHOWN not in form.data:
        return
    shown = dict(word.partition(":")[::2] for word in str(form.data[SHOWN]).split())
    data, conflicts = form.data.copy(), []
    for field in form:
        theirs, sent = _digest(stored[field.name]), _digest(_inputs(field, field.data))
        if theirs in (shown.get(field.name), sent):
            continue
        if field.name in shown and sent != shown[field.name]:
            conflicts.append(field)
            continue
        for name, values in stored[field.name].items():
            data.setlist(name, values)
    form.data = data
    if shown.keys() - stored.keys():
        form.add_error(
            None, _("Part of this form closed while you had it open. Check the rest and save again.")
        )
    for field in conflicts:
        message = _("Someone else has just set this to “%(value)s”. Save again to replace it with yours.")
        form.add_error(
            field.name, message % {"value": _display_value(field.field.widget, stored[field.name])}
        )


def _digest(inputs: Inputs) -> str:
    return fingerprint_of(inputs)[:12]


def _inputs(field: forms.BoundField, value: Any) -> Inputs:
    """What a browser sends for this value, which is either a stored one or one that was sent."""
    widget, value = field.field.widget, field.field.prepare_value(value)
    if not isinstance(widget, forms.MultiWidget):
        return {field.html_name: _texts(widget, value)}
    parts = widget.get_context(field.html_name, value, {})["widget"]["subwidgets"]
    return {part["name"]: _normalised(part["value"]) for part in parts}


def _texts(widget: forms.Widget, value: Any) -> list[str]:
    if isinstance(widget, forms.CheckboxInput):
        return ["on"] if value else []
    return _normalised(widget.format_value(value))


def _normalised(formatted: object) -> list[str]:
    texts = formatted if isinstance(formatted, list) else [formatted]
    return sorted(filter(None, (str(text or "").replace("\r\n", "\n").strip() for text in texts)))


def _display_value(widget: forms.Widget, inputs: Inputs) -> str:
    texts = [text for values in inputs.values() for text in values]
    if isinstance(widget, forms.CheckboxInput):
        return _("Yes") if texts else _("No")
    if isinstance(widget, forms.DateTimeInput):
        texts = [text.replace("T", " ") for text in texts]
    chooser = widget.widgets[0] if isinstance(widget, forms.MultiWidget) else widget
    labels = {str(value): str(label) for value, label in getattr(chooser, "choices", ())}
    words = ", ".join(labels.get(text, text).replace("\n", ", ") for text in texts or [""])
    return Truncator(words or "—").chars(MAX_QUOTED_LENGTH)
