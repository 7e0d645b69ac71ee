"""Saving a night's results, which updates the season's table and the ratings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from league.players.models import Player
from league.seasons.models import Forfeit, MatchRank, Night, RatingStep, Result
from league.seasons.ratings import lock_ratings, rate_since
from league.seasons.update_table import lock_seasons, update_season_table

Matches = Sequence[Sequence[tuple[int, int]]]
"""Each match is its `(player id, rank)` pairs."""


Teams = Mapping[int, int | None]
"""The id of each player's team, by player id."""


class Finish(NamedTuple):
    player_id: int
    place: int | None
    """None for whoever has no place. They earn nothing, but count in the size of the field."""
    chips_won: int = 0
    """Club chips won less club chips paid."""


@dataclass
class NightWriter:
    """Nights that are written together, so that tables and ratings are worked out once for all."""

    rate_from: dict[str, datetime] = field(default_factory=dict)
    were_rated: set[int] = field(default_factory=set)
    unrated: list[int] = field(default_factory=list)

    def write(
        self, night: Night, finishes: Sequence[Finish], matches: Matches, teams: Teams | None = None
    ) -> Night:
        """Save the night, and replace its earlier results if it has an id.

        Without `teams`, whoever it already lists keeps the team of that day, and the rest take their own.
        """
        sharing = Counter(finish.place for finish in finishes if finish.place is not None)
        ranks = {(number, pk, rank) for number, match in enumerate(matches) for pk, rank in match}
        night.field_size = len(finishes)
        earlier = Night.objects.filter(pk=night.pk).first() if night.pk else None
        night.save()
        if teams is None:
            players = Player.objects.filter(pk__in=[finish.player_id for finish in finishes])
            teams = dict(players.values_list("pk", "team_id"))
            teams |= dict(night.results.values_list("player_id", "team_id")) if earlier else {}
        night.results.all().delete()
        Result.objects.bulk_create(
            Result(
                night=night,
                player_id=pk,
                place=place,
                shared_by=sharing[place],
                chips_won=chips_won,
                team_id=teams.get(pk),
            )
            for pk, place, chips_won in finishes
            if place is not None
        )
        if earlier:
            night.forfeits.all().delete()
        Forfeit.objects.bulk_create(
            Forfeit(night=night, player_id=pk, chips_won=chips_won, team_id=teams.get(pk))
            for pk, place, chips_won in finishes
            if place is None and chips_won
        )
        if earlier:
            stays = (earlier.game, earlier.held_at) == (night.game, night.held_at)
            if stays and ranks == set(night.match_ranks.values_list("match", "player_id", "rank")):
                return night
            self._unrate(earlier)
        self._touch(night)
        night.match_ranks.all().delete()
        MatchRank.objects.bulk_create(
            MatchRank(night=night, match=number, player_id=pk, rank=rank)
            for number, pk, rank in sorted(ranks)
        )
        return night

    def erase(self, night: Night) -> None:
        self._unrate(night)
        night.delete()

    def _unrate(self, night: Night) -> None:
        self._touch(night)
        self.were_rated.update(night.match_ranks.values_list("player_id", flat=True))
        self.unrated.append(night.pk)

    def _touch(self, night: Night) -> None:
        self.rate_from[night.game] = min(night.held_at, self.rate_from.get(night.game, night.held_at))


@contextmanager
def writing_nights(*season_ids: int | None) -> Iterator[NightWriter]:
    """A transaction for writing nights. Pass every season that a night joins or leaves."""
    with transaction.atomic():
        seasons, writer = lock_seasons(season_ids), NightWriter()
        yield writer
        for season in seasons:
            update_season_table(season)
        if writer.rate_from:
            lock_ratings()
            RatingStep.objects.filter(night__in=writer.unrated).delete()
        for game, since in sorted(writer.rate_from.items()):
            rate_since(game, since, writer.were_rated)


def record_night(
    night: Night, finishes: Sequence[Finish], matches: Matches, teams: Teams | None = None
) -> Night:
    """Save the results of a tournament played on the site, and update the season table and the ratings.

    A closed season's table shows a correction only once it is reopened.
    """
    night.played_on_site = True
    left = Night.objects.filter(pk=night.pk).values_list("season_id", flat=True)
    with writing_nights(night.season_id, *left) as writer:
        return writer.write(night, finishes, () if night.is_rehearsal else matches, teams)
