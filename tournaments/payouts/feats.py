"""A night's longest banks and comebacks, for the season's awards. No card is read, and no hand replayed."""

from collections import Counter
from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import QuerySet

from league.seasons.awards import write_awards
from league.seasons.models import AwardKind, Feat, Night
from league.seasons.update_table import lock_seasons
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Tournament
from tournaments.events.scores import Score
from tournaments.events.standings import Standing, standings
from tournaments.tables.models import Hand

SHORTEST_BANK = 2
OLD_NIGHTS_AT_ONCE = 25


def save_feats(tournament: Tournament, night: Night, rows: Sequence[Standing]) -> None:
    """Under the finished tournament's lock. Only those who have a place have any."""
    night.feats.all().delete()
    if night.is_rehearsal:
        return
    places = {row.entry.player_id: row.place for row in rows if row.place is not None}
    banks, halfway = _longest_banks(tournament), _scores_halfway(tournament, rows)
    scores = [halfway[pk] for pk in places if pk in halfway]
    feats = []
    for pk, place in places.items():
        if banks[pk] >= SHORTEST_BANK:
            feats.append(Feat(night=night, player_id=pk, kind=AwardKind.BANK, value=banks[pk]))
        if pk in halfway and (climb := 1 + sum(score > halfway[pk] for score in scores) - place) > 0:
            feats.append(Feat(night=night, player_id=pk, kind=AwardKind.COMEBACK, value=climb))
    Feat.objects.bulk_create(feats, batch_size=500)


def _played(tournament: Tournament) -> QuerySet[Hand]:
    return Hand.objects.filter(table__tournament=tournament).exclude(posting=None)


def _longest_banks(tournament: Tournament) -> Counter[int]:
    """By player id. A voided hand neither lengthens a run nor breaks it."""
    longest: Counter[int] = Counter()
    if "banked" not in tournament.engine.counter_labels:
        return longest
    hands = _played(tournament).order_by("table", "number")
    run, last = 0, None
    for table, banker, reason, voided in hands.values_list("table", "dealer", "dealer_reason", "voided_at"):
        if (table, banker) != last or reason != "won":
            run, last = 0, (table, banker)
        run += voided is None
        longest[banker] = max(longest[banker], run)
    return longest


def _scores_halfway(tournament: Tournament, rows: Sequence[Standing]) -> Mapping[int, Score]:
    """By player id, after half of the rounds or, where there is only one, after half of the hands.

    Whoever missed one of those rounds is left out: catching up on an absence is no comeback.
    """
    rounds = max((len(row.rounds) for row in rows), default=0) + any(row.final for row in rows)
    if half := rounds // 2:
        return {
            row.entry.player_id: sum(one.score for one in row.rounds[:half])
            for row in rows
            if not any(one.note in ("missed", "left", "timed_out") for one in row.rounds[:half])
        }
    hands = _played(tournament).filter(voided_at=None).order_by("ended_at", "pk")
    won: Counter[int] = Counter()
    for players, began, ended in hands.values_list("players", "record__stacks", "stacks")[
        : hands.count() // 2
    ]:
        seats = zip(players, began, ended or began, strict=True)
        won.update({pk: after - before for pk, before, after in seats if pk})
    return won


def count_old_nights() -> None:
    """Count a few of the nights that were stored before there were awards, the latest first."""
    waiting = Night.objects.filter(awaits_awards=True).order_by("-held_at")
    batch = dict(waiting.values_list("pk", "season")[:OLD_NIGHTS_AT_ONCE])
    for pk in Tournament.objects.filter(night__in=batch).values_list("pk", flat=True):
        with transaction.atomic():
            tournament = lock_tournament(pk)
            if tournament.night:
                save_feats(tournament, tournament.night, standings(tournament))
    if batch:
        with transaction.atomic():
            for season in lock_seasons(batch.values()):
                write_awards(season)
            Night.objects.filter(pk__in=batch).update(awaits_awards=False)
