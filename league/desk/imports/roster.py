"""Importing the club's list of members, and exporting it."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.desk.imports.upload import UploadForm, preview_page, stored_upload
from league.ledger.models import Account
from league.membership import roster_import
from league.membership.roster_import import MemberStep
from league.players.admin_base import actor, admin_page, outside_transaction
from league.players.import_plan import Decisions, ImportPlan
from league.players.models import Player, Team
from league.players.roles import Role, has_role
from league.sheets.headings import Column
from league.sheets.reading import MemberRow, ParsedSheet, read_roster
from league.sheets.writing import sheet_response


@outside_transaction
def upload_page(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request, read_roster)
    if not form.is_valid():
        return admin_page(request, "imports/choose.html", _("Import players"), form=form, kind="roster")
    return redirect("roster:preview", form.keep(request, "roster"))


@outside_transaction
def check_page(request: HttpRequest, key: str) -> HttpResponse:
    """An organiser imports the list. A treasurer posts the differences between its chips and the books."""
    if (upload := stored_upload(request, key, "roster")) is None:
        return redirect("roster:import")
    by, ticked = actor(request), request.POST.getlist("difference")

    def confirm(roster: ParsedSheet[MemberRow], decisions: Decisions) -> HttpResponse | None:
        decisions = decisions._replace(differences=ticked)
        if request.POST["confirmed"] == "differences":
            roster_import.post_differences(roster, decisions, by=by)
            messages.success(request, _("The balances are corrected."))
            return None
        summary = roster_import.summary_text(roster_import.save_roster(roster, decisions, by=by))
        context = {"summary": summary, "schedule_url": settings.NEW_TOURNAMENT_URL}
        messages.success(request, render_to_string("imports/roster_done.html", context))
        return redirect("admin:players_player_changelist")

    def describe(plan: ImportPlan[MemberStep]) -> dict[str, object]:
        return {
            "chips": sum(step.opening for step in plan.steps),
            "differing": [step for step in plan.steps if step.difference],
            "missing": roster_import.missing_members(plan),
            "ticked": ticked,
            "may_post": has_role(by, Role.TREASURER),
        }

    return preview_page(
        request,
        upload,
        read=roster_import.read_members,
        plan=roster_import.plan_roster,
        confirm=confirm,
        describe=describe,
        template="imports/roster_preview.html",
        title=_("Check the list"),
        again=reverse("roster:import"),
    )


def export_players(request: HttpRequest, extension: str) -> HttpResponse:
    """The list of members with their club chips. Importing this file changes nothing."""
    balances = dict(Account.objects.filter(kind=Account.Kind.MEMBER).values_list("player_id", "balance"))
    columns = [Column.NAME, Column.NICKNAME, Column.EMAIL, Column.PHONE, Column.CHIPS, Column.ID]
    members = Player.objects.members().select_related("team").order_by("name_key", "pk")
    rows = [
        [one.name, one.nickname, one.email, one.phone, balances.get(one.pk, 0), one.pk] for one in members
    ]
    if Team.objects.exists():
        columns.insert(4, Column.TEAM)
        for row, member in zip(rows, members, strict=True):
            row.insert(4, member.team.name if member.team else "")
    name = f"{_('Players')} {timezone.localdate()}"
    response = sheet_response(name, extension, [column.label for column in columns], rows)
    record(actor(request), gettext_noop("Exported the players"), players=len(rows))
    return response
