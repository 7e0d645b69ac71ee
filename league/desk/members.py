"""Retiring, anonymising and merging members, each with a page that says what will happen."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league import hooks
from league.formatting import grouped
from league.ledger.accounts import club_balance
from league.membership.anonymising import anonymise, anonymous_name, why_not_anonymise
from league.membership.merging import merge, merged_details, why_not_merge
from league.membership.retiring import bring_back, retire
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.players.matching import MemberMatcher
from league.players.members import DETAILS
from league.players.models import Player
from league.refusals import Refused

MAX_FOUND = 30


class ConsentForm(forms.Form):
    asked = forms.BooleanField(
        label=gettext_lazy("The member asked for this, and I know that it cannot be undone")
    )


def member_or_404(pk: int) -> Player:
    return get_object_or_404(Player.objects.people(), pk=pk)


def member_url(player: Player) -> str:
    return reverse("admin:players_player_change", args=[player.pk])


def _consequences_of_leaving(player: Player) -> list[str]:
    entered = _("Their entry in “%(name)s” is withdrawn, and any buy-in is refunded.")
    balance = _("Their results stay, and so does their balance of %(chips)s.")
    return [
        _("Their sign-in link stops working, and their phones are signed out."),
        *(entered % {"name": name} for name in hooks.tournaments_entered(player)),
        balance % {"chips": grouped(club_balance(player.pk))},
    ]


def retire_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = member_or_404(pk)
    if is_confirmed(request):
        retire(player, by=actor(request))
        messages.success(request, _("%(player)s has retired.") % {"player": player.full_label})
        return redirect(member_url(player))
    if reason := hooks.why_in_play(player):
        raise Refused(reason)
    return confirmation_page(
        request,
        title=f"{_('Retire')}: {player.full_label}",
        consequences=[*_consequences_of_leaving(player), _("You can bring them back at any time.")],
        button=_("Retire"),
        back=member_url(player),
    )


def bring_back_page(request: HttpRequest, pk: int) -> HttpResponse:
    player = member_or_404(pk)
    if is_confirmed(request):
        bring_back(player, by=actor(request))
        return redirect("admin:players_player_card", player.pk)
    return confirmation_page(
        request,
        title=f"{_('Bring back')}: {player.full_label}",
        consequences=[_("They can enter tournaments again, with a new sign-in card.")],
        button=_("Bring back"),
        back=member_url(player),
    )


def anonymise_page(request: HttpRequest, pk: int) -> HttpResponse:
    player, form = member_or_404(pk), ConsentForm(request.POST or None)
    if is_confirmed(request) and form.is_valid():
        anonymise(player, by=actor(request))
        messages.success(request, _("The member's name and contacts are gone."))
        return redirect(member_url(player))
    if reason := why_not_anonymise(player):
        raise Refused(reason)
    renamed = _("Their name, nickname, e-mail and phone are erased. Every page shows “%(name)s” instead.")
    return confirmation_page(
        request,
        title=f"{_('Erase personal details')}: {player.full_label}",
        consequences=[
            renamed % {"name": anonymous_name(player)},
            *_consequences_of_leaving(player),
            _("Reasons that staff have typed, for chips or rulings, can never be changed, and stay."),
            _("Backups, downloads and pages that you uploaded keep the name until you replace them."),
        ],
        button=_("Erase personal details"),
        back=member_url(player),
        form=form,
        danger=True,
    )


def find_duplicate_page(request: HttpRequest, pk: int) -> HttpResponse:
    player, words = member_or_404(pk), request.GET.get("q", "").replace("\0", "").strip()
    others = Player.objects.people().filter(anonymised=False).exclude(pk=pk)
    found = others.search(words)[:MAX_FOUND] if words else MemberMatcher(with_guests=True).lookalikes(player)
    title = f"{_('Merge')}: {player.full_label}"
    return admin_page(
        request, "club_desk/membership/choose.html", title, player=player, words=words, found=found
    )


def _figures(player: Player) -> list[int]:
    return [club_balance(player.pk), player.results.count(), hooks.count_hands_played(player)]


def _comparison(keep: Player, drop: Player) -> list[tuple[object, ...]]:
    """Each row is a heading, the two records' values, and the merged one."""
    merged, fields = merged_details(keep, drop), {field.name: field for field in Player._meta.fields}
    details = [(fields[n].verbose_name, getattr(keep, n), getattr(drop, n), merged[n]) for n in DETAILS]
    headings = [_("Club chips"), _("Results"), _("Hands played")]
    figures = zip(headings, _figures(keep), _figures(drop), strict=True)
    return [*details, *((heading, kept, dropped, kept + dropped) for heading, kept, dropped in figures)]


def merge_page(request: HttpRequest, pk: int, other: int) -> HttpResponse:
    keep, drop = member_or_404(pk), member_or_404(other)
    if keep.is_event_guest and drop.is_member:
        return redirect("membership:merge", other, pk)
    if is_confirmed(request):
        merge(keep, drop, by=actor(request))
        messages.success(request, _("The two records are now one."))
        return redirect(member_url(keep))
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
        back=member_url(keep),
        danger=True,
        template="club_desk/membership/merge.html",
        keep=keep,
        drop=drop,
        rows=rows,
        figures=[row[1:] for row in rows],
    )
