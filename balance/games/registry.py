"""The one list of games."""

from balance.games.common.game import Game
from balance.games.d6.game import D6
from balance.games.savage.game import SavageWorlds

# The first is the game of a study in which nothing tells.
GAMES: list[Game] = [D6(), SavageWorlds()]
