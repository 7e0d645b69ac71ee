"""The forms for a tournament and a series. They only read what was typed: the use cases judge it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.dateparse import parse_datetime
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.desk.division_field import offer_divisions
from league.formatting import ChipsField
from league.players.models import Team
from league.seasons.models import Season
from tournaments.desk.forms.fields import (
    DescribedRadios,
    LevelsField,
    LocalTimeField,
    TieBreaksField,
    preset_field,
    preset_name,
    rule_name,
)
from tournaments.desk.forms.layout import (
    DEALT_ONLY,
    FIRST,
    HELP,
    TEAM_SETTINGS,
    Group,
    folded_groups,
    out_of_sight,
)
from tournaments.events.auto_names import default_name
from tournaments.events.formats import DEFAULT_FORMAT, FORMATS, format_choices
from tournaments.events.house_rules import rule_field
from tournaments.events.models import SavedStructure, Series, Tournament
from tournaments.events.scheduling import EDITABLE_DURING_PLAY, SETTINGS
from tournaments.events.seasons import (
    OPEN_SEASON,
    SeasonChoice,
    open_seasons,
    season_choice_of,
    several_are_open,
)

USUAL_HOUR = 19
NO_SEASON = "none"
SET_IN_THE_EDITOR = ("level_lengths", "breaks")
PLAIN = [name for name in SETTINGS if name not in ("game", "preset", "house_rules", *SET_IN_THE_EDITOR)]
RULE_FIELDS = ("repeat", "last_day", "weeks_ahead")


def usual_start() -> datetime:
    """This evening, or the next full hour but one once that is near."""
    hour = timezone.localtime().replace(minute=0, second=0, microsecond=0)
    return max(hour.replace(hour=USUAL_HOUR), hour + timedelta(hours=2))


class SeasonField(forms.ChoiceField):
    """Gives a `SeasonChoice`. Left empty, it is whichever season is open at the start."""

    def __init__(self, *, must_choose: bool, other_than: Collection[Season | None] = ()) -> None:
        self.seasons = {str(season.pk): season for season in open_seasons()} | {NO_SEASON: None}
        labels = {
            key: season or _("None: it earns no points")
            for key, season in self.seasons.items()
            if season not in other_than
        }
        super().__init__(
            label=_("season"),
            choices=[
                ("", _("Choose a season") if must_choose else _("The one that is open at the start")),
                *labels.items(),
            ],
            required=must_choose,
            error_messages={
                "required": _("Choose which season this counts in."),
                "invalid_choice": _("That season is closed. Choose an open one."),
            },
        )

    def clean(self, value: Any) -> SeasonChoice:
        return self.seasons.get(super().clean(value), OPEN_SEASON)


class SavedStructureField(forms.ModelChoiceField):
    def __init__(self) -> None:
        super().__init__(
            SavedStructure.objects.order_by("name"),
            label=_("saved structure"),
            help_text=_("Its levels and breaks replace those given here."),
            empty_label="—",
            required=False,
        )


def season_value(choice: SeasonChoice) -> str:
    """As a `SeasonField` shows it."""
    if isinstance(choice, Season):
        return "" if choice.is_closed else str(choice.pk)
    return "" if choice else NO_SEASON


class TournamentForm(forms.Form):
    def __init__(self, data: Any = None, *, tournament: Tournament | None = None) -> None:
        super().__init__(data, initial=_initial(tournament) if tournament else None)
        self.rules_problem = ""
        self.ignored: list[str] = []
        """The labels of what was filled in, but does not apply to the chosen game and format."""
        self.kept = {name: getattr(tournament, name) for name in SET_IN_THE_EDITOR} if tournament else {}
        self.has_own_preset = tournament is not None
        self.is_in_play = tournament is not None and tournament.is_running
        notes = {name: str(note) for name, note in HELP.items()}
        amounts = dict.fromkeys(
            (
                "starting_chips",
                "buy_in",
                "fee",
                "added_chips",
                "absence_score",
                "bounty",
                "add_on_chips",
                "add_on_price",
            ),
            ChipsField,
        )
        self.fields.update(forms.fields_for_model(Tournament, PLAIN, help_texts=notes, field_classes=amounts))
        self.fields["description"].widget.attrs["rows"] = 3
        if self.is_in_play:
            self.fields = {name: self.fields[name] for name in EDITABLE_DURING_PLAY}
            return
        if not (Team.objects.exists() or (tournament and tournament.team_best)):
            for name in TEAM_SETTINGS:
                del self.fields[name]
        self._add_games(for_prizes=not tournament or bool(tournament.buy_in or season_choice_of(tournament)))
        self.asks_season = several_are_open()
        self.fields["season"] = SeasonField(must_choose=self.asks_season)
        # The question does not hold up a change to something else: the desk goes on asking it.
        self.fields["season"].required = self.asks_season and tournament is None
        offer_divisions(self, open_seasons())
        self.fields.update(levels=LevelsField(), tie_breaks=TieBreaksField())
        if SavedStructure.objects.exists():
            self.fields["saved_structure"] = SavedStructureField()
        self._add_formats()
        zone = _("Club time: %(zone)s.") % {"zone": timezone.get_current_timezone_name()}
        self.fields["starts_at"] = LocalTimeField(label=_("start time"), help_text=zone, initial=usual_start)
        self.fields["name"].required = False
        self.fields["name"].help_text = _("Leave it empty to name it by the game and the day.")

    def _add_formats(self) -> None:
        """Each setting tells the page's script which formats leave it out, refuse it or rename it."""
        self.fields["format"] = forms.ChoiceField(
            label=_("format"),
            initial=DEFAULT_FORMAT,
            choices=format_choices,
            widget=DescribedRadios({name: str(format.description) for name, format in FORMATS.items()}),
        )
        for name, field in self.fields.items():
            setting = "levels" if name == "saved_structure" else name
            if unused := [format for format in FORMATS.values() if not format.uses(setting)]:
                refusing = [format for format in unused if name in format.refused_settings]
                field.widget.attrs["data-unused-by"] = " ".join(format.name for format in unused)
                field.widget.attrs["data-refused-by"] = " ".join(format.name for format in refusing)
            for format in FORMATS.values():
                if label := format.labels.get(name):
                    field.widget.attrs["data-label"] = capfirst(field.label)
                    field.widget.attrs[f"data-label-{format.name}"] = label
            if name in DEALT_ONLY:
                field.widget.attrs["data-dealt-only"] = True

    def _add_games(self, *, for_prizes: bool) -> None:
        seats = _("Up to %(most)s at a table.")
        notes = {game.name: seats % {"most": game.max_seats} for game in GAMES.values()}
        self.fields["game"] = forms.ChoiceField(
            label=_("game"),
            initial=next(iter(GAMES)),
            choices=[(game.name, _(game.label)) for game in GAMES.values()],
            widget=DescribedRadios(notes, {game.name: game.usual_table_size for game in GAMES.values()}),
        )
        for game in GAMES.values():
            self.fields[preset_name(game)] = preset_field(game, for_prizes=for_prizes)
            self.fields.update({rule_name(game, rule): rule_field(game, rule) for rule in game.house_rules})

    def clean(self) -> None:
        """What is out of sight does not hold the form up. If it was filled in, `ignored` names it."""
        typed = self.cleaned_data
        if self.is_in_play:
            return
        format = FORMATS.get(typed.get("format", ""))
        unused = out_of_sight(format, typed.get("real_cards", False)) if format else set()
        if "levels" in unused:
            unused.add("saved_structure")
        for game in GAMES.values():
            if game.name != typed.get("game"):
                self.errors.pop(preset_name(game), None)
                unused.update(rule_name(game, rule) for rule in game.house_rules)
        for name in filter(unused.__contains__, self.fields):
            if self[name].data not in self.fields[name].empty_values and name in self.changed_data:
                self.ignored.append(capfirst(str(self[name].label)))
            self.errors.pop(name, None)
            typed.pop(name, None)

    def clean_starts_at(self) -> datetime:
        """A time that was left alone keeps what the picker cannot show, such as its seconds."""
        field, stored = self["starts_at"], self.initial.get("starts_at")
        shown = field.field.widget.format_value(field.field.prepare_value(stored))
        typed: datetime = self.cleaned_data["starts_at"]
        if isinstance(stored, datetime) and timezone.is_aware(stored) and field.data == shown:
            return stored
        return typed

    def settings(self) -> dict[str, Any]:
        """What to pass to `schedule` or `reschedule`."""
        typed = self.cleaned_data
        settings = {name: typed[name] for name in PLAIN if name in typed}
        if self.is_in_play:
            return settings
        game = GAMES[typed["game"]]
        rules = {rule.name: typed[rule_name(game, rule)] for rule in game.house_rules}
        return settings | {
            **self.kept,
            **(typed["saved_structure"].settings if typed.get("saved_structure") else {}),
            "name": typed["name"] or default_name(game.name, typed["starts_at"]),
            "game": game.name,
            "preset": typed[preset_name(game)],
            "house_rules": {name: value for name, value in rules.items() if value is not None},
        }

    def show_problems(self, problems: dict[str, str]) -> None:
        """Put each of a use case's sentences beside the field that it is about."""
        game = GAMES.get(self.cleaned_data.get("game", ""))
        for name, sentence in problems.items():
            if game and name == "house_rules":
                self.rules_problem = sentence
            elif game and name == "preset":
                self.add_error(preset_name(game), sentence)
            else:
                self.add_error(name if name in self.fields else None, sentence)

    def presets(self) -> list[tuple[str, forms.BoundField]]:
        return [(game.name, self[preset_name(game)]) for game in GAMES.values()]

    def first_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in FIRST]

    def groups(self) -> list[Group]:
        house_rules = [
            Group(
                _("House rules: %(game)s") % {"game": _(game.label)},
                [self[rule_name(game, rule)] for rule in game.house_rules],
                game.name,
                self.rules_problem if game.name == self["game"].value() else "",
            )
            for game in GAMES.values()
        ]
        return [*house_rules, *folded_groups(self, PLAIN, shown_first={"season"} if self.asks_season else ())]


def _initial(tournament: Tournament) -> dict[str, Any]:
    game = tournament.engine
    initial = {name: getattr(tournament, name) for name in (*PLAIN, "game")}
    initial["season"] = season_value(season_choice_of(tournament))
    initial[preset_name(game)] = tournament.preset or game.presets[0].name
    return initial | {rule_name(game, rule): tournament.own_rules.get(rule.name) for rule in game.house_rules}


class SeriesForm(TournamentForm):
    """`like` is an unsaved night to start from."""

    def __init__(self, data: Any, *, like: Tournament | None, series: Series | None) -> None:
        super().__init__(data, tournament=like)
        self.fields.update(forms.fields_for_model(Series, ["name", *RULE_FIELDS]))
        self.fields["last_day"].widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
        self.fields["name"].required = False
        self.fields["name"].help_text = _(
            "Each night gets this name and its date. Leave it empty to use the name of the game."
        )
        self.fields["starts_at"].label = _("first night")
        self.fields["season"].required = self.asks_season and series is None
        if series:
            self.initial.update({name: getattr(series, name) for name in RULE_FIELDS})
            self.initial["starts_at"] = datetime.combine(series.first_day, series.time)

    def rule_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in RULE_FIELDS]

    def arguments(self) -> dict[str, Any]:
        """What to pass to `start_series` or `change_series`."""
        typed = self.cleaned_data
        # As typed: were the first night in the hour that the clocks skip, every night would move by the gap.
        first = parse_datetime(self.data["starts_at"].strip()) or typed["starts_at"]
        rule = {name: typed[name] for name in RULE_FIELDS}
        return rule | {
            "name": typed["name"] or _(GAMES[typed["game"]].label),
            "first_day": first.date(),
            "time": first.time(),
            "settings": self.settings(),
        }
