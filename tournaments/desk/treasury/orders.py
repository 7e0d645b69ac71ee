"""Issuing, taking back and moving chips: the form, what it would do, and then the posting."""

import uuid

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from league.ledger.models import Reason
from league.ledger.treasury import carry_out
from league.players.role_admin import actor, admin_page, is_confirmed
from league.previews import fingerprint_of
from league.refusals import Refused
from tournaments.desk.treasury.order_form import OrderForm

TITLES = {
    Reason.ISSUE: _("Issue chips"),
    Reason.TAKE_BACK: _("Take chips back"),
    Reason.MOVE: _("Move chips"),
}


def order_page(request: HttpRequest, kind: Reason) -> HttpResponse:
    if request.method != "POST" or "chosen" in request.POST:
        chosen = request.POST or request.GET
        form = OrderForm(kind, initial={"players": chosen.getlist("players"), "payer": chosen.get("payer")})
        return admin_page(request, "desk/treasury/order.html", TITLES[kind], form=form)
    form = OrderForm(kind, request.POST)
    if form.is_valid() and is_confirmed(request) and _balances_have_changed(request, form):
        messages.warning(request, _("The preview has changed. Look it over and confirm again."))
    elif form.is_valid() and is_confirmed(request) and (key := _key(request)):
        try:
            posting = carry_out(form.order(), key=key, by=actor(request))
        except Refused as refusal:
            form.add_error("amount" if refusal.code == "not_enough_chips" else None, refusal.message)
        else:
            messages.success(request, _("The entry is in the books."))
            return redirect("treasury:posting", posting.pk)
    if form.is_valid():
        form.check_balances()
    if not form.is_valid() or "edit" in request.POST:
        return admin_page(request, "desk/treasury/order.html", TITLES[kind], form=form)
    order = form.order()
    # Each preview has a key of its own, so going back and changing a figure makes a new entry.
    context = {"order": order, "total": order.amount * len(order.players), "key": uuid.uuid4().hex}
    context["previewed"] = fingerprint_of(form.changes())
    return admin_page(request, "desk/treasury/order_preview.html", TITLES[kind], form=form, **context)


def _balances_have_changed(request: HttpRequest, form: OrderForm) -> bool:
    """Another treasurer may just have made the same entry."""
    return request.POST.get("previewed") not in (None, fingerprint_of(form.changes()))


def _key(request: HttpRequest) -> str:
    try:
        return uuid.UUID(request.POST.get("key", "")).hex
    except ValueError:
        return ""
