"""What tournaments register with the club's code: see league/hooks.py."""

from tournaments.desk.hooks import books, members, play, sections, teams  # noqa: F401
