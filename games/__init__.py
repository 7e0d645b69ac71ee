"""The card games. Standard library only: no I/O, no clock, and no randomness inside a hand."""
