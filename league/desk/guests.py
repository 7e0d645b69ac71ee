"""The list of everyone who has come as a guest, and making one a member."""

from collections.abc import Iterable, Mapping

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.http import require_POST

from league.desk.members import member_or_404, member_url
from league.membership.guests import make_guest_again, make_member, why_not_guest_again
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.players.matching import MemberMatcher
from league.players.models import Player
from league.refusals import Refused

GUESTS_PER_PAGE = 100


def with_lookalikes(guests: Iterable[Player], clubs: Mapping[int, int]) -> list[tuple[Player, list[Player]]]:
    """Each guest, with the members and the earlier guests who may be the same person.

    `clubs` gives, by player, whom they play for in one night. Namesakes from two clubs are two people.
    """
    matcher = MemberMatcher(with_guests=True)

    def lookalikes(guest: Player) -> list[Player]:
        club, others = clubs.get(guest.pk), [] if guest.anonymised else matcher.earlier_records(guest)
        return [other for other in others if club is None or clubs.get(other.pk, club) == club]

    return [(guest, lookalikes(guest)) for guest in guests]


def guests_page(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").replace("\0", "").strip()
    guests = Player.objects.guests().search(words).select_related("team").order_by("name_key", "pk")
    page = Paginator(guests, GUESTS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"words": words, "page": page, "guests": with_lookalikes(page, clubs={})}
    return admin_page(request, "club_desk/membership/guests.html", _("Guests"), **context)


@require_POST
def make_member_view(request: HttpRequest, pk: int) -> HttpResponse:
    member = make_member(member_or_404(pk), by=actor(request))
    said = _("%(player)s is now a member, with the same sign-in card.") % {"player": member.full_label}
    undo = reverse("membership:guest_again", args=[pk])
    messages.success(
        request, format_html('<span>{} <a href="{}">{}</a></span>', said, undo, pgettext("an act", "Undo"))
    )
    back = request.POST.get("next", "")
    return redirect(
        back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else member_url(member)
    )


def guest_again_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = member_or_404(pk)
    if is_confirmed(request):
        make_guest_again(player, by=actor(request))
        messages.success(request, _("%(player)s is a guest again.") % {"player": player.full_label})
        return redirect("membership:guests")
    if reason := why_not_guest_again(player):
        raise Refused(reason)
    return confirmation_page(
        request,
        title=f"{_('Make a guest again')}: {player.full_label}",
        consequences=[
            _("They leave the list of members, the season's table and the ratings list."),
            _("Their welcome chips are taken back. Their entries, results and sign-in card stay."),
        ],
        button=_("Make a guest again"),
        back=member_url(player),
    )
