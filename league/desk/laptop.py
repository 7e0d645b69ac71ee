"""The organiser's page for the computer that runs the club: letting phones in, and stopping Trikon."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from league.desk.sections import CLUB, ORGANISER, Section, Waiting, add_sections
from league.hooks import Link, is_play_on
from league.laptop import phones
from league.laptop.awake import sleep_blocker
from league.laptop.stopping import stop_site
from league.live import networks
from league.live.feeds import register, template_feed
from league.live.networks import NetworkKind
from league.live.room import room
from league.live.site_url import outside_visit, room_host
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed, staff_path
from league.players.double_submit import shown_once
from league.players.models import User
from league.players.roles import Role
from league.refusals import Refused

PAGE = "laptop:page"
NETWORK_NAMES = {
    NetworkKind.HOTSPOT: gettext_lazy("This computer's own hotspot"),
    NetworkKind.WIFI: gettext_lazy("Wi-Fi"),
    NetworkKind.CABLE: pgettext_lazy("a network", "Cable"),
    NetworkKind.UNCONFIGURED: gettext_lazy("A network with no router: unlikely to work"),
    NetworkKind.VIRTUAL: gettext_lazy("A VPN or a virtual machine: unlikely to work"),
}
MAY_SLEEP = gettext_lazy("Trikon cannot keep this computer awake. Switch sleep off in its power settings.")


def why_closed(request: HttpRequest) -> str:
    """Nobody could undo from outside what this page does."""
    if outside_visit(request):
        return _("This page works only in the room.")
    return phones.why_not_a_laptop()


def require_open(request: HttpRequest) -> None:
    if sentence := why_closed(request):
        raise Refused(sentence, "not_here")


def laptop_page(request: HttpRequest) -> HttpResponse:
    if sentence := why_closed(request):
        return admin_page(request, "club_desk/laptop/page.html", _("This computer"), why_not=sentence)
    present = networks.own_networks()
    return admin_page(
        request,
        "club_desk/laptop/page.html",
        _("This computer"),
        networks=[(NETWORK_NAMES[network.kind], network) for network in present],
        chosen=room.preferred_address(),
        why_no_choice=phones.why_no_choice(),
        is_on=bool(room.choice or room.fixed_host),
        can_shut=room.choice and not room.fixed_host,
    )


def let_in(request: HttpRequest) -> HttpResponse:
    """The address stays in the query, where the question about changing it finds it again."""
    if request.method != "POST" and "address" not in request.GET:
        return redirect(PAGE)
    require_open(request)
    address = request.GET.get("address") or request.POST.get("address", "")
    is_a_move = room.choice and room_host(room.fixed_host or "127.0.0.1") not in (None, address)
    if request.method == "POST" and (is_confirmed(request) or not is_a_move):
        phones.let_phones_in(address, by=actor(request))
        return redirect(PAGE)
    if request.method == "POST":
        return redirect(reverse("laptop:let_in", query={"address": address}))
    consequences = [_("Cards that are already printed lead to the old address. Their codes still work.")]
    if not room.fixed_host:
        consequences.append(_("Every phone is cut off, and must sign in again at the new address."))
    return confirmation_page(
        request,
        title=_("Change the address for phones?"),
        consequences=consequences,
        button=_("Change the address"),
        back=reverse(PAGE),
        danger=is_play_on(),
    )


def shut_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect(PAGE)
    require_open(request)
    if is_confirmed(request) or not is_play_on():
        phones.shut_phones_out(by=actor(request))
        return redirect(PAGE)
    return confirmation_page(
        request,
        title=_("Shut phones out during play?"),
        consequences=[_("Every phone is cut off, and the clocks go on running. Pause the night first.")],
        button=_("Shut phones out"),
        back=reverse(PAGE),
        danger=True,
    )


def stop(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect(PAGE)
    require_open(request)
    if is_confirmed(request) or not is_play_on():
        stop_site(by=actor(request))
        return shown_once(render(request, "club_desk/laptop/stopped.html"), then=reverse(PAGE))
    return confirmation_page(
        request,
        title=_("Stop Trikon during play?"),
        consequences=[
            _("Nobody can play until Trikon is opened again on this computer."),
            _("No move or chip is lost. The clocks stop, and go on as soon as Trikon is back."),
        ],
        button=_("Stop Trikon"),
        back=reverse(PAGE),
        danger=True,
    )


def phones_problem() -> str:
    if not room.choice or not phones.can_let_in():
        return ""
    if old := phones.outdated_url():
        if room.choice.port != room.port:
            advice = _("To get it back, close the program that has its port, then stop and open Trikon.")
        else:
            advice = _("Print new cards, or let players type their codes at the new address.")
        return _("Cards printed earlier lead to %(address)s, which no longer works.") % {"address": old} + (
            f" {advice}"
        )
    if room.is_port_taken:
        return _("Another program has port %(port)s on that network. Close it.") % {"port": room.port}
    if not room.choice.present_address():
        message = _("This computer is not on the chosen network, %(name)s. Join it again, or choose another.")
        return message % {"name": room.choice.interface}
    return ""


def status_context(_topic_id: int) -> dict[str, object]:
    return {
        "url": phones.phones_url(),
        "is_chosen": bool(room.choice and not room.fixed_host),
        "problem": phones_problem(),
        "phone_count": len(room.phones),
        "may_sleep": sleep_blocker.has_failed and MAY_SLEEP,
    }


def laptop_waiting(user: User) -> Iterator[Waiting]:
    link = Link(_("Open"), reverse(PAGE))
    if problem := phones_problem():
        yield Waiting(_("Phones may not get through"), problem, link, urgent=is_play_on())
    if sleep_blocker.has_failed:
        yield Waiting(_("This computer may fall asleep"), str(MAY_SLEEP), link)


pages = [
    staff_path("", laptop_page, "page", Role.ORGANISER),
    staff_path("let-in/", let_in, "let_in", Role.ORGANISER),
    staff_path("shut-out/", shut_out, "shut_out", Role.ORGANISER),
    staff_path("stop/", stop, "stop", Role.ORGANISER),
]
register(template_feed("laptop", "laptop", "club_desk/laptop/status.html", status_context, staff_only=True))
add_sections(Section(82, CLUB, ORGANISER, {PAGE: gettext_lazy("This computer")}, laptop_waiting))
