"""Entries, rounds, formats and the schedule."""
