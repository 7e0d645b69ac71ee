"""A table's hands and moves. It knows nothing of formats."""
