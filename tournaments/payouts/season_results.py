"""How a finished tournament reaches the season table, the ratings and its players' figures.

`settlement.settle` calls this at the finish, and again after each ruling.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from games.record import read_record, replay
from league.audit.snapshot import snapshot
from league.live import jobs
from league.live.changes import changed
from league.live.models import Job
from league.seasons.awards import update_awards
from league.seasons.models import Figures, Night
from league.seasons.results import record_night
from league.seasons.update_table import lock_seasons
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Tournament
from tournaments.events.seasons import join_season
from tournaments.payouts.feats import save_feats
from tournaments.payouts.models import SeasonFinal
from tournaments.payouts.prizes import Outcome
from tournaments.tables.models import Hand, HandSeat

MAX_HANDS_AT_ONCE = 500


def enter_in_season_table(tournament: Tournament, result: Outcome) -> None:
    """Save a locked tournament's results as its `Night`, which updates the season table and the ratings."""
    if tournament.night_id is None:
        join_season(tournament)
    final = SeasonFinal.objects.filter(tournament=tournament).first()
    night = Night(
        pk=tournament.night_id,
        season=tournament.season,
        division=tournament.division,
        name=tournament.name,
        game=tournament.game,
        held_at=tournament.held_at,
        weight=tournament.weight,
        buy_in=tournament.buy_in,
        is_rehearsal=tournament.kind == tournament.Kind.REHEARSAL,
        is_final=bool(final),
    )
    teams = {line.entry.player_id: line.entry.team_id for line in result.lines}
    tournament.night = record_night(night, result.finishes, result.matches, teams)
    tournament.save(update_fields=["night"])
    _add_figures(tournament)
    save_feats(tournament, night, [line.standing for line in result.lines])
    _update_awards(tournament)
    if final:
        changed(f"season:{final.season_id}")


def _update_awards(tournament: Tournament) -> None:
    update_awards(lock_seasons([tournament.season_id]))


def _add_figures(tournament: Tournament) -> None:
    """Add up each player's hands once, so that no page has to replay them. A long night gets a job."""
    night = Night.objects.get(tournament=tournament)
    if night.figures.exists():
        return
    jobs.drop_job(Job.Kind.FIGURES, tournament.pk)
    if Hand.objects.filter(table__tournament=tournament)[MAX_HANDS_AT_ONCE:].exists():
        jobs.add_job(Job.Kind.FIGURES, tournament.pk)
    else:
        Figures.objects.bulk_create(_figures_of(night, HandSeat.objects.all()))


def run_figures_job(job: Job) -> Iterator[None]:
    with snapshot():
        nights = Night.objects.filter(tournament=int(job.key))
        figures = [one for night in nights for one in _figures_of(night, HandSeat.objects.all())]
    with transaction.atomic():
        tournament = lock_tournament(int(job.key))
        if jobs.finish(job):
            Figures.objects.bulk_create(figures)
            _update_awards(tournament)
    yield


def recount_figures(tournament: Tournament, hand: Hand) -> None:
    """Add up again for the players of a hand that was voided, or that counts again."""
    players = list(hand.seats.values_list("player_id", flat=True))
    if jobs.drop_job(Job.Kind.FIGURES, tournament.pk):
        _add_figures(tournament)
    elif night := Night.objects.filter(tournament=tournament).first():
        night.figures.filter(player__in=players).delete()
        Figures.objects.bulk_create(_figures_of(night, HandSeat.objects.filter(player__in=players)))
        _update_awards(tournament)


def _figures_of(night: Night, hand_seats: QuerySet[HandSeat]) -> list[Figures]:
    if night.is_rehearsal:
        return []
    dealt = Hand.objects.filter(table__tournament__night=night, voided_at=None)
    counted = hand_seats.filter(hand__in=dealt.exclude(posting=None))
    seats = defaultdict(list)
    for hand_id, position, player_id in counted.values_list("hand_id", "position", "player_id"):
        seats[hand_id].append((position, player_id))
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    hands = Hand.objects.filter(pk__in=counted.values("hand"))
    for hand_id, record in hands.values_list("pk", "record").iterator():
        hand = replay(read_record(record))
        for position, player_id in seats[hand_id]:
            counts[player_id].update(hand.counters(position))
    return [Figures(night=night, player_id=pk, counts=own) for pk, own in counts.items()]
