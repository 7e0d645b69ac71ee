from tests.nights import play
from tournaments.tables.turns import hand_in_play


def fold_out(table):
    """Play a hand of Seka in which everyone looks, and all who can fold do."""
    while not table.is_idle:
        legal = hand_in_play(table).legal_moves()
        name = next(name for name in ("look", "fold", "bet") if name in legal)
        play(table, f"bet {legal[name][0]}" if name == "bet" else name)
