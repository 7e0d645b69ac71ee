"""The organiser's two pages for a roster: choose it, then look over how it was read and confirm."""

from base64 import b64decode, b64encode
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.ledger.roster_import import OUTCOMES, Plan, carry_out, plan_import
from league.players.role_admin import actor, admin_page, is_confirmed
from league.players.roster.headings import Column
from league.players.roster.notes import column_title, reading_notes
from league.players.roster.reading import Choices, Roster, read_roster
from league.players.sheets.decoding import ENCODINGS
from league.players.sheets.sheet import MAX_BYTES
from league.refusals import Refused

KEPT_FOR = timedelta(hours=2)
ROWS_SHOWN = 300


class RosterForm(forms.Form):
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

    def clean(self) -> dict[str, Any]:
        file, text = self.cleaned_data.get("file"), self.cleaned_data.get("text", "")
        if bool(file) == bool(text.strip()):
            raise forms.ValidationError(_("Choose a file or paste a list, one or the other."))
        data = file.read(MAX_BYTES + 1) if file else text.encode()
        try:
            read_roster(data)
        except Refused as refusal:
            raise forms.ValidationError(refusal.message) from None
        return {"data": data}


def choose(request: HttpRequest) -> HttpResponse:
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if not form.is_valid():
        return admin_page(request, "admin/players/import.html", _("Import players"), form=form)
    # A session of its own: every web process can read it, it expires, and other pages do not load it.
    SessionStore.clear_expired()
    kept = SessionStore()
    kept.update({"roster": b64encode(form.cleaned_data["data"]).decode(), "owner": request.user.pk})
    kept.set_expiry(KEPT_FOR)
    kept.create()
    return redirect("roster:preview", kept.session_key)


def preview(request: HttpRequest, key: str) -> HttpResponse:
    kept = SessionStore(key)
    if kept.get("owner") != request.user.pk:
        messages.warning(request, _("That list is no longer waiting. To import it, choose it again."))
        return redirect("roster:import")
    data, choices = b64decode(kept["roster"]), _choices(request.POST)
    try:
        roster = read_roster(data, choices)
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect(request.path if request.POST else "roster:import")
    if is_confirmed(request):
        skip, previewed = "skip_problems" in request.POST, request.POST.get("previewed") or "nothing"
        try:
            plan = carry_out(roster, by=actor(request), skip_problems=skip, previewed=previewed)
        except Refused as refusal:
            messages.error(request, refusal.message)
        else:
            kept.delete()
            messages.success(request, plan.in_words())
            return redirect("admin:players_player_changelist")
    context = _describe(roster, plan_import(roster), choices)
    return admin_page(request, "admin/players/import_preview.html", _("Check the list"), **context)


def _choices(answers: QueryDict) -> Choices:
    sheet, encoding, mark = (str(answers.get(name, "")) for name in ("sheet", "encoding", "decimal_mark"))
    columns = answers.getlist("column")
    # What was said about the columns of one sheet does not hold for another.
    still_hold = answers.get("columns_of") == f"{sheet}:{encoding}" and set(columns) <= set(Column.values)
    return Choices(
        sheet=int(sheet[:4]) if sheet.isdecimal() else None,
        encoding=encoding if encoding in ENCODINGS else "",
        decimal_mark=mark if mark in (".", ",") else "",
        columns=columns if still_hold else (),
    )


def _describe(roster: Roster, plan: Plan, choices: Choices) -> dict[str, object]:
    top = roster.layout.body[:50]
    columns = [
        {
            "title": column_title(roster, index),
            "held": held,
            "samples": [row.cell(index)[:40] for row in top if row.cell(index)][:3],
        }
        for index, held in enumerate(roster.layout.columns)
    ]
    return {
        "roster": roster,
        "sheet_index": roster.sheets.index(roster.sheet),
        "choices": choices,
        "columns": columns,
        "meanings": Column.choices,
        "encodings": ENCODINGS.items(),
        "found_encoding": ENCODINGS.get(roster.sheet.encoding, roster.sheet.encoding),
        "notes": reading_notes(roster),
        "plan": plan,
        "counts": {outcome: len(plan.those(outcome)) for outcome in OUTCOMES},
        "problems": plan.problems[:ROWS_SHOWN],
        # Changes to existing members are the rows most worth a look, so they are never the ones cut off.
        "steps": sorted(plan.steps, key=lambda step: step.outcome != "updated")[:ROWS_SHOWN],
    }
