"""Typing in, correcting and deleting nights that were played without the site."""

from decimal import Decimal

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils import formats, timezone
from django.utils.translation import gettext_lazy as _

from games.catalogue import GAMES
from league.concurrent_edits import merge_changes
from league.desk.admin.seasons import DayInput
from league.desk.division_field import offer_divisions
from league.desk.imports.upload import posted_answers
from league.formatting import ChipsField
from league.players.admin_base import RoleAdmin, actor, admin_page, confirmation_page, is_confirmed
from league.players.import_plan import Decisions
from league.players.roles import Role
from league.refusals import Refused
from league.seasons.importing import TypedNightRefused, night_as_text, save_typed_night
from league.seasons.models import MAX_POINTS, Night, Season
from league.seasons.past_nights import MAX_WEIGHT, PastNight, delete_past_night, past_nights


class PastNightForm(forms.Form):
    day = forms.DateField(label=_("Date"), widget=DayInput)
    game = forms.ChoiceField(label=_("game"), choices=[(name, _(game.label)) for name, game in GAMES.items()])
    season = forms.ModelChoiceField(
        Season.objects.all(), label=_("season"), required=False, empty_label=_("In no season")
    )
    results = forms.CharField(
        label=_("Results"),
        max_length=500_000,
        widget=forms.Textarea({"rows": 10, "spellcheck": "false"}),
        help_text=_(
            "A player on each line, the winner first. For a tie, number the lines: 1, 2, 2, 4. "
            "If the season counts chips, end each line with them, such as +200 or -100."
        ),
    )
    add_new = forms.BooleanField(label=_("Add those who are not in the club as new players"), required=False)
    name = forms.CharField(label=_("name"), max_length=200, required=False)
    weight = forms.DecimalField(
        label=_("season points multiplier"), initial=1, min_value=0, max_value=MAX_WEIGHT, decimal_places=3
    )
    buy_in = ChipsField(
        label=_("buy-in"),
        initial=0,
        min_value=0,
        max_value=MAX_POINTS,
        help_text=_("Only for working out points. No club chips move."),
    )

    def offer_open_seasons(self) -> None:
        """For a new night. Where several are open, none is taken for granted."""
        seasons = {str(season.pk): season for season in Season.objects.filter(closed_at=None)}
        none = _("In no season")
        first = [("", _("Choose a season")), ("none", none)] if len(seasons) > 1 else [("", none)]
        self.fields["season"] = forms.TypedChoiceField(
            label=_("season"),
            choices=[*first, *seasons.items()],
            coerce=seasons.get,
            empty_value=None,
            required=len(seasons) > 1,
            initial=next(iter(seasons)) if len(seasons) == 1 else "",
            error_messages={"invalid_choice": _("That season is closed. Choose an open one.")},
        )


def _initial_data(night: Night) -> dict[str, object]:
    same = {name: getattr(night, name) for name in ("game", "season", "division", "name", "buy_in")}
    weight = Decimal(f"{night.weight.normalize():f}")
    return same | {
        "day": timezone.localdate(night.held_at),
        "weight": weight,
        "results": night_as_text(night),
    }


@admin.register(Night)
class PastNightAdmin(RoleAdmin):
    view_roles = change_roles = (Role.ORGANISER,)
    list_display = ["name", "day", "in_season", "players"]
    list_select_related = ["season"]
    ordering = ["-held_at", "-pk"]
    change_list_template = "admin/seasons/night_list.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Night]:
        return past_nights().order_by(*self.ordering)

    @admin.display(description=_("Date"), ordering="held_at")
    def day(self, night: Night) -> str:
        return formats.date_format(timezone.localdate(night.held_at))

    @admin.display(description=_("season"))
    def in_season(self, night: Night) -> Season | None:
        return night.season

    @admin.display(description=_("players"))
    def players(self, night: Night) -> int:
        return night.field_size

    def get_urls(self) -> list[URLPattern]:
        return [
            self.role_path("", self.changelist_view, "changelist"),
            self.role_path("add/", self.typing_page, "add"),
            self.role_path("<int:pk>/change/", self.typing_page, "change"),
            self.role_path("<int:pk>/delete/", self.deleting_page, "delete"),
        ]

    def typing_page(self, request: HttpRequest, pk: int | None = None) -> HttpResponse:
        night = None if pk is None else get_object_or_404(past_nights(), pk=pk)
        initial = _initial_data(night) if night else None
        form = PastNightForm(request.POST if request.method == "POST" else None, initial=initial)
        offer_divisions(form, Season.objects.filter(closed_at=None))
        if night:
            merge_changes(form)
        else:
            form.offer_open_seasons()
        questions = []
        if form.is_valid():
            given = dict(form.cleaned_data)
            text, add_new = given.pop("results"), given.pop("add_new")
            try:
                typed = PastNight(finishes=(), replaces=night, **given)
                saved = save_typed_night(
                    typed, text, Decisions(posted_answers(request.POST), add_new=add_new), by=actor(request)
                )
            except Refused as refusal:
                form.add_error(None, refusal.message)
                questions = refusal.questions if isinstance(refusal, TypedNightRefused) else []
            else:
                messages.success(request, _("The results are saved, and the table and ratings follow them."))
                return redirect(settings.PAST_NIGHT_URL, saved.pk)
        title = _("Correct the results") if night else _("Type in a past night")
        return admin_page(
            request, "admin/seasons/night_form.html", title, form=form, night=night, questions=questions
        )

    def deleting_page(self, request: HttpRequest, pk: int) -> HttpResponse:
        night = get_object_or_404(past_nights(), pk=pk)
        if is_confirmed(request):
            delete_past_night(night, by=actor(request))
            messages.success(request, _("The night is deleted."))
            return redirect(self.url("changelist"))
        return confirmation_page(
            request,
            title=f"{night}, {self.day(night)}",
            consequences=[
                _("Its results leave the season's table, and ratings are worked out again without it.")
            ],
            button=_("Delete the night"),
            figures=[night_as_text(night)],
            back=self.url("change", pk),
            danger=True,
        )
