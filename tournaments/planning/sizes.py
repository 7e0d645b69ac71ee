"""How many tables a field needs, and how many sit at each."""


def table_sizes(players: int, table_size: int) -> list[int]:
    """The fewest tables, as even as can be, largest first. A player left over has a bye and no table."""
    if table_size < 2:
        raise ValueError("A table seats at least two.")
    if players < 2:
        return []
    if table_size == 2:
        return [2] * (players // 2)
    tables = -(-players // table_size)
    smaller, larger_tables = divmod(players, tables)
    return [smaller + 1] * larger_tables + [smaller] * (tables - larger_tables)
