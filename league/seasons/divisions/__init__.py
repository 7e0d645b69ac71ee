"""Divisions: several tables in one season, with players going up and down between seasons."""
