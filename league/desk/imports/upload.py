"""The two pages of every import: choosing a sheet, and its preview. A session holds the sheet meanwhile."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.players.admin_base import actor, admin_page, is_confirmed
from league.players.import_plan import ADDED, NEW, UNCHANGED, UPDATED, Decisions, ImportPlan
from league.players.roles import Role, has_role
from league.refusals import Refused
from league.sheets.files import ENCODINGS, MAX_BYTES
from league.sheets.reading import ParsedSheet, ReadOptions
from league.sheets.values import DAY_FIRST, MONTH_FIRST

UPLOAD_LIFETIME = timedelta(hours=2)
MAX_SHOWN = 300
ANSWER_PREFIX = "answer-"


class UploadForm(forms.Form):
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

    def __init__(self, request: HttpRequest, read: Callable[[bytes], object]) -> None:
        """`read` refuses what cannot be opened, so that the form says so."""
        super().__init__(*((request.POST, request.FILES) if request.method == "POST" else ()))
        self.read = read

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

    def keep(self, request: HttpRequest, purpose: str, **options: object) -> str | None:
        """Store the sheet in a separate session, so that other pages do not load it. Returns its key."""
        SessionStore.clear_expired()
        upload, data = SessionStore(), b64encode(self.cleaned_data["data"]).decode()
        upload.update(
            {"upload": data, "owner": request.user.pk, "purpose": purpose, "answers": {}, **options}
        )
        upload.set_expiry(UPLOAD_LIFETIME)
        upload.create()
        return upload.session_key


def stored_upload(request: HttpRequest, key: str, purpose: str) -> SessionStore | None:
    """None, with a message for the next page, if this person has no such upload waiting."""
    upload = SessionStore(key)
    if (upload.get("owner"), upload.get("purpose")) == (request.user.pk, purpose):
        return upload
    messages.warning(request, _("That list is no longer waiting. To import it, choose it again."))
    return None


def posted_answers(sent: QueryDict) -> dict[str, str]:
    return {
        name.removeprefix(ANSWER_PREFIX): str(sent[name]) for name in sent if name.startswith(ANSWER_PREFIX)
    }


def preview_page(
    request: HttpRequest,
    upload: SessionStore,
    *,
    read: Callable[[bytes, ReadOptions], ParsedSheet[Any]],
    plan: Callable[[ParsedSheet[Any], Mapping[str, str]], ImportPlan[Any]],
    confirm: Callable[[ParsedSheet[Any], Decisions], HttpResponse | None],
    template: str,
    title: object,
    again: str,
    describe: Callable[[ImportPlan[Any]], Mapping[str, object]],
) -> HttpResponse:
    """`confirm` saves, and returns the next page or None to stay. `again` is the upload page's address."""
    sent = request.POST
    answers = upload.get("answers", {}) | posted_answers(sent)
    try:
        reading = read(b64decode(upload["upload"]), _read_options(sent))
        if is_confirmed(request):
            previewed = sent.get("previewed") or "nothing"
            decisions = Decisions(answers, previewed, "skip_problems" in sent, "add_new" in sent)
            try:
                if done := confirm(reading, decisions):
                    upload.delete()
                    return done
            except Refused as refusal:
                messages.error(request, refusal.message)
        planned = plan(reading, answers)
        if "answer_all" in sent:
            answers |= _answer_all(planned, new=sent["answer_all"] == NEW)
            planned = plan(reading, answers)
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect(request.path if sent else again)
    if answers != upload.get("answers"):
        upload["answers"] = answers
        upload.save()
    has_changes = bool(planned.counts[ADDED] or planned.counts[UPDATED])
    steps = sorted(planned.steps, key=lambda step: (step.outcome != UPDATED, step.outcome == UNCHANGED))
    questions = sorted(planned.questions.values(), key=lambda asked: (bool(asked.answer), asked.row))
    context = {
        "reading": reading,
        "sheet_index": reading.sheets.index(reading.sheet),
        "encodings": ENCODINGS.items(),
        "found_encoding": reading.sheet.encoding_label,
        "plan": planned,
        "counts": planned.counts,
        "problems": sorted(set(planned.problems)),
        "unanswered": planned.unanswered,
        "has_changes": has_changes,
        "can_import": has_changes and not planned.unanswered and has_role(actor(request), Role.ORGANISER),
        # Both are sorted so that a long list loses its least important rows.
        "questions": questions[:MAX_SHOWN],
        "steps": steps[:MAX_SHOWN],
        "again": again,
    }
    return admin_page(request, template, title, **context, **describe(planned))


def _answer_all(plan: ImportPlan[Any], *, new: bool) -> dict[str, str]:
    """Answer every open question with “new”, or with “the same” where it has only one candidate."""
    return {
        question.key: NEW if new else question.options[0].value
        for question in plan.unanswered
        if new or question.options[1].value == NEW
    }


def _read_options(sent: QueryDict) -> ReadOptions:
    sheet, encoding, mark, order = (
        str(sent.get(name, "")) for name in ("sheet", "encoding", "decimal_mark", "date_order")
    )
    return ReadOptions(
        sheet=int(sheet[:4]) if sheet.isdecimal() else None,
        encoding=encoding if encoding in ENCODINGS else "",
        decimal_mark=mark if mark in (".", ",") else "",
        grid_holds_points=sent.get("grid") == "points",
        date_order=order if order in (DAY_FIRST, MONTH_FIRST) else "",
        # Columns that were chosen for another sheet or encoding are dropped.
        columns=sent.getlist("column") if sent.get("columns_of") == f"{sheet}:{encoding}" else (),
    )
