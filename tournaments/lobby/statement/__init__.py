"""A player's own club chips."""
