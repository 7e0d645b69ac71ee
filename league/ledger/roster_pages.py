"""The organiser's two pages for a roster: choose it, then look over how it was read and confirm."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from league.ledger.roster_import import OUTCOMES, Plan, carry_out, plan_import
from league.players.role_admin import actor, admin_page, is_confirmed
from league.players.roster.headings import Column
from league.players.roster.notes import column_title, reading_notes
from league.players.roster.reading import Choices, Roster, read_roster
from league.refusals import Refused
from league.sheets.decoding import ENCODINGS
from league.sheets.uploads import ROWS_SHOWN, UploadForm, keep_upload, kept_upload, reading_choices


class RosterForm(UploadForm):
    def read(self, data: bytes) -> Roster:
        return read_roster(data)


def choose(request: HttpRequest) -> HttpResponse:
    form = RosterForm(request.POST, request.FILES) if request.method == "POST" else RosterForm()
    if not form.is_valid():
        return admin_page(request, "admin/players/import.html", _("Import players"), form=form)
    return redirect("roster:preview", keep_upload(request, form.cleaned_data["data"], "roster"))


def preview(request: HttpRequest, key: str) -> HttpResponse:
    if (kept := kept_upload(request, key, "roster")) is None:
        return redirect("roster:import")
    choices = _choices(request.POST)
    try:
        roster = read_roster(kept.data, choices)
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
            kept.session.delete()
            done = render_to_string("admin/players/import_done.html", {"summary": plan.in_words()})
            messages.success(request, done)
            return redirect("admin:players_player_changelist")
    context = _describe(roster, plan_import(roster), choices)
    return admin_page(request, "admin/players/import_preview.html", _("Check the list"), **context)


def _choices(answers: QueryDict) -> Choices:
    chosen = reading_choices(answers)
    if not set(chosen["columns"]) <= set(Column.values):
        chosen["columns"] = ()
    return Choices(**chosen)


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
