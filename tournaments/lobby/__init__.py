"""Pages for players and visitors."""
