"""Writing a ruling, seeing what it would change, and making it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from league.players.role_admin import actor, is_confirmed
from league.refusals import Refused
from tournaments.disputes.drafts import Draft, Kind
from tournaments.disputes.judges import why_not_rule
from tournaments.disputes.listing import rulings_to_show
from tournaments.disputes.models import Dispute, Ruling
from tournaments.disputes.pages.consequences import comparison, consequences, explanation
from tournaments.disputes.pages.frame import at_desk, case_url, framed
from tournaments.disputes.pages.ruling_form import RulingForm, kinds_on_offer, tables_of
from tournaments.disputes.rulings import preview, rule
from tournaments.events.models import Tournament


def rule_on_dispute(request: HttpRequest, pk: int) -> HttpResponse:
    dispute = get_object_or_404(Dispute, pk=pk)
    return _ruling_page(request, dispute.tournament, dispute, case_url(request, "case", pk))


def rule_on_tournament(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament.objects.exclude(kind=Tournament.Kind.PRACTICE), pk=pk)
    return _ruling_page(request, tournament, None, reverse("admin:disputes_ruling_changelist"))


def _ruling_page(
    request: HttpRequest, tournament: Tournament, dispute: Dispute | None, back: str
) -> HttpResponse:
    user, kinds = actor(request), kinds_on_offer(tournament, dispute)
    if refusal := why_not_rule(user, tournament, dispute):
        messages.error(request, refusal.message)
        return redirect(back)
    start = _from_address(request, tournament, dispute, kinds[0] if kinds else Kind.DISQUALIFY)
    posted = request.POST if request.method == "POST" else None
    form = RulingForm(tournament, start, at_desk(request), posted, initial=request.GET.dict())
    context: dict[str, object] = {}
    if form.is_valid():
        draft = form.draft()
        try:
            if made := _confirm(request, tournament, draft, form.cleaned_data["reason"]):
                messages.success(request, _("The ruling is made."))
                return redirect(back if dispute else reverse("admin:disputes_ruling_change", args=[made.pk]))
            seen = preview(tournament, draft, by=user)
        except Refused as refused:
            form.add_error(None, refused.message)
        else:
            context |= {
                "stale": is_confirmed(request),
                "fingerprint": seen.fingerprint,
                "consequences": list(consequences(tournament, draft, seen)),
                "comparison": comparison(tournament, seen.lines),
            }
    return framed(
        request,
        "disputes/rule.html",
        Kind(start.kind).label,
        tournament=tournament,
        dispute=dispute,
        start=start,
        kinds=kinds,
        explanation=explanation(start.kind),
        tables=tables_of(tournament) if start.kind == Kind.CORRECT else {},
        form=form,
        back=back,
        **context,
    )


def _confirm(request: HttpRequest, tournament: Tournament, draft: Draft, reason: str) -> Ruling | None:
    """None if a preview must be shown first, or shown again."""
    if not is_confirmed(request) or not (previewed := request.POST.get("previewed")):
        return None
    try:
        return rule(tournament, draft, reason=reason, by=actor(request), previewed=previewed)
    except Refused as refusal:
        if refusal.code != "stale_preview":
            raise
        return None


def _from_address(request: HttpRequest, tournament: Tournament, dispute: Dispute | None, usual: str) -> Draft:
    start = Draft(request.GET.get("kind", usual), dispute)
    if start.kind not in Kind.values:
        raise Http404
    if start.kind == Kind.UNDO:
        rulings = rulings_to_show().filter(tournament=tournament, **{"dispute": dispute} if dispute else {})
        return start._replace(undoes=get_object_or_404(rulings, pk=_number(request, "ruling")))
    if start.kind == Kind.CORRECT:
        asked = _number(request, "table") or (dispute and dispute.table_id)
        return start._replace(
            table=next((table for table in tables_of(tournament) if table.pk == asked), None)
        )
    return start


def _number(request: HttpRequest, name: str) -> int:
    text = request.GET.get(name, "")
    return int(text) if text.isdecimal() and len(text) < 18 else 0
