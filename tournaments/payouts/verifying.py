"""Checking each pool against what went in and out of it, in the same few queries however many there are."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from league.ledger.models import Account, Transfer
from league.seasons.models import Result
from tournaments.events.models import Entry, Payment, Tournament
from tournaments.events.pool import POOL_KEY, Pool, pool_from
from tournaments.payouts.models import Payout, Settlement


def _sums(rows: QuerySet, group: str, field: str = "amount") -> Counter[int]:
    return Counter(dict(rows.values_list(group).annotate(total=Sum(field)).order_by()))


def pool_problems() -> Iterator[str]:
    balances = dict(Account.objects.filter(kind=Account.Kind.POOL).values_list("key", "balance"))
    paid_in = _sums(Payment.objects.all(), "entry__tournament")
    paid_out = _sums(Payout.objects.all(), "settlement__tournament")
    fees, added, unclaimed = (
        _sums(Settlement.objects.all(), "tournament", field) for field in ("fee", "added", "unclaimed")
    )
    prizes, now = _prizes(), timezone.now()
    for tournament in Tournament.objects.filter(Q(buy_in__gt=0) | Q(added_chips__gt=0)).order_by("pk"):
        pk, pool = tournament.pk, pool_from(tournament, paid_in[tournament.pk])
        waits = not tournament.is_finished or (
            tournament.settle_at is not None and tournament.settle_at <= now
        )
        posted = Pool(pool.paid_in, added[pk], fees[pk]) if waits else pool
        held, due = balances.get(f"{POOL_KEY}{pk}", 0), posted.total - paid_out[pk] - unclaimed[pk]
        if held != due:
            message = _("The pool of %(tournament)s holds %(held)s, and should hold %(due)s.")
            yield message % {"tournament": tournament, "held": held, "due": due}
        if not waits and (total := prizes[pk] + unclaimed[pk]) != pool.total:
            message = _("The prizes of %(tournament)s add up to %(prizes)s, and its pool is %(pool)s.")
            yield message % {"tournament": tournament, "prizes": total, "pool": pool.total}
    yield from _payout_problems()


def _prizes() -> Counter[int]:
    """Each tournament's prizes: what the season was told, or what a player got if that is more."""
    won = Result.objects.values_list("night__source", "player_id", "chips_won")
    reported = {(source, player): chips for source, player, chips in won.iterator()}
    paid_in, paid_out = _sums(Payment.objects.all(), "entry"), _sums(Payout.objects.all(), "entry")
    totals: Counter[int] = Counter()
    for pk, tournament, player in Entry.objects.values_list("pk", "tournament", "player").iterator():
        chips = reported.get((f"tournament:{tournament}", player))
        totals[tournament] += max(paid_out[pk], 0 if chips is None else chips + paid_in[pk])
    return totals


def _payout_problems() -> Iterator[str]:
    gaps: defaultdict[tuple[int, int], int] = defaultdict(int)
    for posting, player, amount in Payout.objects.values_list(
        "settlement__posting", "entry__player", "amount"
    ):
        gaps[posting, player] += amount
    transfers = Transfer.objects.filter(posting__in=Settlement.objects.values("posting"))
    for posting, source, target, amount in transfers.values_list(
        "posting", "source__player", "target__player", "amount"
    ):
        if source or target:
            gaps[posting, source or target] += amount if source else -amount
    for posting in sorted({posting for (posting, _player), gap in gaps.items() if gap}):
        yield _("Posting %(id)s does not match the prizes recorded for it.") % {"id": posting}
