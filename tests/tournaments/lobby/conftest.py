from tests.tournaments.lobby.evening import members, scheduled  # noqa: F401
