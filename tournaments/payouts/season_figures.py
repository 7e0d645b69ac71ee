"""Adding up each player's hands once, when a tournament ends, so that no page has to replay them."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db import transaction
from django.db.models import QuerySet

from games.record import read_record, replay
from league.audit.snapshot import snapshot
from league.live import jobs
from league.live.models import Job
from league.seasons.models import Figures, Night
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Tournament
from tournaments.tables.models import Hand, HandSeat

MAX_HANDS_AT_ONCE = 500


def count_figures(tournament: Tournament) -> None:
    """Call once its night is reported. It does nothing the second time."""
    night = Night.objects.get(tournament=tournament)
    if night.figures.exists():
        return
    jobs.drop_job(Job.Kind.FIGURES, tournament.pk)
    if Hand.objects.filter(table__tournament=tournament)[MAX_HANDS_AT_ONCE:].exists():
        jobs.add_job(Job.Kind.FIGURES, tournament.pk)
    else:
        Figures.objects.bulk_create(_count(night, HandSeat.objects.all()))


def count_in_steps(job: Job) -> Iterator[None]:
    with snapshot():
        nights = Night.objects.filter(tournament=int(job.key))
        figures = [one for night in nights for one in _count(night, HandSeat.objects.all())]
    with transaction.atomic():
        lock_tournament(int(job.key))
        if jobs.finish(job):
            Figures.objects.bulk_create(figures)
    yield


def recount_figures(tournament: Tournament, hand: Hand) -> None:
    """For the players of a hand that was voided, or that counts again."""
    players = list(hand.seats.values_list("player_id", flat=True))
    if jobs.drop_job(Job.Kind.FIGURES, tournament.pk):
        count_figures(tournament)
    elif night := Night.objects.filter(tournament=tournament).first():
        night.figures.filter(player__in=players).delete()
        Figures.objects.bulk_create(_count(night, HandSeat.objects.filter(player__in=players)))


def _count(night: Night, hand_seats: QuerySet[HandSeat]) -> list[Figures]:
    if night.is_rehearsal:
        return []
    dealt = Hand.objects.filter(table__tournament__night=night)
    void = dealt.filter(rulings__kind="void", rulings__undone_by=None)
    counted = hand_seats.filter(hand__in=dealt.exclude(posting=None).exclude(pk__in=void))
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
