"""Searches for a good seating. Each counts its steps, in whole numbers, and never looks at a clock."""
