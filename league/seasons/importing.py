"""Bringing past nights and opening points into a season, from a sheet or from typed lines."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from league.players.club import cached_club, lock_club, lock_club_with_plan
from league.players.import_plan import (
    ADDED,
    NEW,
    NO_DECISIONS,
    SKIP,
    UNCHANGED,
    UPDATED,
    Decisions,
    ImportPlan,
    Option,
    Question,
)
from league.players.matching import MemberMatcher
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.previews import fingerprint_of
from league.refusals import Refused
from league.seasons.models import Night, Result, Season
from league.seasons.opening_points import Opening, clean_opening, opening_points_of, set_opening_points
from league.seasons.past_nights import (
    BATCH_SIZE,
    PastNight,
    batch_cost,
    check_day,
    check_places,
    club_zone,
    default_night_name,
    queue_batches,
    save_past_night,
    save_past_nights,
    split_into_batches,
)
from league.seasons.results import Finish
from league.sheets.nights import NightRows, ResultRow, read_typed_night
from league.sheets.reading import ParsedSheet, PointsRow, RowProblem
from league.spelling import fold

MAX_NIGHTS = 1000
MAX_OPTIONS = 5
BOTH = "both"


class PlacedPlayer(NamedTuple):
    player: Player
    place: int
    chips_won: int | None


class NightStep(NamedTuple):
    night: PastNight
    """Its finishes are left empty, since new players have no ids yet."""
    placed: list[PlacedPlayer]
    outcome: str
    day_before: date | None = None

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
        return self.night._replace(finishes=finishes)


class PointsStep(NamedTuple):
    player: Player
    opening: Opening
    before: Opening

    @property
    def outcome(self) -> str:
        return UNCHANGED if self.opening == self.before else UPDATED if any(self.before) else ADDED

    @property
    def players(self) -> list[Player]:
        return [self.player]

    @property
    def facts(self) -> object:
        return self.player.pk, self.player.name, self.opening, self.before


def plan_points(
    sheet: ParsedSheet[PointsRow], answers: Mapping[str, str], season: Season
) -> ImportPlan[PointsStep]:
    """They replace a player's earlier ones. The rows of two records that were merged are added up."""
    plan: ImportPlan[PointsStep] = ImportPlan(MemberMatcher(), answers, list(sheet.problems))
    stored, people = (
        opening_points_of(season),
        plan.identify([(line.row, line.person) for line in sheet.records]),
    )
    rows_of: dict[int, tuple[Player, list[PointsRow]]] = {}
    for line, found in zip(sheet.records, people, strict=True):
        if found:
            rows_of.setdefault(id(found.player), (found.player, []))[1].append(line)
    for player, lines in rows_of.values():
        before = stored.get(player.pk, Opening())
        counts = [line.played for line in lines if line.played is not None]
        points = sum((line.points for line in lines[1:]), lines[0].points)
        try:
            opening = clean_opening(Opening(points, sum(counts) if counts else before.played))
            plan.steps.append(PointsStep(player, opening, before))
        except Refused as refusal:
            plan.problems.append(RowProblem(lines[0].row, refusal.message))
    placed = Result.objects.filter(night__season=season, night__played_on_site=False)
    rows = {player.pk: lines[0].row for player, lines in rows_of.values()}
    _ask_about_counting_twice(plan, rows, set(placed.values_list("player_id", flat=True)))
    return plan


def _ask_about_counting_twice(
    plan: ImportPlan[Any], rows: Mapping[int, int], counted: Collection[int]
) -> None:
    """Opening points and past nights may be the same games.

    `rows` is by player id, and `counted` are the ids of those who already have the other kind.
    """
    doubtful = [step for step in plan.those(ADDED) if any(one.pk in counted for one in step.players)]
    if not doubtful:
        return
    players = {one for step in doubtful for one in step.players if one.pk in counted}
    names, row = sorted(one.full_label for one in players), min(rows[one.pk] for one in players)
    subject = _("Both opening points and past nights would count for: %(names)s.")
    subject %= {"names": ", ".join(names[:10] + ["…"] * (len(names) > 10))}
    options = [Option(BOTH, _("They are different games: count both")), Option(SKIP, _("Skip"))]
    if plan.ask(Question("counted-twice", row, subject, options, subject)) != BOTH:
        left_out = set(map(id, doubtful))
        plan.steps = [step for step in plan.steps if id(step) not in left_out]


def import_points(
    sheet: ParsedSheet[PointsRow], season: Season, decisions: Decisions = NO_DECISIONS, *, by: Actor
) -> ImportPlan[PointsStep]:
    require_role(by, Role.ORGANISER)
    with lock_club_with_plan(lambda: plan_points(sheet, decisions.answers, season)) as plan:
        plan.require_agreed(decisions)
        plan.add_newcomers(allowed=decisions.add_new, by=by)
        openings = {step.player.pk: step.opening for step in plan.steps if step.outcome != UNCHANGED}
        set_opening_points(season, openings, by=by)
    return plan


def plan_nights(
    sheet: ParsedSheet[NightRows], answers: Mapping[str, str], season: Season | None
) -> ImportPlan[NightStep]:
    """Points depend on the whole field, so a night is left out whole while any of its rows is in doubt."""
    if len(sheet.records) > MAX_NIGHTS:
        raise Refused(_("This sheet has more than 1,000 nights. Split it into smaller files."), "too_many")
    plan: ImportPlan[NightStep] = ImportPlan(MemberMatcher(), answers, list(sheet.problems))

    def report(rows: NightRows, refusal: Refused) -> None:
        plan.problems.append(RowProblem(rows.results[0].row, f"{rows.day:%d.%m.%Y}: {refusal.message}"))

    with cached_club():
        whole = []
        for rows in (rows for rows in sheet.records if not rows.has_problem):
            try:
                check_day(rows.day)
                if placed := _place_players(rows.results, plan):
                    whole.append((rows, placed))
            except Refused as refusal:
                report(rows, refusal)
        stored = StoredNights()
        # The nights that are surely here are found first, so that no other is taken for one of them.
        sure = [stored.claim_same(rows, placed) for rows, placed in whole]
        for (rows, placed), old in zip(whole, sure, strict=True):
            try:
                if not old and (alike := stored.alike(rows, placed)):
                    answer = plan.ask(stored.question(rows, placed, alike, plan.matcher))
                    if answer in ("", SKIP):
                        continue
                    old = next((stored.claim(night) for night in alike if str(night.pk) == answer), None)
                plan.steps.append(stored.step(rows, placed, old, season))
            except Refused as refusal:
                report(rows, refusal)
    if season:
        first_rows = {one.player.pk: rows.results[0].row for rows, placed in whole[::-1] for one in placed}
        _ask_about_counting_twice(plan, first_rows, opening_points_of(season))
    return plan


def _place_players(results: Sequence[ResultRow], plan: ImportPlan[NightStep]) -> list[PlacedPlayer]:
    """Best first, or nobody while a row is in doubt. Places written as 1, 2, 2, 3 become 1, 2, 2, 4."""
    results = sorted(results, key=lambda result: result.place)
    places = [result.place for result in results]
    # With two winners, 1, 1, 2, 2 is more likely two tournaments on one day.
    if places.count(1) == 1 and len(set(places)) == places[-1]:
        places = [places.index(place) + 1 for place in places]
    check_places(places)
    players = [one.player for one in plan.identify([(r.row, r.person) for r in results]) if one]
    if len(players) < len(results):
        return []
    seen: set[int] = set()
    for player in players:
        if id(player) in seen:
            message = _("%(player)s is listed twice in one night. Delete a row, or tell the two apart.")
            raise Refused(message % {"player": player.name})
        seen.add(id(player))
    return list(map(PlacedPlayer, players, places, (result.chips_won for result in results)))


def _places_of(placed: list[PlacedPlayer]) -> frozenset[tuple[int, int]]:
    return frozenset((one.player.pk, one.place) for one in placed)


class StoredNights:
    """The nights that are here already, and which of them a night in a sheet is."""

    def __init__(self) -> None:
        self._zone = club_zone()
        self._claimed: set[int] = set()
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
        """The night of that day, game and name, if the sheet takes nobody's place away from them."""
        for night in self._of_that_day(rows):
            is_named = not rows.title or fold(rows.title[:200]) == fold(night.name)
            had, listed = self._results[night.pk].keys(), _places_of(placed)
            if is_named and (had == listed if night.played_on_site else had <= listed):
                return self.claim(night)
        return None

    def alike(self, rows: NightRows, placed: list[PlacedPlayer]) -> list[Night]:
        """Those with the same players in the same places, and those of that day which it may correct."""
        players, name = (
            {one.player.pk for one in placed},
            fold(rows.title[:200] or default_night_name(rows.game)),
        )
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
        """What the sheet does not say is kept as it is."""
        night = PastNight(rows.day, rows.game, (), season, rows.title[:200] or default_night_name(rows.game))
        if old is None:
            return NightStep(night._replace(buy_in=rows.buy_in or 0), placed, ADDED)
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
            buy_in=old.buy_in if rows.buy_in is None else rows.buy_in,
            replaces=old,
        )
        before = (had, self._day(old), old.game, old.name, old.buy_in, old.season)
        listed = {(one.player.pk, one.place): one.chips_won for one in placed}
        is_same = before == (listed, night.day, night.game, night.name, night.buy_in, season)
        return NightStep(night, placed, UNCHANGED if is_same else UPDATED, self._day(old))


def import_nights(
    sheet: ParsedSheet[NightRows], season: Season | None, decisions: Decisions = NO_DECISIONS, *, by: Actor
) -> ImportPlan[NightStep]:
    require_role(by, Role.ORGANISER)

    def prepare() -> tuple[ImportPlan[NightStep], list[dict[str, Any]]]:
        plan = plan_nights(sheet, decisions.answers, season)
        plan.require_agreed(decisions)
        if not decisions.add_new:
            plan.add_newcomers(allowed=False, by=by)
        return plan, _batches(plan)

    with lock_club_with_plan(prepare) as (plan, batches):
        if batches:
            queue_batches(batches, season, by=by)
        else:
            plan.add_newcomers(allowed=decisions.add_new, by=by)
            save_past_nights([step.to_save() for step in plan.steps if step.outcome != UNCHANGED], by=by)
    return plan


def _batches(plan: ImportPlan[NightStep]) -> list[dict[str, Any]]:
    """None for a plan that is short enough to be saved in one transaction."""
    steps = [step for step in plan.steps if step.outcome != UNCHANGED]
    if sum(batch_cost(step.placed) for step in steps) <= BATCH_SIZE:
        return []
    newcomers = {-number: player for number, player in enumerate(plan.newcomers, 1)}
    ids = {id(player): pk for pk, player in newcomers.items()}
    return split_into_batches([step.to_save(ids) for step in steps], newcomers)


class TypedNightRefused(Refused):
    """A typed night was not saved. Its form shows the questions, with any answers that were given."""

    def __init__(self, message: str, code: str, plan: ImportPlan[NightStep]) -> None:
        super().__init__(message, code)
        # A night cannot be saved without one of its lines, so none can be skipped.
        self.questions = [asked._replace(options=asked.options[:-1]) for asked in plan.questions.values()]


def night_as_text(night: Night) -> str:
    """A player on each line, as `save_typed_night` reads them."""
    results, matcher = night.results.select_related("player").order_by("place", "pk"), MemberMatcher()
    with_chips = any(result.chips_won for result in results)
    return "\n".join(
        f"{result.place}. {matcher.exact_name(result.player)}" + (f" {result.chips_won:+}" * with_chips)
        for result in results
    )


@transaction.atomic
def save_typed_night(night: PastNight, text: str, decisions: Decisions = NO_DECISIONS, *, by: Actor) -> Night:
    """`text` stands for the night's finishes."""
    require_role(by, Role.ORGANISER)
    lock_club()
    plan: ImportPlan[NightStep] = ImportPlan(MemberMatcher(), decisions.answers, [])
    try:
        placed = _place_players(read_typed_night(text, knows=plan.matcher.knows), plan)
        for number, problem in plan.problems:
            raise Refused(_("Line %(number)s: %(problem)s") % {"number": number, "problem": problem})
        if not placed:
            raise Refused(_("Say below who these players are, and save again."), "which_member")
        plan.steps.append(NightStep(night, placed, ADDED))
        plan.add_newcomers(allowed=decisions.add_new, by=by)
        return save_past_night(plan.steps[0].to_save(), by=by)
    except Refused as refusal:
        raise TypedNightRefused(refusal.message, refusal.code, plan) from None
