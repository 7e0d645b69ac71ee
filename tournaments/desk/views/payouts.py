"""Each tournament's pool and prizes, and paying them."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext as _

from league.audit.trail import record
from league.formatting import grouped
from league.ledger.models import Account
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.players.club import current_club
from league.refusals import Refused
from league.sheets.writing import sheet_response
from tournaments.events.models import Tournament
from tournaments.events.pool import pool_of
from tournaments.payouts.models import Hold
from tournaments.payouts.payout_sheet import fingerprint, payout_sheet
from tournaments.payouts.settlement import pay

UNPAID = Q(in_pool__gt=0, status=Tournament.Status.FINISHED)


def tournaments_with_pools() -> QuerySet[Tournament]:
    """Every tournament but practice tables, with what is `in_pool` and whether a prize `is_held`."""
    return Tournament.objects.listed().annotate(
        in_pool=Coalesce("pool__balance", 0),
        is_held=Exists(Hold.objects.filter(tournament=OuterRef("pk"), released=False)),
    )


def unpaid_tournaments() -> QuerySet[Tournament]:
    return tournaments_with_pools().filter(UNPAID).order_by("finished_at")


def payouts_page(request: HttpRequest) -> HttpResponse:

    others = tournaments_with_pools().exclude(UNPAID)
    page = Paginator(others.order_by("-started_at", "-pk"), 50).get_page(request.GET.get("page"))
    return admin_page(
        request, "desk/payouts/payouts.html", _("Prizes"), unpaid=unpaid_tournaments(), page=page
    )


def payout_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(tournaments_with_pools(), pk=pk)
    return admin_page(
        request,
        "desk/payouts/payout.html",
        tournament.name,
        tournament=tournament,
        pool=pool_of(tournament),
        sheet=payout_sheet(tournament) if tournament.is_finished else None,
        disputes_open=tournament.in_dispute_window,
        automatic=current_club().pay_automatically
        and bool(tournament.settle_at or vars(tournament)["is_held"]),
        account=tournament.pool,
    )


def pay_page(request: HttpRequest, pk: int, entry_id: int | None = None) -> HttpResponse:
    tournament = get_object_or_404(tournaments_with_pools(), pk=pk, status=Tournament.Status.FINISHED)
    back = reverse("payouts:payout", args=[pk])
    entries = [get_object_or_404(tournament.entries.all(), pk=entry_id)] if entry_id else None
    if is_confirmed(request):
        try:
            previewed = request.POST.get("previewed") or "nothing"
            total = pay(tournament, by=actor(request), entries=entries, previewed=previewed)
        except Refused as refusal:
            messages.error(request, refusal.message)
            return redirect(request.path if refusal.code == "stale_preview" else back)
        messages.success(request, _("Chips paid: %(chips)s.") % {"chips": grouped(total)})
        return redirect(back)
    rows = [row for row in payout_sheet(tournament).rows if entry_id in (None, row.entry.pk)]
    if not (paying := [row for row in rows if row.payable]):
        messages.info(request, _("There is nothing left to pay here."))
        return redirect(back)
    consequences = [_("Each prize goes from the pool to the player's club chips.")]
    if any(row.holds and row.due > 0 for row in rows):
        consequences.append(_("Held prizes stay in the pool until the referee has ruled."))
    if tournament.in_dispute_window:
        consequences.append(
            _("Disputes may still be opened. A later ruling puts the prizes right by itself.")
        )
    return confirmation_page(
        request,
        title=_("Pay the prizes of %(tournament)s") % {"tournament": tournament},
        consequences=consequences,
        button=_("Pay"),
        back=back,
        template="desk/payouts/pay.html",
        rows=paying,
        total=sum(row.due for row in paying),
        previewed=fingerprint(rows),
    )


def export_payout(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    tournament = get_object_or_404(tournaments_with_pools(), pk=pk)
    if not tournament.is_finished:
        raise Http404
    headings = [_("Place"), _("Player"), _("Share, %"), _("Prize"), _("Paid"), _("Held because")]
    has_bounties = bool(tournament.format_rules.setting("bounty"))
    headings += [_("Of the prize, bounties")] if has_bounties else []
    headings += [_("Of the prize, from the team")] if tournament.team_share else []
    rows = [
        (
            row.place,
            row.entry.player.full_label,
            round(float(row.share), 2),
            row.prize,
            row.paid or 0,
            "; ".join(row.holds) if row.due > 0 else "",
            *([row.bounties] if has_bounties else []),
            *([row.team_prize] if tournament.team_share else []),
        )
        for row in payout_sheet(tournament).rows
    ]
    response = sheet_response(f"{_('Prizes')} {tournament.name}", extension, headings, rows)
    record(actor(request), gettext_noop("Exported a payout sheet"), tournament)
    return response


def tournament_accounts(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(tournaments_with_pools(), pk=pk)
    accounts = Account.objects.filter(Q(chips=tournament.chips) | Q(pk=tournament.pool_id))
    listed = accounts.select_related("player", "round_entry__round").order_by(
        "kind", "player__name_key", "pk"
    )
    page = Paginator(listed, 100).get_page(request.GET.get("page"))
    title = gettext("All the chips of %(tournament)s") % {"tournament": tournament}
    return admin_page(request, "desk/payouts/accounts.html", title, page=page, tournament=tournament)
