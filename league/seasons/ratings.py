"""The stored ratings. They follow from the matches alone, taken in order."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime

from django.db import transaction
from django.db.models import Case, QuerySet, When

from games.catalogue import GAMES
from league.seasons.models import PROVISIONAL_MATCHES, MatchRank, Rating, RatingLock, RatingStep, Season
from league.seasons.plackett_luce import Match, State, rate_night
from league.seasons.tallying import lock_seasons, tally


def rating_list(game: str) -> QuerySet[Rating]:
    """Active members, best first, with the provisional after the rest."""
    ratings = Rating.objects.filter(game=game, player__retired=False, player__is_guest=False)
    provisional = Case(When(matches__lt=PROVISIONAL_MATCHES, then=1), default=0)
    return ratings.select_related("player").order_by(provisional, "-mu", "player_id")


@transaction.atomic
def recompute() -> None:
    """Work out every rating afresh, and every open season's table, as after a merge of players."""
    for season in lock_seasons(Season.objects.values_list("pk", flat=True)):
        tally(season)
    lock_ratings()
    for game in GAMES:
        rate_since(game, None)


def lock_ratings() -> None:
    """After any season's lock, and before any account's."""
    RatingLock.objects.get_or_create(pk=1)
    RatingLock.objects.select_for_update(no_key=True).get(pk=1)


def rate_since(game: str, since: datetime | None, were_rated: Collection[int] = ()) -> None:
    """Under the lock, rate the nights from this moment on: for a new night, one step for each of its players.

    `were_rated` are the players of a night that has since been changed, moved or deleted.
    """
    later = {"night__game": game} | ({"night__held_at__gte": since} if since else {})
    nights, undone = _matches(MatchRank.objects.filter(**later)), RatingStep.objects.filter(**later)
    touched = {
        *were_rated,
        *(pk for matches in nights.values() for match in matches.values() for pk in match),
    }
    undone.delete()
    states, steps = _latest(RatingStep.objects.filter(night__game=game, player__in=touched)), []
    for night_id, matches in nights.items():
        played = rate_night(matches.values(), states)
        steps += [RatingStep(night_id=night_id, player_id=pk, **states[pk]._asdict()) for pk in played]
    RatingStep.objects.bulk_create(steps, batch_size=1000)
    Rating.objects.filter(game=game, **({"player__in": touched} if since else {})).delete()
    Rating.objects.bulk_create(
        (Rating(game=game, player_id=pk, **state._asdict()) for pk, state in states.items()), batch_size=1000
    )


def _latest(steps: QuerySet[RatingStep]) -> dict[int, State]:
    rows = steps.order_by("matches").values_list("player_id", *State._fields)
    return {pk: State(*values) for pk, values in {row[0]: row[1:] for row in rows}.items()}


def _matches(ranks: QuerySet[MatchRank]) -> dict[int, dict[int, Match]]:
    """By night, oldest first, and then by number."""
    nights: defaultdict[int, defaultdict[int, Match]] = defaultdict(lambda: defaultdict(dict))
    in_order = ranks.order_by("night__held_at", "night_id", "match", "rank", "player_id")
    for night_id, match, player_id, rank in in_order.values_list("night_id", "match", "player_id", "rank"):
        nights[night_id][match].setdefault(player_id, rank)
    return dict(nights)
