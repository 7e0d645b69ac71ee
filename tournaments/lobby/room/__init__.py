"""Pages for the room itself: the projector, what is printed, and who held the bank."""
