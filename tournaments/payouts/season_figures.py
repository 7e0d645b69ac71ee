"""Adding up each player's hands once, when a tournament ends, so that no page has to replay them."""

from collections import Counter, defaultdict

from django.db.models import QuerySet

from games.record import read_record, replay
from league.seasons.models import Figures, Night
from tournaments.events.models import Tournament
from tournaments.tables.models import Hand, HandSeat


def count_figures(tournament: Tournament) -> None:
    """Call once its night is reported. It does nothing the second time."""
    night = Night.objects.get(source=tournament.topic)
    if not night.figures.exists():
        _count(night, HandSeat.objects.all())


def recount_figures(tournament: Tournament, hand: Hand) -> None:
    """For the players of a hand that was voided, or that counts again."""
    players = list(hand.seats.values_list("player_id", flat=True))
    if night := Night.objects.filter(source=tournament.topic).first():
        night.figures.filter(player__in=players).delete()
        _count(night, HandSeat.objects.filter(player__in=players))


def _count(night: Night, hand_seats: QuerySet[HandSeat]) -> None:
    if night.is_rehearsal:
        return
    dealt = Hand.objects.filter(table__group=night.source)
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
    Figures.objects.bulk_create(Figures(night=night, player_id=pk, counts=own) for pk, own in counts.items())
