"""The stored ratings. They follow from the matches alone, taken in order."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import datetime

from django.db import transaction
from django.db.models import Case, Q, QuerySet, When, Window
from django.db.models.functions import RowNumber
from more_itertools import constrained_batches

from games.catalogue import GAMES
from league.audit.snapshot import snapshot
from league.live import jobs
from league.live.models import Job
from league.players.models import Player
from league.seasons.models import PROVISIONAL_MATCHES, MatchRank, Rating, RatingLock, RatingStep, Season
from league.seasons.plackett_luce import Match, RatingState, rate_night
from league.seasons.update_table import lock_seasons, update_season_table

MAX_ROWS_AT_ONCE = 1000


def rating_list(game: str) -> QuerySet[Rating]:
    """Active members, best first, with the provisional after the rest."""
    ratings = Rating.objects.filter(game=game, player__in=Player.objects.active())
    provisional = Case(When(matches__lt=PROVISIONAL_MATCHES, then=1), default=0)
    return ratings.select_related("player").order_by(provisional, "-mu", "player_id")


@transaction.atomic
def recompute_ratings() -> None:
    """Work out every rating afresh, and every open season's table, as after a merge of players."""
    for season in lock_seasons(Season.objects.values_list("pk", flat=True)):
        update_season_table(season)
    lock_ratings()
    for game in GAMES:
        rate_since(game, None)


def lock_ratings() -> None:
    """Take this lock after any season's, and before any account's."""
    RatingLock.objects.get_or_create(pk=1)
    RatingLock.objects.select_for_update(no_key=True).get(pk=1)


def rate_since(game: str, since: datetime | None, were_rated: Collection[int] = ()) -> None:
    """Under the lock, rate the nights from this moment on, or leave that to a job if they are many.

    `were_rated` are the players of a night that has since been changed, moved or deleted.
    """
    if earlier := jobs.drop_job(Job.Kind.RATINGS, game):
        its_since = _job_start(earlier)
        since = min(since, its_since) if since and its_since else None
    ranks = MatchRank.objects.filter(_nights_since(game, since))
    if earlier or ranks[MAX_ROWS_AT_ONCE:].exists():
        jobs.add_job(Job.Kind.RATINGS, game, since=since and since.isoformat())
        return
    nights = _matches(ranks)
    touched = {*were_rated, *ranks.values_list("player_id", flat=True)}
    RatingStep.objects.filter(_nights_since(game, since)).delete()
    states = _latest_states(RatingStep.objects.filter(night__game=game, player__in=touched))
    RatingStep.objects.bulk_create(step for steps in _rate(nights, states) for step in steps)
    Rating.objects.filter(game=game, **({"player__in": touched} if since else {})).delete()
    Rating.objects.bulk_create(_ratings(game, states))


def run_ratings_job(job: Job) -> Iterator[None]:
    """The nights' steps are replaced a batch at a time, and then the whole list of ratings at once."""
    game, since = job.key, _job_start(job)
    with snapshot():
        nights = _matches(MatchRank.objects.filter(_nights_since(game, since)))
        states = _latest_states(
            RatingStep.objects.filter(night__game=game).exclude(_nights_since(game, since))
        )
    for batch in constrained_batches(_rate(nights, states), MAX_ROWS_AT_ONCE, strict=False):
        steps = [step for steps in batch for step in steps]
        with transaction.atomic():
            lock_ratings()
            if not jobs.is_waiting(job):
                return
            RatingStep.objects.filter(night__in={step.night_id for step in steps}).delete()
            RatingStep.objects.bulk_create(steps)
        yield
    ratings = _ratings(game, states)
    with transaction.atomic():
        lock_ratings()
        if jobs.finish(job):
            Rating.objects.filter(game=game).delete()
            Rating.objects.bulk_create(ratings, batch_size=1000)
    yield


def _job_start(job: Job) -> datetime | None:
    return datetime.fromisoformat(written) if (written := job.arguments["since"]) else None


def _nights_since(game: str, since: datetime | None) -> Q:
    return Q(night__game=game, night__held_at__gte=since) if since else Q(night__game=game)


def _rate(nights: dict[int, dict[int, Match]], states: dict[int, RatingState]) -> Iterator[list[RatingStep]]:
    """Yield each night's rating steps, updating `states` as it goes."""
    for night_id, matches in nights.items():
        played = rate_night(matches.values(), states)
        yield [RatingStep(night_id=night_id, player_id=pk, **states[pk]._asdict()) for pk in played]


def _ratings(game: str, states: dict[int, RatingState]) -> list[Rating]:
    return [Rating(game=game, player_id=pk, **state._asdict()) for pk, state in states.items()]


def _latest_states(steps: QuerySet[RatingStep]) -> dict[int, RatingState]:
    numbered = steps.annotate(back=Window(RowNumber(), partition_by="player_id", order_by="-matches"))
    return {
        row[0]: RatingState(*row[1:])
        for row in numbered.filter(back=1).values_list("player_id", *RatingState._fields)
    }


def _matches(ranks: QuerySet[MatchRank]) -> dict[int, dict[int, Match]]:
    """By night, oldest first, and then by number."""
    nights: defaultdict[int, defaultdict[int, Match]] = defaultdict(lambda: defaultdict(dict))
    in_order = ranks.order_by("night__held_at", "night_id", "match", "rank", "player_id")
    for night_id, match, player_id, rank in in_order.values_list("night_id", "match", "player_id", "rank"):
        nights[night_id][match].setdefault(player_id, rank)
    return dict(nights)
