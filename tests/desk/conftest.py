from tests.lobby.evening import members, scheduled  # noqa: F401
