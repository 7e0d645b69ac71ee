"""The referee's queue and the list of rulings. Only the lists are Django's; the other pages are custom."""

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Case, F, Q, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from league.players.admin_base import ALL_STAFF, RoleAdmin, actor, admin_page
from league.players.models import Player
from league.players.roles import Role, has_role
from league.spelling import any_case, tidy
from tournaments.disputes.models import Dispute, Ruling
from tournaments.disputes.permissions import why_not_rule
from tournaments.disputes.querysets import disputes_with_related, rulings_with_related
from tournaments.disputes.views import case, chip_passing, organiser, ruling
from tournaments.disputes.views.case import render_page
from tournaments.events.models import Tournament


@admin.register(Dispute)
class DisputeAdmin(RoleAdmin):
    view_roles = (Role.REFEREE, Role.ORGANISER)
    list_display = ["title", "state", "player", "subject", "opened_at"]
    list_filter = ["status"]
    search_fields = ["complaint"]
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[Dispute]:
        """Open ones first, the longest waiting at the top; then the rest, latest first."""
        waiting = Case(When(status=Dispute.Status.OPEN, then=F("opened_at")))
        return disputes_with_related().order_by(waiting.asc(nulls_last=True), "-pk")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Dispute], search_term: str
    ) -> tuple[QuerySet[Dispute], bool]:
        found = Q(entry__player__in=Player.objects.search(search_term))
        return queryset.filter(found | Q(tournament__name__regex=any_case(tidy(search_term)[:200]))), False

    @admin.display(description=_("dispute"))
    def title(self, dispute: Dispute) -> str:
        return format_html('<span class="nowrap">{}</span>', dispute)

    @admin.display(description=_("status"))
    def state(self, dispute: Dispute) -> str:
        return render_to_string("disputes/badge.html", {"dispute": dispute})

    @admin.display(description=_("player"))
    def player(self, dispute: Dispute) -> str:
        return dispute.entry.player.full_label

    @admin.display(description=_("what"))
    def subject(self, dispute: Dispute) -> str:
        subject = render_to_string("disputes/subject.html", {"dispute": dispute})
        return format_html('{}<div class="muted small">{}</div>', dispute.tournament, subject)

    def get_urls(self) -> list[URLPattern]:
        return [
            self.role_path("", self.changelist_view, "changelist", *self.view_roles),
            self.role_path("open/<int:pk>/", organiser.open_dispute_page, "open", Role.ORGANISER),
            self.role_path("passing/", chip_passing.choose_page, "passing", Role.REFEREE),
            self.role_path("passing/<int:pk>/", chip_passing.night_page, "passing_night", Role.REFEREE),
            self.role_path(
                "passing/season/<int:pk>/", chip_passing.season_page, "passing_season", Role.REFEREE
            ),
            self.role_path("<int:pk>/", case.case_page, "change", *self.view_roles),
            self.role_path("<int:pk>/cards/", case.cards_page, "cards", Role.REFEREE),
            self.role_path("<int:pk>/record/", case.record_file, "record", Role.REFEREE),
            self.role_path("<int:pk>/rule/", ruling.rule_on_dispute, "rule", Role.REFEREE),
            self.role_path("<int:pk>/name/", organiser.name_arbiter_page, "name", Role.ORGANISER),
        ]


class TournamentFilter(admin.RelatedOnlyFieldListFilter):
    def has_output(self) -> bool:
        # Django drops a filter with fewer than two choices, and would then ignore a link that uses it.
        return True


@admin.register(Ruling)
class RulingAdmin(RoleAdmin):
    """The treasurer may read them too: a line of a statement leads here."""

    add_roles = (Role.REFEREE,)
    list_display = ["__str__", "kind", "tournament", "why", "in_force", "at"]
    list_filter = ["kind", ("tournament", TournamentFilter)]
    list_select_related = ["tournament", "undone_by", "void"]
    ordering = ["-pk"]
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "disputes/ruling_list.html"

    @admin.display(description=_("why"))
    def why(self, ruling: Ruling) -> str:
        return Truncator(ruling.reason).chars(80)

    @admin.display(description=_("status"))
    def in_force(self, ruling: Ruling) -> str:
        if ruling.is_void:
            return str(_("Void: the start was taken back"))
        return str(_("Undone") if hasattr(ruling, "undone_by") else _("In force"))

    def get_urls(self) -> list[URLPattern]:
        return [
            self.role_path("", self.changelist_view, "changelist", *ALL_STAFF),
            self.role_path("add/", choose_tournament, "add", Role.REFEREE),
            self.role_path("add/<int:pk>/", ruling.rule_on_tournament, "new", Role.REFEREE),
            self.role_path("<int:pk>/", ruling_page, "change", *ALL_STAFF),
        ]


def choose_tournament(request: HttpRequest) -> HttpResponse:
    played = Tournament.objects.filter(status__in=[Tournament.Status.RUNNING, Tournament.Status.FINISHED])
    played = played.exclude(kind__in=Tournament.OFF_THE_RECORD).order_by("-started_at")
    page = Paginator(played, 20).get_page(request.GET.get("page"))
    return admin_page(request, "disputes/choose_tournament.html", _("Make a ruling"), page=page)


def ruling_page(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(rulings_with_related(), pk=pk)
    may_undo = has_role(request.user, Role.REFEREE) and not why_not_rule(
        actor(request), shown.tournament, shown.dispute
    )
    return render_page(
        request,
        "disputes/ruling_detail.html",
        str(shown),
        ruling=shown,
        may_undo=may_undo,
        may_read_case=has_role(request.user, *DisputeAdmin.view_roles),
    )
