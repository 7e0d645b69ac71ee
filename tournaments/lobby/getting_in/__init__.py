"""A player entering, checking in, withdrawing and buying back in by themselves."""
