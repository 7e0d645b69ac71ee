"""A night's guests: its sign-up link, importing a list into it, and their sign-in cards."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from league.desk.admin.cards import MAX_CARDS_PER_PAGE, render_cards
from league.desk.guests import with_lookalikes
from league.desk.imports.upload import UploadForm, preview_page, stored_upload
from league.live.site_url import site_url
from league.outside.address import home_url
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed, outside_transaction
from league.players.import_plan import ADDED, Decisions, ImportPlan
from league.refusals import refusal_on
from league.sheets.reading import MemberRow, ParsedSheet
from tournaments.desk.views.control_room import tournament_url
from tournaments.events.entries import why_entry_is_closed
from tournaments.events.entry_import import EntryStep, import_entries, plan_entries, read_entry_list
from tournaments.events.forms import GuestForm
from tournaments.events.guests import enter_guest, guest_entries, link_of, open_sign_up, revoke_sign_up
from tournaments.events.models import Entry, Tournament
from tournaments.posts.texts import announcement_text


def guests_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form = GuestForm(tournament, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            guest = enter_guest(tournament, form.details(), by=actor(request)).player
            messages.success(request, _("%(player)s is entered as a guest.") % {"player": guest.full_label})
            return redirect(tournament_url(tournament, "guests"))
    shown = guest_entries(tournament).exclude(status=Entry.Status.CANCELLED).select_related("player__team")
    entries = list(shown.order_by("player__name_key", "pk"))
    clubs = dict(tournament.entries.current().exclude(team=None).values_list("player", "team"))
    guests = with_lookalikes((entry.player for entry in entries), clubs)
    context = {
        "tournament": tournament,
        "form": form,
        "guests": [(*guest, entry) for guest, entry in zip(guests, entries, strict=True)],
        "why_closed": why_entry_is_closed(tournament, at_desk=True),
    }
    if link := link_of(tournament):
        address = (home_url() or site_url(request)) + reverse(
            "lobby:sign_up", args=[tournament.pk, link.token]
        )
        way_in = _("Enter here: %(link)s") % {"link": address}
        context |= {"link": address, "invitation": f"{announcement_text(tournament)}\n\n{way_in}"}
    return admin_page(request, "desk/guests/page.html", _("Guests"), **context)


@require_POST
def make_link(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    open_sign_up(tournament, by=actor(request))
    return redirect(tournament_url(tournament, "guests"))


def revoke_link_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    back = tournament_url(tournament, "guests")
    if is_confirmed(request):
        revoke_sign_up(tournament, by=actor(request))
        messages.success(request, _("The sign-up link no longer works."))
        return redirect(back)
    return confirmation_page(
        request,
        title=_("Revoke the sign-up link?"),
        consequences=[
            _("Nobody else can sign up with it. Those who have signed up stay entered."),
            _("You can then make a new link, with another address."),
        ],
        button=_("Revoke the link"),
        back=back,
        danger=True,
    )


def cards_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    """Club by club, so that each club's cards can be handed to its captain."""
    entries = guest_entries(tournament).current().filter(player__retired=False, player__is_bot=False)
    in_order = entries.select_related("player__team").order_by("team__key", "player__name_key", "pk")
    page = Paginator(in_order, MAX_CARDS_PER_PAGE).get_page(request.GET.get("page"))
    guests = [entry.player for entry in page]
    return render_cards(
        request, "desk/guests/cards.html", _("Sign-in cards"), guests, page=page, tournament=tournament
    )


@outside_transaction
def upload_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    if reason := why_entry_is_closed(tournament, at_desk=True):
        messages.error(request, reason)
        return redirect(tournament_url(tournament, "guests"))
    form = UploadForm(request, read_entry_list)
    if not form.is_valid():
        title = _("Import a list of entries")
        return admin_page(request, "desk/guests/choose.html", title, form=form, tournament=tournament)
    return redirect(
        "admin:events_tournament_import_preview", tournament.pk, form.keep(request, tournament.topic)
    )


@outside_transaction
def check_page(request: HttpRequest, tournament: Tournament, key: str) -> HttpResponse:
    again = tournament_url(tournament, "import")
    if (upload := stored_upload(request, key, tournament.topic)) is None:
        return redirect(again)

    def confirm(sheet: ParsedSheet[MemberRow], decisions: Decisions) -> HttpResponse:
        plan = import_entries(tournament, sheet, decisions, by=actor(request))
        counts = {
            "entered": sum(step.enters and not step.waits for step in plan.steps),
            "waiting": sum(step.waits for step in plan.steps),
            "new": plan.counts[ADDED],
        }
        messages.success(
            request,
            _("Entered: %(entered)s. On the waiting list: %(waiting)s. New guests: %(new)s.") % counts,
        )
        return redirect(tournament_url(tournament, "guests"))

    def describe(plan: ImportPlan[EntryStep]) -> dict[str, object]:
        entering = [step for step in plan.steps if step.enters]
        guests = sum(step.is_guest for step in entering)
        return {
            "tournament": tournament,
            "members": len(entering) - guests,
            "returning": guests - plan.counts[ADDED],
            "waiting": sum(step.waits for step in entering),
            "covered": tournament.buy_in * sum(step.is_guest and not step.waits for step in entering),
            "has_chips": any(step.line.chips for step in plan.steps),
        }

    return preview_page(
        request,
        upload,
        read=read_entry_list,
        plan=lambda sheet, answers: plan_entries(tournament, sheet, answers),
        confirm=confirm,
        describe=describe,
        template="desk/guests/preview.html",
        title=_("Check the list"),
        again=again,
    )
