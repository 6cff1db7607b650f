"""West End Games D6, as the engine takes a game."""

from balance.engine.actions import Reload, TakeAim
from balance.engine.encounter import Game
from balance.engine.metrics import OF_EVERY_GAME
from balance.games.d6.character import D6Character
from balance.games.d6.dodging import settle_dodges
from balance.games.d6.fighter import D6Fighter
from balance.games.d6.firing import D6Firing, FullDodge
from balance.games.d6.scenario import D6Scenario, D6Settings

D6 = Game(
    name="D6",
    settings=D6Settings,
    character=D6Character,
    scenario=D6Scenario,
    fighter=D6Fighter,
    doings={"fire": D6Firing, "reload": Reload, "aim": TakeAim, "full-dodge": FullDodge},
    whole_turns=False,
    metrics=(*OF_EVERY_GAME, "p_kill", "kills", "net_damage", "defence_penalty", "rattled", "pinned"),
    fighters_metrics=("p_fallen", "p_killed", "p_first_fallen", "downs", "ammo", "points_spent"),
    plain_rule="single",
    books_rule="single",
    single_shot={"rule": "single"},
    terms="A target is down when it is out of the fight: knocked out, incapacitated, mortally wounded or killed "
    "(a vehicle: severely damaged or destroyed). Killed counts only those killed or destroyed outright.",
    after_declaring=settle_dodges,
)
