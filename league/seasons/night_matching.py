"""Matching a sheet's nights to the stored ones, to tell a new night from a repeat or a correction."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from typing import NamedTuple

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from league.players.club import club_zone
from league.players.import_plan import (
    ADDED,
    NEW,
    SKIP,
    UNCHANGED,
    UPDATED,
    Option,
    Question,
)
from league.players.matching import MemberMatcher
from league.players.models import Player
from league.players.team_names import TeamFinder
from league.previews import fingerprint_of
from league.refusals import Refused
from league.seasons.divisions.lineup import Lineup
from league.seasons.models import Division, Night, Result, Season
from league.seasons.past_nights import (
    PastNight,
    default_night_name,
)
from league.seasons.results import Finish
from league.sheets.nights import NightRows
from league.spelling import fold

MAX_OPTIONS = 5


class PlacedPlayer(NamedTuple):
    player: Player
    place: int
    chips_won: int | None
    team: str = ""


class NightStep(NamedTuple):
    night: PastNight
    """Its finishes are left empty, since new players have no ids yet."""
    placed: list[PlacedPlayer]
    outcome: str
    day_before: date | None = None
    division: Division | None = None
    outsiders: Sequence[Player] = ()
    """Those who earn no season points in it, because they are in another division."""

    @property
    def players(self) -> list[Player]:
        return [one.player for one in self.placed]

    @property
    def facts(self) -> object:
        replaced = self.night.replaces and self.night.replaces.pk
        return self.night, replaced, self.outcome, [(p.player.pk, p.player.name, *p[1:]) for p in self.placed]

    def to_save(self, new_ids: Mapping[int, int] = {}) -> PastNight:
        """`new_ids` stand in for those of players who are not saved yet, by `id(player)`."""
        finishes = [
            Finish(one.player.pk or new_ids[id(one.player)], one.place, one.chips_won or 0)
            for one in self.placed
        ]
        teams = [(to.player_id, one.team) for to, one in zip(finishes, self.placed, strict=True) if one.team]
        return self.night._replace(finishes=finishes, teams=teams)


def _division_named(written: str, lineup: Lineup) -> int | None:
    """By its name, or else by its number from the top. None if either the sheet or the season has none."""
    if not (written and lineup):
        return None
    numbers = {str(number): number for number in lineup.divisions}
    numbers |= {fold(one.name): number for number, one in lineup.divisions.items()}
    if fold(written) not in numbers:
        message = _("The season has no division “%(name)s”. Write one of these, or its number: %(names)s.")
        raise Refused(message % {"name": written, "names": ", ".join(map(str, lineup.divisions.values()))})
    return numbers[fold(written)]


def _places_of(placed: list[PlacedPlayer]) -> frozenset[tuple[int, int]]:
    return frozenset((one.player.pk, one.place) for one in placed)


class StoredNights:
    """The stored nights, for matching a sheet's nights to them. Each can be claimed only once."""

    def __init__(self) -> None:
        self._zone = club_zone()
        self._claimed: set[int] = set()
        self._lineup_of, self._teams = cache(Lineup), TeamFinder()
        in_teams = Result.objects.exclude(team=None).values_list("night_id", "player_id", "team_id")
        self._in_teams: set[tuple[int, int, int | None]] = set(in_teams)
        self._results: defaultdict[int, dict[tuple[int, int], int]] = defaultdict(dict)
        results = Result.objects.filter(night__is_rehearsal=False)
        for night_id, pk, place, won in results.values_list("night_id", "player_id", "place", "chips_won"):
            self._results[night_id][pk, place] = won
        self._by_day: defaultdict[tuple[date, str], list[Night]] = defaultdict(list)
        self._by_places: defaultdict[frozenset[tuple[int, int]], list[Night]] = defaultdict(list)
        for night in Night.objects.filter(is_rehearsal=False).select_related("season").order_by("pk"):
            self._by_day[self._day(night), night.game].append(night)
            self._by_places[frozenset(self._results[night.pk])].append(night)

    def _day(self, night: Night) -> date:
        return night.held_at.astimezone(self._zone).date()

    def _of_that_day(self, rows: NightRows) -> list[Night]:
        return [night for night in self._by_day[rows.day, rows.game] if night.pk not in self._claimed]

    def claim(self, night: Night) -> Night:
        if night.pk in self._claimed:
            raise Refused(_("Another night of this sheet is already that night. Change one of the answers."))
        self._claimed.add(night.pk)
        return night

    def claim_same(self, rows: NightRows, placed: list[PlacedPlayer]) -> Night | None:
        """Claim the night with this day, game and name, if the sheet changes nobody's place in it."""
        for night in self._of_that_day(rows):
            is_named = not rows.title or fold(rows.title[:200]) == fold(night.name)
            had, listed = self._results[night.pk].keys(), _places_of(placed)
            if is_named and (had == listed if night.played_on_site else had <= listed):
                return self.claim(night)
        return None

    def alike(self, rows: NightRows, placed: list[PlacedPlayer]) -> list[Night]:
        """Nights that this may be: the same players in the same places, or a night of that day to correct."""
        players = {one.player.pk for one in placed}
        name = fold(rows.title[:200] or default_night_name(rows.game))
        found = [night for night in self._by_places[_places_of(placed)] if night.pk not in self._claimed]
        found.sort(key=lambda night: abs(self._day(night) - rows.day))
        for night in self._of_that_day(rows):
            had = {pk for pk, _place in self._results[night.pk]}
            if fold(night.name) == name or (had == players if rows.title else had & players):
                found.insert(0, night)
        return list(dict.fromkeys(found))[:MAX_OPTIONS]

    def question(
        self, rows: NightRows, placed: list[PlacedPlayer], alike: list[Night], matcher: MemberMatcher
    ) -> Question:
        def described(day: date, name: str, places: Sequence[tuple[int, str]]) -> str:
            first = [f"{place}.\xa0{label}" for place, label in sorted(places)[:12]]
            return " · ".join([f"{date_format(day)}, {name}", *first, *["…"] * (len(places) > 12)])

        options = []
        for night in alike:
            had = [(place, matcher.members[pk].full_label) for pk, place in self._results[night.pk]]
            label = _("Same night: keep it") if night.played_on_site else _("Same night: correct it")
            options.append(Option(str(night.pk), label, described(self._day(night), night.name, had)))
        options += [Option(NEW, _("Another night")), Option(SKIP, _("Skip"))]
        listed = [(one.place, one.player.full_label or one.player.name) for one in placed]
        subject = described(rows.day, rows.title or default_night_name(rows.game), listed)
        problem = _("This may be the night of %(day)s. Say in the import's preview whether it is.")
        problem %= {"day": date_format(self._day(alike[0]))}
        return Question(fingerprint_of(rows)[:16], rows.results[0].row, subject, options, problem)

    def step(
        self, rows: NightRows, placed: list[PlacedPlayer], old: Night | None, season: Season | None
    ) -> NightStep:
        """The step for one night. Details that the sheet lacks are kept from the stored night."""
        lineup = self._lineup_of(season)
        placed = [one._replace(team=one.team and self._teams.find(one.team).name) for one in placed]
        step = self._compare(rows, placed, old, season, _division_named(rows.division, lineup))
        number = step.night.division
        outsiders = [player for player in step.players if not lineup.counts_for(player.pk, number)]
        return step._replace(division=lineup.division(number), outsiders=outsiders)

    def _compare(
        self,
        rows: NightRows,
        placed: list[PlacedPlayer],
        old: Night | None,
        season: Season | None,
        division: int | None,
    ) -> NightStep:
        night = PastNight(rows.day, rows.game, (), season, rows.title[:200] or default_night_name(rows.game))
        if old is None:
            return NightStep(night._replace(buy_in=rows.buy_in or 0, division=division), placed, ADDED)
        if old.played_on_site:
            return NightStep(night, placed, UNCHANGED)
        if old.season not in (None, season):
            raise Refused(_("This night already counts in “%(season)s”.") % {"season": old.season})
        had = self._results[old.pk]
        won = {pk: chips for (pk, _place), chips in had.items()}
        placed = [p._replace(chips_won=won.get(p.player.pk, 0)) if p.chips_won is None else p for p in placed]
        is_renamed = old.name == default_night_name(old.game) or (
            rows.title and fold(night.name) != fold(old.name)
        )
        night = night._replace(
            name=night.name if is_renamed else old.name,
            weight=old.weight,
            division=division or old.division,
            buy_in=old.buy_in if rows.buy_in is None else rows.buy_in,
            replaces=old,
        )
        before = (had, self._day(old), old.game, old.name, old.buy_in, old.season, old.division)
        listed = {(one.player.pk, one.place): one.chips_won for one in placed}
        is_same = before == (listed, night.day, night.game, night.name, night.buy_in, season, night.division)
        teams = {(old.pk, one.player.pk, self._teams.find(one.team).pk) for one in placed if one.team}
        is_same &= teams <= self._in_teams
        return NightStep(night, placed, UNCHANGED if is_same else UPDATED, self._day(old))
