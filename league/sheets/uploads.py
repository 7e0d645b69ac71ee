"""Taking a file or a pasted list from the organiser, and keeping it while they look over its preview."""

from base64 import b64decode, b64encode
from datetime import timedelta
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.refusals import Refused
from league.sheets.decoding import ENCODINGS
from league.sheets.sheet import MAX_BYTES

KEPT_FOR = timedelta(hours=2)
ROWS_SHOWN = 300


class UploadForm(forms.Form):
    """Its cleaned `data` is bytes that `read` has accepted."""

    file = forms.FileField(
        label=gettext_lazy("A file"),
        required=False,
        allow_empty_file=True,
        help_text=gettext_lazy("Excel, OpenDocument, CSV or text, up to 5 MB and 20,000 rows."),
    )
    text = forms.CharField(
        label=gettext_lazy("Or paste the list"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "class": "roster-paste", "spellcheck": "false"}),
        help_text=gettext_lazy("Cells copied from a spreadsheet, or just names, one a line."),
    )

    def read(self, data: bytes) -> object:
        raise NotImplementedError

    def clean(self) -> dict[str, Any]:
        file, text = self.cleaned_data.get("file"), self.cleaned_data.get("text", "")
        if bool(file) == bool(text.strip()):
            raise forms.ValidationError(_("Choose a file or paste a list, one or the other."))
        data = file.read(MAX_BYTES + 1) if file else text.encode()
        try:
            self.read(data)
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from None
        return self.cleaned_data | {"data": data}


class Upload(NamedTuple):
    data: bytes
    session: SessionStore
    """Its own: every web process can read it, it expires, and other pages do not load it."""


def keep_upload(request: HttpRequest, data: bytes, purpose: str, **answers: object) -> str | None:
    """Returns its key. The `answers` are kept in its session."""
    SessionStore.clear_expired()
    session = SessionStore()
    session.update({"upload": b64encode(data).decode(), "owner": request.user.pk, "purpose": purpose})
    session.update(answers)
    session.set_expiry(KEPT_FOR)
    session.create()
    return session.session_key


def kept_upload(request: HttpRequest, key: str, purpose: str) -> Upload | None:
    """None, with a message for the next page, if this person has no such upload waiting."""
    session = SessionStore(key)
    if (session.get("owner"), session.get("purpose")) == (request.user.pk, purpose):
        return Upload(b64decode(session["upload"]), session)
    messages.warning(request, _("That list is no longer waiting. To import it, choose it again."))
    return None


def drop_uploads() -> None:
    waiting = [session.pk for session in Session.objects.iterator() if "upload" in session.get_decoded()]
    Session.objects.filter(pk__in=waiting).delete()


def reading_choices(answers: QueryDict) -> dict[str, Any]:
    """What the preview's form says of the sheet, the encoding, the decimal mark and the columns."""
    sheet, encoding, mark = (str(answers.get(name, "")) for name in ("sheet", "encoding", "decimal_mark"))
    return {
        "sheet": int(sheet[:4]) if sheet.isdecimal() else None,
        "encoding": encoding if encoding in ENCODINGS else "",
        "decimal_mark": mark if mark in (".", ",") else "",
        # What was said about the columns of one sheet does not hold for another.
        "columns": answers.getlist("column") if answers.get("columns_of") == f"{sheet}:{encoding}" else (),
    }
