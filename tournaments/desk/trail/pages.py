from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.models import AuditEntry
from league.audit.trail import record
from league.players.role_admin import actor, admin_page
from league.sheets.writing import sheet_response
from tournaments.desk.trail.reading import read
from tournaments.desk.trail.searching import TrailFilter

BATCH = 500


def trail_page(request: HttpRequest) -> HttpResponse:
    form = TrailFilter(request.GET)
    ids = form.entries().values_list("pk", flat=True)
    # A search for words is costly, so it is run once, and not for the count and again for the page.
    page = Paginator(list(ids) if request.GET.get("q") else ids, 50).get_page(request.GET.get("page"))
    acts = read(AuditEntry.objects.filter(pk__in=list(page)).order_by("-pk"))
    return admin_page(request, "desk/trail/trail.html", _("Audit trail"), form=form, page=page, acts=acts)


def export_trail(request: HttpRequest, extension: str) -> HttpResponse:
    entries = list(TrailFilter(request.GET).entries())
    rows = [
        (act.entry.at, act.who, str(act.entry), act.subject, "; ".join(act.details), act.entry.reason)
        for start in range(0, len(entries), BATCH)
        for act in read(entries[start : start + BATCH])
    ]
    headings = [_("When"), _("Who"), _("What"), _("Subject"), _("Details"), _("Reason")]
    response = sheet_response(f"{_('Audit trail')} {timezone.localdate()}", extension, headings, rows)
    record(actor(request), gettext_noop("Exported the audit trail"))
    return response
