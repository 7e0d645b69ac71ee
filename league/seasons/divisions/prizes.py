"""How a season's prize pool is shared between its divisions."""

from league.seasons.models import Season


def division_pools(season: Season, pool: int) -> dict[int | None, int]:
    """By division number, or all of it under None for a season without divisions.

    The part of a division in which nobody has a place goes to the others, and odd chips to the highest.
    """
    divisions = list(season.divisions.all())
    if not divisions:
        return {None: pool}
    ranked = set(season.lines.exclude(place=None).values_list("division", flat=True).distinct())
    weights = {one.number: one.prize_share or 0 for one in divisions if one.number in ranked}
    if not any(one.prize_share for one in divisions) or not any(weights.values()):
        weights = dict.fromkeys(weights, 1)
    total = sum(weights.values())
    pools: dict[int | None, int] = {
        number: pool * weight // total for number, weight in weights.items() if weight
    }
    for number in list(pools)[: pool - sum(pools.values())]:
        pools[number] += 1
    return pools
