"""Work every stored rating out again, so that a tie gives the mean over the orders that break it."""

from itertools import groupby
from operator import itemgetter

from django.apps.registry import Apps
from django.db import migrations

from league.seasons.plackett_luce import Match, RatingState, rate_night


def rate_again(apps: Apps, _editor: object) -> None:
    ranks, ratings, steps = (
        apps.get_model("seasons", name) for name in ("MatchRank", "Rating", "RatingStep")
    )
    steps.objects.all().delete()
    ratings.objects.all().delete()
    for game in list(ranks.objects.values_list("night__game", flat=True).distinct()):
        in_order = ranks.objects.filter(night__game=game).order_by(
            "night__held_at", "night_id", "match", "rank"
        )
        states: dict[int, RatingState] = {}
        for night_id, rows in groupby(
            in_order.values_list("night_id", "match", "player_id", "rank"), itemgetter(0)
        ):
            matches: dict[int, Match] = {}
            for _night_id, match, player_id, rank in rows:
                matches.setdefault(match, {}).setdefault(player_id, rank)
            played = rate_night(matches.values(), states)
            steps.objects.bulk_create(
                steps(night_id=night_id, player_id=pk, **states[pk]._asdict()) for pk in played
            )
        ratings.objects.bulk_create(
            ratings(game=game, player_id=pk, **state._asdict()) for pk, state in states.items()
        )


class Migration(migrations.Migration):
    dependencies = [("seasons", "0001_initial")]
    operations = [migrations.RunPython(rate_again, migrations.RunPython.noop)]
