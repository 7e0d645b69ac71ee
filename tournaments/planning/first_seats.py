"""The order of seats. Seat 0 banks or deals first, so it is shared out; the others go by lot."""

from collections import Counter, deque
from collections.abc import Sequence

from tournaments.planning.lot import Lot
from tournaments.planning.meetings import PlayedRound


def order_seats(
    rounds: Sequence[Sequence[Sequence[int]]], history: Sequence[PlayedRound], lot: Lot
) -> list[list[list[int]]]:
    """The same tables, with seat 0 as evenly shared as they allow, counting the rounds already played."""
    plan = [[lot.shuffled(table) for table in tables] for tables in rounds]
    firsts = Counter(table[0] for played in history for table in played.tables if table)
    led: dict[int, list[list[int]]] = {player: [] for tables in plan for table in tables for player in table}
    dead_ends: set[tuple[int, int]] = set()
    for tables in plan:
        for table in tables:
            chain = _chain_to_fewest_first_seats(table, firsts, led, dead_ends)
            firsts[chain[0][1]] += 1
            for changed, player in chain:
                if changed is not table:
                    led[changed[0]] = [other for other in led[changed[0]] if other is not changed]
                changed.remove(player)
                changed.insert(0, player)
                led[player].append(changed)
    return plan


def _chain_to_fewest_first_seats(
    table: list[int], firsts: Counter[int], led: dict[int, list[list[int]]], dead_ends: set[tuple[int, int]]
) -> list[tuple[list[int], int]]:
    """The tables whose seat 0 changes, each with its new player, the last of the chain first.

    A player takes this table's seat 0 and gives up one at another table, whose new holder may do the same.
    Only the last player gains a first seat. Choosing the reachable player who has had the fewest keeps the
    sharing optimal (it is a semi-matching), so no reachable player is ever more than one behind.
    """
    least = min(table, key=firsts.__getitem__)
    level = firsts[least]
    offered_by = {player: table for player in table if firsts[player] == level}
    queue = deque(offered_by)
    while queue:
        giver = queue.popleft()
        for other in () if (giver, level) in dead_ends else led[giver]:
            for player in other:
                if firsts[player] < level:
                    chain = [(other, player)]
                    while other is not table:
                        player, other = other[0], offered_by[other[0]]
                        chain.append((other, player))
                    return chain
                if firsts[player] == level and player not in offered_by:
                    offered_by[player] = other
                    queue.append(player)
    # Counts never fall, so these players need not be searched again until their own have risen.
    dead_ends.update((player, level) for player in offered_by)
    return [(table, least)]
