"""Bots playing through the use cases: `rehearse` and the demo."""
