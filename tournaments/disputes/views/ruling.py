"""Writing a ruling, seeing what it would change, and making it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from league.formatting import whole_number
from league.ledger.accounts import club_balance
from league.ledger.models import Account
from league.players.admin_base import actor, is_confirmed
from league.refusals import Refused
from tournaments.disputes.changes import PlayerChange
from tournaments.disputes.drafts import Kind, RulingDraft
from tournaments.disputes.forms import RulingForm, available_kinds, table_labels
from tournaments.disputes.models import Dispute, Ruling
from tournaments.disputes.permissions import why_not_rule
from tournaments.disputes.querysets import rulings_with_related
from tournaments.disputes.rulings import RulingPreview, preview, rule
from tournaments.disputes.views.case import case_url, is_admin_request, render_page
from tournaments.events.models import Tournament


def explanation(tournament: Tournament, kind: str) -> str:
    sentences: dict[str, str] = {
        Kind.DISMISS: _("The result stands, and the prizes that this dispute holds are released."),
        Kind.VOID: _("Everyone gets back what they lost in the hand, and gives back what they won."),
        Kind.MOVE: _("One player gives table chips to another."),
        Kind.PENALTY: _("The player loses this much, and nobody receives it."),
        Kind.DISQUALIFY: _("The player leaves after the hand in play and has no place. The others move up."),
        Kind.CORRECT: _("Give the chips that each player really had when the round ended."),
        Kind.SWAP: _("Each takes the other's place, with its prize and points. Bounties stay as they are."),
        Kind.UNDO: _("Its changes are reversed. Both rulings stay on record."),
    }
    if tournament.is_open_table:
        sentences[Kind.DISMISS] = _("The result stands.")
        sentences[Kind.MOVE] = _("One player gives club chips to another. Their stacks stay as they are.")
        sentences[Kind.DISQUALIFY] = _(
            "The player leaves after the hand in play with their stack, and cannot sit at this table again."
        )
    return sentences[kind]


def _at_an_open_table(seen: RulingPreview) -> Iterator[str]:
    amounts = {line.entry.player_id: seen.effect.amounts.get(line.entry.pk, 0) for line in seen.lines}
    if not any(amounts.values()):
        yield _("No chips move.")
        return
    yield _("Club chips move at once, whether or not the players are still at the table.")
    if any(chips < 0 and club_balance(pk) < -chips for pk, chips in amounts.items()):
        yield _(
            "A player lacks the club chips to return, and will owe them. If seated, they are stood up to pay."
        )


def consequences(tournament: Tournament, draft: RulingDraft, seen: RulingPreview) -> Iterator[str]:
    if tournament.is_open_table:
        yield from _at_an_open_table(seen)
        return
    round, lines = seen.effect.round, seen.lines
    if draft.new_dispute_status == Dispute.Status.OPEN:
        yield _("The dispute opens again, and holds the prizes at its table.")
    elif draft.new_dispute_status == Dispute.Status.RULED:
        yield _("The dispute is closed, and the prizes that it holds are released.")
    if not lines:
        yield _("No stack, place, prize or season points change.")
    elif tournament.is_finished and any(line.before.stack != line.after.stack for line in lines):
        yield str(tournament.format_rules.late_ruling_note)
    elif round is not None and not tournament.format_rules.ruling_moves_stacks(round):
        yield _("Only scores change. No stack is touched.")
    elif round is not None and round.is_open:
        yield _("Chips move once the hand in play is over. A seat gives up no more than it has.")
    if lines and tournament.is_running:
        yield _("Play goes on, so places, prizes and points are shown as if it ended now.")
    if any(line.difference for line in lines):
        yield _("Prizes have been paid. Each player gets, or returns, only the difference.")
    if any(line.held and line.after.prize > line.before.prize for line in lines) and tournament.is_finished:
        yield _("A larger prize stays held while another dispute at its table is open.")
    if _leaves_a_debt(lines):
        yield _(
            "A player has spent chips that they must return. They will owe them, and cannot buy in meanwhile."
        )
    if lines and tournament.season and tournament.season.is_closed:
        yield _("The season is closed, so its table changes only if it is reopened.")


def _leaves_a_debt(lines: list[PlayerChange]) -> bool:
    returned = {line.entry.player_id: -line.difference for line in lines if line.difference < 0}
    accounts = Account.objects.filter(kind=Account.Kind.MEMBER, player__in=list(returned))
    return any(balance < returned[pk] for pk, balance in accounts.values_list("player_id", "balance"))


class Comparison(NamedTuple):
    headings: list[str]
    rows: list[tuple[PlayerChange, list[tuple[object, object]]]]
    """Each cell is a figure before and after."""
    posts: bool


def comparison(tournament: Tournament, lines: list[PlayerChange]) -> Comparison:
    """Only the columns in which something changes."""
    headings = {
        "stack": _("Stack"),
        "score": str(tournament.format_rules.score_heading),
        "semi_final": _("Semi-final"),
        "final": pgettext("round", "Final"),
        "place": pgettext("rank", "Place"),
        "prize": _("Prize"),
        "points": _("Season points"),
    }
    if headings["score"] == headings["stack"]:
        del headings["score"]
    shown = [
        name for name in headings if any(getattr(x.before, name) != getattr(x.after, name) for x in lines)
    ]
    rows = [
        (line, [(getattr(line.before, name), getattr(line.after, name)) for name in shown]) for line in lines
    ]
    return Comparison([headings[name] for name in shown], rows, any(line.difference for line in lines))


def rule_on_dispute(request: HttpRequest, pk: int) -> HttpResponse:
    dispute = get_object_or_404(Dispute, pk=pk)
    return _ruling_page(request, dispute.tournament, dispute, case_url(request, "case", pk))


def rule_on_tournament(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament.objects.exclude(kind__in=Tournament.OFF_THE_RECORD), pk=pk)
    return _ruling_page(request, tournament, None, reverse("admin:disputes_ruling_changelist"))


def _ruling_page(
    request: HttpRequest, tournament: Tournament, dispute: Dispute | None, back: str
) -> HttpResponse:
    user, kinds = actor(request), available_kinds(tournament, dispute)
    if refusal := why_not_rule(user, tournament, dispute):
        messages.error(request, refusal.message)
        return redirect(back)
    start = _draft_from_query(request, tournament, dispute, kinds[0] if kinds else Kind.DISQUALIFY)
    posted = request.POST if request.method == "POST" else None
    form = RulingForm(tournament, start, is_admin_request(request), posted, initial=request.GET.dict())
    context: dict[str, object] = {}
    if form.is_valid():
        draft = form.draft()
        try:
            if made := _confirm(request, tournament, draft, form.cleaned_data["reason"]):
                messages.success(request, _("The ruling is made."))
                return redirect(back if dispute else reverse("admin:disputes_ruling_change", args=[made.pk]))
            seen = preview(tournament, draft, by=user)
        except Refused as refused:
            form.add_error(None, refused.message)
        else:
            context |= {
                "stale": is_confirmed(request),
                "fingerprint": seen.fingerprint,
                "consequences": list(consequences(tournament, draft, seen)),
                "comparison": comparison(tournament, seen.lines),
            }
    return render_page(
        request,
        "disputes/ruling_form.html",
        Kind(start.kind).label,
        tournament=tournament,
        dispute=dispute,
        start=start,
        kinds=kinds,
        explanation=explanation(tournament, start.kind),
        tables=table_labels(tournament) if start.kind == Kind.CORRECT else {},
        form=form,
        back=back,
        **context,
    )


def _confirm(request: HttpRequest, tournament: Tournament, draft: RulingDraft, reason: str) -> Ruling | None:
    """None if a preview must be shown first, or shown again."""
    if not is_confirmed(request) or not (previewed := request.POST.get("previewed")):
        return None
    try:
        return rule(tournament, draft, reason=reason, by=actor(request), previewed=previewed)
    except Refused as refusal:
        if refusal.code != "stale_preview":
            raise
        return None


def _draft_from_query(
    request: HttpRequest, tournament: Tournament, dispute: Dispute | None, usual: str
) -> RulingDraft:
    start = RulingDraft(request.GET.get("kind", usual), dispute)
    if start.kind not in Kind.values:
        raise Http404
    if start.kind == Kind.UNDO:
        rulings = rulings_with_related().filter(
            tournament=tournament, **{"dispute": dispute} if dispute else {}
        )
        return start._replace(undoes=get_object_or_404(rulings, pk=whole_number(request.GET.get("ruling"))))
    if start.kind == Kind.CORRECT:
        asked = whole_number(request.GET.get("table")) or (dispute and dispute.table_id)
        return start._replace(table=tournament.tables.defer("record").filter(pk=asked or 0).first())
    return start
