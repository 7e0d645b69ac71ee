"""Choosing the second record of a member, and seeing what a merge would give."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from league.ledger.accounts import club_balance
from league.players.matching import Matcher
from league.players.members import DETAILS
from league.players.models import Player
from league.players.role_admin import actor, admin_page, confirmation_page, is_confirmed
from league.refusals import Refused
from tournaments.desk.membership.leaving_pages import member_or_404, record_url
from tournaments.desk.membership.merging import merge, merged_details, why_not_merge
from tournaments.events.models import Tournament

MOST_FOUND = 30


def choose_page(request: HttpRequest, pk: int) -> HttpResponse:
    player, words = member_or_404(pk), request.GET.get("q", "").replace("\0", "").strip()
    others = Player.objects.members().filter(anonymised=False).exclude(pk=pk)
    found = others.search(words)[:MOST_FOUND] if words else Matcher().lookalikes(player)
    title = f"{_('Merge')}: {player.full_label}"
    return admin_page(request, "desk/membership/choose.html", title, player=player, words=words, found=found)


def _figures(player: Player) -> list[int]:
    hands = player.hand_seats.exclude(hand__table__rounds__tournament__kind=Tournament.Kind.PRACTICE)
    return [club_balance(player.pk), player.results.count(), hands.count()]


def _comparison(keep: Player, drop: Player) -> list[tuple[object, ...]]:
    """Each row is a heading, the two records' values, and the merged one."""
    merged, fields = merged_details(keep, drop), {field.name: field for field in Player._meta.fields}
    details = [(fields[n].verbose_name, getattr(keep, n), getattr(drop, n), merged[n]) for n in DETAILS]
    headings = [_("Club chips"), _("Results"), _("Hands played")]
    figures = zip(headings, _figures(keep), _figures(drop), strict=True)
    return [*details, *((heading, kept, dropped, kept + dropped) for heading, kept, dropped in figures)]


def merge_page(request: HttpRequest, pk: int, other: int) -> HttpResponse:
    keep, drop = member_or_404(pk), member_or_404(other)
    if is_confirmed(request):
        merge(keep, drop, by=actor(request))
        messages.success(request, _("The two records are now one."))
        return redirect(record_url(keep))
    if reason := why_not_merge(keep, drop):
        raise Refused(reason)
    names = {"kept": keep.full_label, "dropped": drop.full_label}
    rows = _comparison(keep, drop)
    return confirmation_page(
        request,
        title=_("Merge two records"),
        consequences=[
            _("All results, hands, chips and debts of %(dropped)s go to %(kept)s.") % names,
            _("The record of %(dropped)s is removed, and its sign-in card stops working.") % names,
            _("Ratings and the tables of open seasons are worked out again. This cannot be undone."),
        ],
        button=_("Merge"),
        back=record_url(keep),
        danger=True,
        template="desk/membership/merge.html",
        keep=keep,
        drop=drop,
        rows=rows,
        figures=[row[1:] for row in rows],
    )
