"""Bringing past nights and opening points into a season, from a sheet or from typed lines."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from league.players.club import cached_club, lock_club, lock_club_with_plan
from league.players.import_plan import (
    ADDED,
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
from league.refusals import Refused
from league.seasons.models import Night, Result, Season
from league.seasons.night_matching import NightStep, PlacedPlayer, StoredNights
from league.seasons.opening_points import Opening, clean_opening, opening_points_of, set_opening_points
from league.seasons.past_nights import (
    BATCH_SIZE,
    PastNight,
    batch_cost,
    check_day,
    check_places,
    queue_batches,
    save_past_night,
    save_past_nights,
    split_into_batches,
)
from league.sheets.nights import NightRows, ResultRow, read_typed_night
from league.sheets.reading import ParsedSheet, PointsRow, RowProblem

MAX_NIGHTS = 1000
BOTH = "both"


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
    """Plan to replace players' opening points. The rows of two records that were merged are added up."""
    plan: ImportPlan[PointsStep] = ImportPlan(MemberMatcher(), answers, list(sheet.problems))
    stored = opening_points_of(season)
    people = plan.identify([(line.row, line.person) for line in sheet.records])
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
    rows = {player.pk: lines[0].row for player, lines in rows_of.values()}
    _ask_about_counting_twice(plan, rows, players_of_past_nights(season))
    return plan


def players_of_past_nights(season: Season) -> set[int]:
    placed = Result.objects.filter(night__season=season, night__played_on_site=False)
    return set(placed.values_list("player_id", flat=True))


def counted_twice_message(players: Collection[Player]) -> str:
    names = sorted(one.full_label for one in players)
    message = _("Both points carried over and past nights would count for: %(names)s.")
    return message % {"names": ", ".join(names[:10] + ["…"] * (len(names) > 10))}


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
    subject, row = counted_twice_message(players), min(rows[one.pk] for one in players)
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
    return [
        PlacedPlayer(player, place, result.chips_won, result.team)
        for player, place, result in zip(players, places, results, strict=True)
    ]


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
    """The jobs' batches, or an empty list if the plan is short enough for one transaction."""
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
    """Save a night whose results are typed in `text`, a player on each line."""
    require_role(by, Role.ORGANISER)
    lock_club()
    plan: ImportPlan[NightStep] = ImportPlan(MemberMatcher(), decisions.answers, [])
    try:
        lines = sorted(read_typed_night(text, knows=plan.matcher.knows), key=lambda line: line.place)
        placed = _place_players(lines, plan)
        for number, problem in plan.problems:
            raise Refused(_("Line %(number)s: %(problem)s") % {"number": number, "problem": problem})
        if not placed:
            raise Refused(_("Say below who these players are, and save again."), "which_member")
        plan.steps.append(NightStep(night, placed, ADDED))
        if night.season:
            rows = {one.player.pk: line.row for one, line in zip(placed, lines, strict=True)}
            # A correction is not asked again about those whom the night already counts for.
            agreed = Result.objects.filter(night=night.replaces, night__season=night.season)
            counted = opening_points_of(night.season).keys() - set(agreed.values_list("player_id", flat=True))
            _ask_about_counting_twice(plan, rows, counted)
        if not plan.steps:
            raise Refused(
                _("The points carried over may already include this night. Answer below."), "counted_twice"
            )
        plan.add_newcomers(allowed=decisions.add_new, by=by)
        return save_past_night(plan.steps[0].to_save(), by=by)
    except Refused as refusal:
        raise TypedNightRefused(refusal.message, refusal.code, plan) from None
