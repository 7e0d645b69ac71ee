"""The history of hands."""
