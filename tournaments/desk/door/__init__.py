"""Check-in, walk-ins, scorers, and confirming a round of real cards."""
