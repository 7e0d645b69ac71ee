"""The club. It knows nothing of tournaments."""
