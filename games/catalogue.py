"""The games that can be played, by name."""

from games.bank.game import Bank
from games.protocols import Game
from games.seka.game import Seka

GAMES: dict[str, Game] = {"bank": Bank(), "seka": Seka()}
