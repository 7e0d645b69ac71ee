"""Adding up each player's hands once, when a tournament ends, so that no page has to replay them."""

from collections import Counter, defaultdict

from games.record import read_record, replay
from league.seasons.models import Figures, Night
from tournaments.events.models import Tournament
from tournaments.tables.models import Hand, HandSeat


def count_figures(tournament: Tournament) -> None:
    """Call once its night is reported. No ruling changes the cards, so this is not done twice."""
    night = Night.objects.get(source=tournament.topic)
    if night.is_rehearsal or night.figures.exists():
        return
    hands = Hand.objects.filter(table__group=tournament.topic).exclude(posting=None)
    seats = defaultdict(list)
    rows = HandSeat.objects.filter(hand__in=hands).values_list("hand_id", "position", "player_id")
    for hand_id, position, player_id in rows:
        seats[hand_id].append((position, player_id))
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for hand_id, record in hands.values_list("pk", "record").iterator():
        hand = replay(read_record(record))
        for position, player_id in seats[hand_id]:
            counts[player_id].update(hand.counters(position))
    Figures.objects.bulk_create(Figures(night=night, player_id=pk, counts=own) for pk, own in counts.items())
