"""Showing, printing and revoking sign-in links. Only an organiser reaches these."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.site_url import link_reach, site_url
from league.outside.address import home_url
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.players.models import Player, RestoredSecret
from league.players.sign_in import revoke_link, sign_in_path
from league.players.sign_in_codes import card_code, group_digits, issue_desk_code
from league.refusals import Refused

MAX_CARDS_PER_PAGE = 200


def render_cards(
    request: HttpRequest, template: str, title: str, players: list[Player], **more: object
) -> HttpResponse:
    site = site_url(request)
    cards = [
        {"player": player, "link": site + sign_in_path(player), "code": group_digits(card_code(player))}
        for player in players
    ]
    unreachable = link_reach(site) == "computer"
    # Whoever sees a card can sign in with it.
    record(actor(request), gettext_noop("Opened sign-in cards"), players=[player.pk for player in players])
    restored = RestoredSecret.objects.filter(player__in=players).exists()
    return admin_page(
        request, template, title, cards=cards, unreachable=unreachable, restored=restored, **more
    )


def one_card(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.objects.people(), pk=pk)
    home = home_url()
    home_link = home + sign_in_path(player) if home and home != site_url(request) else None
    return render_cards(
        request, "admin/players/card.html", player.full_label, [player], player=player, home_link=home_link
    )


def all_cards(request: HttpRequest) -> HttpResponse:
    people = Player.objects.active().filter(is_bot=False).order_by("name_key", "pk")
    page = Paginator(people, MAX_CARDS_PER_PAGE).get_page(request.GET.get("page"))
    return render_cards(request, "admin/players/cards.html", _("Sign-in cards"), list(page), page=page)


def sheet_of_cards(request: HttpRequest, players: list[Player]) -> HttpResponse:
    if len(players) > MAX_CARDS_PER_PAGE:
        raise Refused(_("Choose at most %(most)s players at a time.") % {"most": MAX_CARDS_PER_PAGE})
    return render_cards(request, "admin/players/cards.html", _("Sign-in cards"), players)


def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.objects.people(), pk=pk)
    card = reverse("admin:players_player_card", args=[pk])
    if is_confirmed(request):
        revoke_link(player, by=actor(request))
        messages.success(request, _("The old link no longer works. Here is the new one."))
        return redirect(card)
    return confirmation_page(
        request,
        title=_("Revoke the link of %(name)s?") % {"name": player.full_label},
        consequences=[
            _("The link and every printed card of this player stop working."),
            _("Every phone that signed in with them is signed out."),
            _("You get a new link to give them. Their chips and results stay as they are."),
        ],
        button=_("Revoke the link"),
        back=card,
        danger=True,
    )


def move_to_another_device(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.objects.people(), pk=pk)
    if is_confirmed(request):
        issue_desk_code(player, by=actor(request))
        return redirect("admin:players_player_desk_code", pk)
    return confirmation_page(
        request,
        title=_("Move %(name)s to another device?") % {"name": player.full_label},
        consequences=[
            _("You get a short code that works once, for five minutes."),
            _("When it is typed on the new device, their other devices are signed out and told why."),
            _("Their seat, chips and printed card stay as they are."),
        ],
        button=_("Show the code"),
        back=reverse("admin:players_player_card", args=[pk]),
    )


def desk_code(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player.objects.people(), pk=pk)
    address = site_url(request) + reverse("players:sign_in_help")
    return admin_page(request, "admin/players/device.html", player.full_label, player=player, address=address)
