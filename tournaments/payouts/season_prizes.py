"""A season's own prizes: a fixed sum, and a share of the fees.

Until the prizes are paid the fixed sum is not issued, and the fees stay with the club's chips.
"""

from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Min, Q, Sum
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.accounts import house, issuer, member_accounts, open_account
from league.ledger.models import CLUB_CHIPS, Account, Reason, Transfer
from league.ledger.posting import post, signed_leg
from league.live.changes import changed
from league.places import places
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused, require_valid
from league.seasons.divisions.lineup import Lineup
from league.seasons.divisions.prizes import division_pools
from league.seasons.lifecycle import lock_open_season, lock_season
from league.seasons.models import Division, Season
from league.seasons.team_table import season_team_standings
from tournaments.events.models import Entry, Tournament
from tournaments.payouts.models import SeasonPayment, SeasonPool, SeasonPrize, Settlement
from tournaments.payouts.team_prizes import TeamPrize, shares_of_players, team_prizes
from tournaments.planning.prizes import default_shares, parse_shares, split_pool


class Prize(NamedTuple):
    player: Player
    place: int | None
    amount: int
    paid: int
    division: Division | None = None
    team_prize: int = 0
    """The part of the amount that comes from a team's prize."""

    @property
    def due(self) -> int:
        """Negative if they were paid more than the table now gives."""
        return self.amount - self.paid


class SeasonPrizes(NamedTuple):
    fees: int = 0
    pool: int = 0
    prizes: tuple[Prize, ...] = ()
    """For those who win something or were paid something, best first."""
    added: int = 0
    """The part of the pool that is the fixed sum."""
    teams: tuple[TeamPrize, ...] = ()
    """The team table, with what each team wins."""
    divisions: tuple[tuple[Division, int], ...] = ()
    """Each with its part of the pool."""

    @property
    def for_teams(self) -> int:
        return sum(prize.amount for prize in self.teams)

    @property
    def from_fees(self) -> int:
        return self.pool - self.added

    @property
    def is_due(self) -> bool:
        return any(prize.due for prize in self.prizes)

    @property
    def fingerprint(self) -> str:
        return fingerprint_of([(p.player.pk, p.amount, p.paid) for p in self.prizes])


@transaction.atomic
def set_season_pool(
    season: Season,
    *,
    fee_share: Decimal = Decimal(),
    added_chips: int | None = 0,
    shares: str = "",
    team_share: int | None = None,
    team_shares: str = "",
    by: Actor,
) -> None:
    require_role(by, Role.ORGANISER)
    season = lock_open_season(season)
    pool = SeasonPool.objects.filter(season=season).first() or SeasonPool(season=season)
    pool.fee_share, pool.added_chips, pool.shares = fee_share, added_chips or 0, shares.strip()
    pool.team_share, pool.team_shares = team_share, team_shares.strip()
    require_valid(pool, ["fee_share", "added_chips", "shares", "team_share", "team_shares"])
    if team_share and not season.team_best:
        raise Refused(_("Team prizes need a team table. Say how many players count for a team."), "invalid")
    for text in filter(None, (pool.shares, pool.team_shares)):
        parse_shares(text)
    pool.save()
    act = gettext_noop("Set a season's prizes")
    details = {name: getattr(pool, name) for name in ("added_chips", "shares", "team_share", "team_shares")}
    record(by, act, season, fee_share=f"{float(fee_share):g}", **details)
    changed(f"season:{season.pk}")


def season_prizes(season: Season) -> SeasonPrizes:
    """The prizes that the season table gives as it stands. Nothing is written."""
    rules = SeasonPool.objects.filter(season=season).first()
    if rules is None:
        return SeasonPrizes()
    fees = Settlement.objects.filter(tournament__season=season).aggregate(sum=Sum("fee", default=0))["sum"]
    pool = rules.added_chips + int(fees * rules.fee_share // 100)
    placed = {
        pk: place for pk, place in season.lines.order_by("-pk").values_list("player_id", "place") if place
    }
    for_teams = pool * (rules.team_share or 0) // 100
    teams = team_prizes(season_team_standings(season), for_teams, rules.team_shares)
    of_team = shares_of_players(teams, season.team_best or 1)
    lineup, amounts = Lineup(season), +of_team
    parts = division_pools(season, pool - of_team.total())
    for number, part in parts.items():
        own = {pk: place for pk, place in placed.items() if lineup.number_of(pk) == number}
        amounts += _split(season, part, rules.shares, own, lineup)
    rows = SeasonPrize.objects.filter(payment__season=season).values_list("player_id")
    paid = Counter(dict(rows.annotate(sum=Sum("amount"))))
    players = Player.objects.filter(pk__in=amounts + paid)
    prizes = [
        Prize(
            one,
            placed.get(one.pk),
            amounts[one.pk],
            paid[one.pk],
            lineup.division(lineup.number_of(one.pk)),
            of_team[one.pk],
        )
        for one in players
    ]
    prizes.sort(key=lambda p: (lineup.number_of(p.player.pk) or 0, p.place is None, p.place, p.player.pk))
    divisions = tuple((one, parts.get(number, 0)) for number, one in lineup.divisions.items())
    return SeasonPrizes(fees, pool, tuple(prizes), rules.added_chips, tuple(teams), divisions)


def season_team_table(season: Season) -> list[TeamPrize]:
    """The season's team table as it stands, with what each team would win."""
    if not season.team_best:
        return []
    return list(season_prizes(season).teams) or team_prizes(season_team_standings(season), pool=0, shares="")


def _split(season: Season, pool: int, shares: str, placed: dict[int, int], lineup: Lineup) -> Counter[int]:
    """`placed` is all of one division, or of a season that has none."""
    if not (placed and pool):
        return Counter()
    percentages = parse_shares(shares) if shares else default_shares(_field_size(season, placed, lineup))
    # Only those in paid places affect the split, so the others are not read.
    winners = Player.objects.filter(pk__in=[pk for pk, place in placed.items() if place <= len(percentages)])
    # The last odd chip goes to the earlier entry, which in a season is the earlier first night.
    first_night = Min("results__night__held_at", filter=Q(results__night__season=season))
    began = dict(winners.annotate(began=first_night).values_list("pk", "began"))
    order = sorted(began, key=lambda pk: (began[pk] is not None, began[pk], pk))
    amounts = split_pool(pool, percentages, places([-placed[pk] for pk in order]))
    return Counter(dict(zip(order, amounts, strict=True)))


def _field_size(season: Season, placed: dict[int, int], lineup: Lineup) -> int:
    """Those who have a place, and those who would have one but for a disqualification."""
    finished = season.tournaments.filter(status=Tournament.Status.FINISHED)
    lost = Entry.objects.filter(tournament__in=finished, disqualified=True, outside_field=False)
    # Guests are in no season, nor is a former guest in one that had closed when they joined.
    lost = lost.filter(player__is_event_guest=False).exclude(
        player__guest_until__gte=F("tournament__night__held_at")
    )
    division = lineup.number_of(next(iter(placed)))
    others = (pk for pk in lost.values_list("player_id", flat=True) if pk not in placed)
    played = Counter(pk for pk in others if lineup.number_of(pk) == division)
    played.update(dict(season.lines.filter(player__in=list(played)).values_list("player_id", "played")))
    return len(placed) + sum(count >= season.least_played for count in played.values())


def pool_key(season_id: int) -> str:
    return f"season-pool:{season_id}"


def _issued_into(pool_id: int) -> int:
    """What earlier payments issued as the fixed sum."""
    transfers = Transfer.objects.filter(Q(source=pool_id) | Q(target=pool_id), reason=Reason.ADDED)
    return sum(one.amount if one.target_id == pool_id else -one.amount for one in transfers)


@transaction.atomic
def pay_season_prizes(season: Season, *, by: Actor, previewed: str = "") -> SeasonPrizes:
    """Post what differs from what was paid before. `previewed` is the `fingerprint` that was agreed to."""
    require_role(by, Role.TREASURER)
    season = lock_season(season)
    if not season.is_closed:
        raise Refused(_("A season's prizes can be paid once the organiser has closed it."), "season_open")
    sheet = season_prizes(season)
    if not sheet.is_due:
        raise Refused(_("There is nothing left to pay here."), "nothing_to_pay")
    require_as_previewed(previewed, sheet.fingerprint)
    moving, earlier = [prize for prize in sheet.prizes if prize.due], season.payments.count()
    pool = open_account(pool_key(season.pk), Account.Kind.POOL, CLUB_CHIPS, label=season.name).pk
    accounts = member_accounts(prize.player.pk for prize in moving)
    to_issue = (sheet.added if any(prize.amount for prize in sheet.prizes) else 0) - _issued_into(pool)
    legs = [
        signed_leg(issuer().pk, pool, to_issue, Reason.ADDED),
        signed_leg(house().pk, pool, sum(prize.due for prize in moving) - to_issue, Reason.FEE),
    ]
    legs += [
        signed_leg(pool, accounts[prize.player.pk], prize.due, Reason.RULING if prize.paid else Reason.PRIZE)
        for prize in moving
    ]
    posting = post(f"season:{season.pk}:{earlier + 1}", season.name, legs, by=by, may_owe=bool(earlier))
    payment = SeasonPayment.objects.create(
        season=season, posting=posting, pool=sum(prize.amount for prize in sheet.prizes)
    )
    SeasonPrize.objects.bulk_create(
        SeasonPrize(payment=payment, player=p.player, amount=p.due) for p in moving
    )
    record(by, gettext_noop("Paid a season's prizes"), season, chips={p.player.pk: p.due for p in moving})
    changed(f"season:{season.pk}", *(f"player:{prize.player.pk}" for prize in moving))
    return sheet
