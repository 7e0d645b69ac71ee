"""Past nights or opening points from a sheet: choose it, then look over how it was read and confirm."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from openpyxl.utils import get_column_letter

from league.players.role_admin import actor, admin_page, is_confirmed
from league.refusals import Refused
from league.seasons.calendar import current_season, open_season
from league.seasons.importing.dates import DAY_FIRST, MONTH_FIRST
from league.seasons.importing.headings import OF_NIGHTS, OF_POINTS
from league.seasons.importing.layout import Choices, Table, read_table
from league.seasons.importing.nights import NightsPlan, import_nights, plan_nights
from league.seasons.importing.plans import UPDATED
from league.seasons.importing.points import PointsPlan, import_points, plan_points
from league.seasons.models import Season
from league.sheets.decoding import ENCODINGS
from league.sheets.uploads import ROWS_SHOWN, UploadForm, keep_upload, kept_upload, reading_choices
from tournaments.events.models.tournament import game_choices

COLUMNS = {"nights": OF_NIGHTS, "points": OF_POINTS}
TITLES = {"nights": gettext_lazy("Import past nights"), "points": gettext_lazy("Import opening points")}


class SheetForm(UploadForm):
    season = forms.ModelChoiceField(
        Season.objects.filter(closed_at=None), label=gettext_lazy("season"), empty_label=None
    )
    game = forms.ChoiceField(
        label=gettext_lazy("game"),
        choices=game_choices,
        help_text=gettext_lazy("For rows that name no game."),
    )

    def __init__(self, kind: str, data: Any = None, files: Any = None) -> None:
        season = open_season()
        super().__init__(data, files, initial={"season": season})
        self.kind = kind
        self.fields["text"].help_text = _("Cells copied from a spreadsheet, or lines of text.")
        if kind == "points":
            del self.fields["game"]
        if season is None:
            del self.fields["season"]

    def read(self, data: bytes) -> Table:
        return read_table(data, COLUMNS[self.kind])


def choose(request: HttpRequest, kind: str) -> HttpResponse:
    form = SheetForm(kind, request.POST, request.FILES) if request.method == "POST" else SheetForm(kind)
    if not form.is_valid():
        return admin_page(request, "admin/seasons/import.html", TITLES[kind], form=form, kind=kind)
    given = form.cleaned_data
    season = given.get("season") or current_season()
    key = keep_upload(
        request, given["data"], "results", kind=kind, season=season.pk, game=given.get("game", "")
    )
    return redirect("seasons:preview", key)


def preview(request: HttpRequest, key: str) -> HttpResponse:
    if (kept := kept_upload(request, key, "results")) is None:
        return redirect("admin:seasons_night_changelist")
    kind, game = kept.session["kind"], kept.session["game"]
    season = get_object_or_404(Season, pk=kept.session["season"])
    again = reverse(f"seasons:import_{kind}")
    try:
        table = read_table(kept.data, COLUMNS[kind], _choices(request.POST))
        if is_confirmed(request) and _carry_out(request, table, season, game):
            kept.session.delete()
            return redirect("lobby:season", season.pk)
        plan = plan_nights(table, season, game) if game else plan_points(table, season)
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect(request.path if request.POST else again)
    context = {"kind": kind, "season": season, "again": again, **_describe(table, plan, kind)}
    return admin_page(request, "admin/seasons/import_preview.html", TITLES[kind], **context)


def _carry_out(request: HttpRequest, table: Table, season: Season, game: str) -> bool:
    agreed: dict[str, Any] = {name: name in request.POST for name in ("add_new", "skip_problems")}
    agreed |= {"previewed": request.POST.get("previewed") or "nothing", "by": actor(request)}
    try:
        plan = (
            import_nights(table, season, game, **agreed) if game else import_points(table, season, **agreed)
        )
    except Refused as refusal:
        messages.error(request, refusal.message)
        return False
    message = _("Imported. New: %(added)s, corrected: %(updated)s, unchanged: %(unchanged)s.")
    messages.success(request, message % Counter(step.outcome for step in plan.steps))
    return True


def _choices(answers: QueryDict) -> Choices:
    order = str(answers.get("date_order", ""))
    return Choices(**reading_choices(answers), date_order=order if order in (DAY_FIRST, MONTH_FIRST) else "")


def _describe(table: Table, plan: NightsPlan | PointsPlan, kind: str) -> dict[str, object]:
    columns = [
        {
            "title": (table.headings and table.headings.cell(index)[:60]) or get_column_letter(index + 1),
            "held": held,
            "samples": [row.cell(index)[:40] for row in table.body[:50] if row.cell(index)][:3],
        }
        for index, held in enumerate(table.columns)
    ]
    passed_over = ", ".join(map(str, plan.passed_over[:50])) + "…" * (len(plan.passed_over) > 50)
    steps: list[Any] = list(plan.steps)
    return {
        "roster": table,
        "sheet_index": table.sheets.index(table.sheet),
        "choices": table.choices,
        "columns": columns,
        "meanings": [(column.value, column.label) for column in COLUMNS[kind]],
        "encodings": ENCODINGS.items(),
        "found_encoding": ENCODINGS.get(table.sheet.encoding, table.sheet.encoding),
        "notes": [_("Rows with no result were passed over: %(rows)s.") % {"rows": passed_over}]
        * bool(passed_over),
        "plan": plan,
        "counts": dict(Counter(step.outcome for step in steps)),
        "newcomers": plan.newcomers,
        "problems": plan.problems[:ROWS_SHOWN],
        "steps": sorted(steps, key=lambda step: step.outcome != UPDATED)[:ROWS_SHOWN],
    }
