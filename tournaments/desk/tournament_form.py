"""The organiser's form. It only reads what was typed: the use cases judge it."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.seasons.calendar import open_season
from league.seasons.models import Season
from tournaments.desk.form_groups import FIRST, NEEDS, Group, folded_groups, out_of_sight
from tournaments.desk.form_words import FORMATS, HELP
from tournaments.desk.list_fields import LevelsField, TieBreaksField
from tournaments.desk.local_time import LocalTimeField
from tournaments.desk.rule_fields import DescribedRadios, preset_field, preset_name, rule_field, rule_name
from tournaments.events.models import Tournament
from tournaments.events.scheduling import OPEN_DURING_PLAY, SETTINGS

USUAL_HOUR = 19
PLAIN = [name for name in SETTINGS if name not in ("game", "preset", "house_rules")]


def usual_start() -> datetime:
    """This evening, or the next full hour but one once that is near."""
    hour = timezone.localtime().replace(minute=0, second=0, microsecond=0)
    return max(hour.replace(hour=USUAL_HOUR), hour + timedelta(hours=2))


class TournamentForm(forms.Form):
    def __init__(self, data: Any = None, *, tournament: Tournament | None = None) -> None:
        super().__init__(data, initial=_initial(tournament) if tournament else None)
        self.rules_problem = ""
        self.is_in_play = tournament is not None and tournament.is_running
        notes = {name: str(note) for name, note in HELP.items()}
        self.fields.update(forms.fields_for_model(Tournament, PLAIN, help_texts=notes))
        if self.is_in_play:
            self.fields = {name: self.fields[name] for name in OPEN_DURING_PLAY}
            return
        self._add_games()
        self._add_season(tournament)
        self.fields.update(levels=LevelsField(), tie_breaks=TieBreaksField())
        self.fields["format"] = forms.ChoiceField(
            label=_("format"),
            initial=Tournament.Format.ROUNDS,
            choices=Tournament.Format.choices,
            widget=DescribedRadios({name: str(note) for name, note in FORMATS.items()}),
        )
        for name, need in NEEDS.items():
            self.fields[name].widget.attrs["data-needs"] = need
        zone = _("Club time: %(zone)s.") % {"zone": timezone.get_current_timezone_name()}
        self.fields["starts_at"] = LocalTimeField(label=_("start time"), help_text=zone, initial=usual_start)
        self.fields["name"].required = False
        self.fields["name"].help_text = _("Leave it empty to name it by the game and the day.")

    def _add_games(self) -> None:
        seats = _("Up to %(most)s at a table.")
        notes = {game.name: seats % {"most": game.max_seats} for game in GAMES.values()}
        self.fields["game"] = forms.ChoiceField(
            label=_("game"),
            initial=next(iter(GAMES)),
            choices=[(game.name, _(game.label)) for game in GAMES.values()],
            widget=DescribedRadios(notes, {game.name: game.usual_table_size for game in GAMES.values()}),
        )
        for game in GAMES.values():
            self.fields[preset_name(game)] = preset_field(game)
            self.fields.update({rule_name(game, rule): rule_field(game, rule) for rule in game.house_rules})

    def _add_season(self, tournament: Tournament | None) -> None:
        season = open_season()
        if season is None and tournament is None:
            # Scheduling opens one.
            del self.fields["season"]
            return
        own = tournament.season_id if tournament else None
        self.fields["season"] = forms.ModelChoiceField(
            Season.objects.filter(Q(closed_at=None) | Q(pk=own)),
            label=_("season"),
            initial=season,
            required=False,
            empty_label=_("None: it earns no points"),
        )

    def clean(self) -> None:
        # The other games' fields are out of sight, so they must not hold the form up.
        for game in GAMES.values():
            if game.name != self.cleaned_data.get("game"):
                for name in (preset_name(game), *(rule_name(game, rule) for rule in game.house_rules)):
                    self.errors.pop(name, None)
        typed = self.cleaned_data
        for name in out_of_sight(typed.get("format", ""), typed.get("real_cards", False)):
            self.errors.pop(name, None)
            typed.pop(name, None)
        if typed.get("format") == Tournament.Format.KNOCKOUT:
            typed.update(real_cards=False, final_table=None)

    def settings(self) -> dict[str, Any]:
        """What to pass to `schedule` or `reschedule`."""
        typed = self.cleaned_data
        settings = {name: typed[name] for name in PLAIN if name in typed}
        if self.is_in_play:
            return settings
        game = GAMES[typed["game"]]
        rules = {rule.name: typed[rule_name(game, rule)] for rule in game.house_rules}
        day = formats.date_format(timezone.localtime(typed["starts_at"]), "j E")
        return settings | {
            "name": typed["name"] or f"{_(game.label)}, {day}",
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
        return [*house_rules, *folded_groups(self, PLAIN)]


def _initial(tournament: Tournament) -> dict[str, Any]:
    game = tournament.engine
    initial = {name: getattr(tournament, name) for name in (*PLAIN, "game")}
    initial[preset_name(game)] = tournament.preset or game.presets[0].name
    return initial | {
        rule_name(game, rule): tournament.house_rules.get(rule.name) for rule in game.house_rules
    }
