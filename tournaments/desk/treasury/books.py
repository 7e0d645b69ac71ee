"""Where all the chips are now, and how the last check went."""

from django.db.models import Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from league.audit.snapshot import snapshot
from league.ledger.models import CLUB_CHIPS, Account
from league.players.admin_base import actor, admin_page
from tournaments.desk.treasury.payouts import with_books
from tournaments.desk.verify import ask_for_check, is_checking, last_check
from tournaments.events.models import Tournament

Kind = Account.Kind


def books_page(request: HttpRequest) -> HttpResponse:
    club = Account.objects.filter(chips=CLUB_CHIPS)
    with snapshot():
        totals = club.aggregate(
            issued=-Sum("balance", filter=Q(kind=Kind.ISSUER), default=0),
            members=Sum("balance", filter=Q(kind=Kind.MEMBER, balance__gt=0), default=0),
            debts=Sum("balance", filter=Q(kind=Kind.MEMBER, balance__lt=0), default=0),
            house=Sum("balance", filter=Q(kind=Kind.HOUSE), default=0),
            pools=Sum("balance", filter=Q(kind=Kind.POOL), default=0),
            found=Sum("balance", filter=~Q(kind=Kind.ISSUER), default=0),
        )
        pools = list(club.filter(kind=Kind.POOL).exclude(balance=0).order_by("pk"))
    running = list(with_books().filter(status=Tournament.Status.RUNNING))
    stacks = Account.objects.filter(chips__in=[one.chips for one in running]).exclude(kind=Kind.ISSUER)
    on_tables = dict(stacks.values_list("chips").annotate(total=Sum("balance")))
    return admin_page(
        request,
        "desk/treasury/books.html",
        _("The books"),
        totals=totals,
        pools=pools,
        own=dict(club.filter(kind__in=[Kind.ISSUER, Kind.HOUSE]).values_list("kind", "pk")),
        running=[(one, on_tables.get(one.chips, 0)) for one in running],
        check=last_check(),
        checking=is_checking(),
    )


@require_POST
def check_now(request: HttpRequest) -> HttpResponse:
    ask_for_check(by=actor(request))
    return redirect("treasury:books")
