from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Max, Model, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from league.desk.admin import cards
from league.formatting import whole_number
from league.membership.joining import admit_member
from league.membership.teams import set_team
from league.players.admin_base import RoleAdmin, actor
from league.players.members import DETAILS, change_player
from league.players.models import Player, Team
from league.players.roles import Role
from league.spelling import phone_key


class MembershipFilter(admin.SimpleListFilter):
    title = _("Membership")
    parameter_name = "membership"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, Any]]:
        return [
            ("active", pgettext_lazy("members", "Playing")),
            ("retired", pgettext_lazy("members", "Retired")),
            ("unseen", _("Never signed in")),
        ]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        if self.value() == "unseen":
            return queryset.filter(retired=False, seen=None)
        return queryset.filter(retired=self.value() == "retired") if self.value() else queryset


@admin.register(Player)
class PlayerAdmin(RoleAdmin):
    change_roles = [Role.ORGANISER]
    list_filter = [MembershipFilter, "team"]
    list_select_related = ["team"]
    search_fields = ["search_key"]
    search_help_text = _("Name, nickname, e-mail or phone.")
    ordering = ["name_key", "pk"]
    list_per_page = 50
    actions = ["print_cards"]
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "admin/players/player_list.html"
    change_form_template = "admin/players/player_form.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return Player.objects.members().annotate(seen=Max("logins__last_login")).order_by("name_key", "pk")

    def get_object(
        self, request: HttpRequest, object_id: str, from_field: str | None = None
    ) -> Player | None:
        """A guest is not in the list, but has the same record."""
        return Player.objects.people().filter(pk=whole_number(object_id)).first()

    def changelist_view(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> HttpResponse:
        has_guests = {"has_guests": Player.objects.guests().exists()}
        return super().changelist_view(request, has_guests | (extra_context or {}))

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return super().has_change_permission(request) and not getattr(obj, "anonymised", False)

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        card = ["card"] if self.has_change_permission(request) else []
        team = ["team"] if Team.objects.exists() else []
        return ["who", *card, "nickname", *team, "contacts", "last_sign_in"]

    def get_fields(self, request: HttpRequest, obj: Player | None = None) -> list[Any]:
        details = [*DETAILS, "team"] if Team.objects.exists() else list(DETAILS)
        return [*details, *self.get_readonly_fields(request, obj), "joined"] if obj else details

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> list[Any]:
        return ["other_contacts"] if obj and self.other_contacts(obj) else []

    @admin.display(description=_("other contacts"))
    def other_contacts(self, player: Player) -> str:
        """Those that a merged record had, or that were taken out of a nickname."""
        kept = player.former_names.values_list("email", "phone")
        return ", ".join(sorted({it for pair in kept for it in pair} - {"", player.email, player.phone}))

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet, search_term: str
    ) -> tuple[QuerySet, bool]:
        term = search_term.strip()
        by_contact = Q(email__icontains=term) if "@" in term else Q(phone__contains=term)
        if key := phone_key(term):
            phones = Player.objects.exclude(phone="").values_list("pk", "phone")
            by_contact |= Q(pk__in=[pk for pk, phone in phones if key in phone_key(phone)])
        by_name = Player.objects.search(term)
        return queryset.filter(by_contact | Q(pk__in=by_name.values("pk"))) if term else queryset, False

    def save_model(self, request: HttpRequest, obj: Player, form: forms.ModelForm, change: bool) -> None:
        details = {name: value for name, value in form.cleaned_data.items() if name != "team"}
        if change:
            change_player(obj, by=actor(request), **details)
        else:
            obj.pk = admit_member(**details, by=actor(request)).pk
            obj.refresh_from_db()
        if "team" in form.cleaned_data:
            set_team(obj, form.cleaned_data["team"], by=actor(request))
        if not change and obj.full_label != obj.name:
            message = _("Another member has this name, so this one is listed as %(label)s.")
            self.message_user(request, message % {"label": obj.full_label}, "warning")

    def response_post_save_add(self, request: HttpRequest, obj: Player) -> Any:
        # Someone added by hand is usually standing at the desk, phone in hand.
        return redirect(self.url("card", obj.pk))

    def get_urls(self) -> list[URLPattern]:
        return [
            self.role_path("cards/", cards.all_cards, "cards"),
            self.role_path("<int:pk>/card/", cards.one_card, "card"),
            self.role_path("<int:pk>/device/", cards.move_to_another_device, "device"),
            self.role_path("<int:pk>/device/code/", cards.desk_code, "desk_code"),
            self.role_path("<int:pk>/revoke/", cards.revoke, "revoke"),
            *super().get_urls(),
        ]

    @admin.action(description=_("Print sign-in cards"), permissions=["change"])
    def print_cards(self, request: HttpRequest, queryset: QuerySet[Player]) -> HttpResponse:
        return cards.sheet_of_cards(request, list(queryset.filter(retired=False, is_bot=False)))

    @admin.display(description=_("player"), ordering="name_key")
    def who(self, player: Player) -> str:
        if player.retired:
            badge = pgettext_lazy("member", "retired")
            return format_html('{} <span class="badge">{}</span>', player.full_label, badge)
        return player.full_label

    @admin.display(description=_("Contacts"))
    def contacts(self, player: Player) -> str | None:
        if player.email and player.phone:
            return format_html('{}<br><span class="nowrap">{}</span>', player.email, player.phone)
        return player.email or player.phone or None

    @admin.display(description=pgettext_lazy("column", "Seen"), ordering="seen")
    def last_sign_in(self, player: Player) -> str | None:
        seen = vars(player)["seen"]
        return date_format(timezone.localtime(seen), "SHORT_DATE_FORMAT") if seen else None

    @admin.display(description=pgettext_lazy("column", "Sign-in"))
    def card(self, player: Player) -> str | None:
        if player.retired:
            return None
        link = '<a class="btn btn-small nowrap" href="{}">{}</a>'
        return format_html(link, self.url("card", player.pk), _("QR code"))
