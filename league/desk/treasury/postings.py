"""The journal of club chips, one posting's page, and reversing it."""

from collections.abc import Collection

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, pgettext

from league import hooks
from league.audit.trail import record
from league.desk.treasury.orders import ReasonForm
from league.formatting import grouped
from league.hooks import Link
from league.ledger.models import CLUB_CHIPS, Account, Posting, Reason, Reversal, Transfer
from league.ledger.reversals import preview_reversal, reverse_posting, why_not_reversible
from league.ledger.statements import PeriodForm, account_name, prefetch_names, reversal_note, transfers_by_id
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.refusals import refusal_on
from league.sheets.writing import sheet_response


def posting_causes(posting_ids: Collection[int]) -> dict[int, Link]:
    """By posting, the page that says why its chips moved. A treasurer's own entry has none."""
    reversals = Reversal.objects.filter(posting__in=posting_ids).values_list("posting", "original")
    return hooks.posting_causes(posting_ids) | {
        pk: Link(_("What was undone"), reverse("treasury:posting", args=[original]))
        for pk, original in reversals
    }


def summary_of(posting: Posting) -> str:
    """Such as “Issued: 300”. Where club chips are changed for table chips, they are counted once."""
    of_the_club = posting.transfers.filter(source__chips=CLUB_CHIPS)
    counted = of_the_club if of_the_club.exists() else posting.transfers.all()
    totals = counted.values_list("reason").annotate(total=Sum("amount")).order_by("-total")
    return (
        " · ".join(f"{Reason(reason).label}: {grouped(total)}" for reason, total in totals) or posting.label
    )


def _club_transfers(form: PeriodForm) -> QuerySet[Transfer]:
    accounts = Account.objects.filter(chips=CLUB_CHIPS)
    return Transfer.objects.filter(form.period().within("posting__at"), source__in=accounts)


def _page(request: HttpRequest, transfers: QuerySet[Transfer], order: str) -> Page:
    """Paginate the ids alone, which an index can supply, and then load that page's transfers."""
    ids = transfers.order_by(order).values_list("pk", flat=True)
    page = Paginator(ids, 50).get_page(request.GET.get("page"))
    return Page(list(transfers_by_id(page).order_by(order)), page.number, page.paginator)


def journal_page(request: HttpRequest) -> HttpResponse:
    form = PeriodForm(request.GET)
    page = _page(request, _club_transfers(form), "-pk")
    return admin_page(request, "club_desk/treasury/journal.html", _("Chip history"), form=form, page=page)


def export_journal(request: HttpRequest, extension: str) -> HttpResponse:
    headings = [_("When"), _("No."), _("What"), _("Details"), _("From account"), _("To account")]
    rows = [
        (
            *(one.posting.at, one.posting_id, one.get_reason_display(), one.posting.label),
            *(account_name(one.source), account_name(one.target), one.amount),
            one.posting.by.full_label if one.posting.by else _("The site itself"),
            reversal_note(one.posting) or None,
        )
        for one in prefetch_names(_club_transfers(PeriodForm(request.GET))).order_by("pk").iterator(900)
    ]
    name = f"{_('Chip history')} {timezone.localdate()}"
    response = sheet_response(name, extension, [*headings, _("Amount"), _("Who"), _("Note")], rows)
    record(actor(request), gettext_noop("Exported the journal"))
    return response


def posting_page(request: HttpRequest, pk: int) -> HttpResponse:
    posting = get_object_or_404(Posting, pk=pk)
    return admin_page(
        request,
        "club_desk/treasury/posting.html",
        summary_of(posting),
        posting=posting,
        page=_page(request, posting.transfers.all(), "pk"),
        cause=posting_causes([pk]).get(pk),
        why_not=why_not_reversible(posting),
    )


def reverse_page(request: HttpRequest, pk: int) -> HttpResponse:
    posting = get_object_or_404(Posting, pk=pk)
    form = ReasonForm(request.POST if is_confirmed(request) else None)
    if form.is_valid():
        with refusal_on(form):
            opposite = reverse_posting(posting, reason=form.cleaned_data["reason"], by=actor(request))
            messages.success(request, _("It is undone."))
            return redirect("treasury:posting", opposite.pk)
    if undone := Reversal.objects.filter(original=posting).first():
        messages.info(request, _("This has been undone already."))
        return redirect("treasury:posting", undone.posting_id)
    if why_not := why_not_reversible(posting):
        messages.error(request, why_not)
        return redirect("treasury:posting", pk)
    preview = preview_reversal(posting, by=actor(request))
    consequences = [_("The chips go back. Statements will show both the mistake and its undoing.")]
    if preview.new_debt:
        debt = _(
            "Some have been spent, so %(chips)s becomes a debt. Whoever is in debt keeps the entries "
            "that they have paid for, but can pay no new buy-in until it is made good."
        )
        consequences.append(debt % {"chips": grouped(preview.new_debt)})
    return confirmation_page(
        request,
        title=_("Undo “%(what)s”?") % {"what": posting.label},
        consequences=consequences,
        button=pgettext("chips", "Undo"),
        back=reverse("treasury:posting", args=[pk]),
        form=form,
        danger=True,
        figures=[preview.fingerprint],
        template="club_desk/treasury/reverse.html",
        changes=preview.changes,
    )
