"""Savage Worlds, as the engine takes a game."""

from balance.engine.actions import Reload, TakeAim
from balance.engine.encounter import Game
from balance.engine.metrics import OF_EVERY_GAME
from balance.games.savage.attack import SavageFiring
from balance.games.savage.character import SavageCharacter
from balance.games.savage.fighter import SavageFighter
from balance.games.savage.scenario import SavageScenario, SavageSettings

SAVAGE = Game(
    name="Savage Worlds",
    settings=SavageSettings,
    character=SavageCharacter,
    scenario=SavageScenario,
    fighter=SavageFighter,
    doings={"fire": SavageFiring, "reload": Reload, "aim": TakeAim},
    whole_turns=True,
    metrics=(*OF_EVERY_GAME, "p_pour_on", "p_dud", "p_scatter", "shots_wasted", "dice_rolled"),
    fighters_metrics=("p_fallen", "p_first_fallen", "downs", "ammo", "points_spent"),
    plain_rule="rapid-fire",
    books_rule="volley",
    single_shot={"rule": "rapid-fire", "rof": 1, "restraint": False},
    terms="A target is down when it is out of the fight: an Extra at one wound, a Wild Card at four.",
)
