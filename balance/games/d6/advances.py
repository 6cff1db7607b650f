"""What Character Points buy between sessions: one more die of each kind, and its price."""

import math

from balance.dice.codes import NO_DICE, DieCode
from balance.games.common.game import Advance
from balance.games.d6.character import D6Character


def list_advances(character: D6Character) -> list[Advance]:
    skill, rule = character.weapon.skill, character.usual.rule
    autofire = getattr(rule.keys, "autofire_dice", None) if rule else None
    changes = {name: {"skill": skill + DieCode(1)} for name in ("base skill", "weapon specialisation")}
    if autofire is not None:
        changes["Autofire specialisation"] = {"autofire_dice": autofire + DieCode(1)}
    return [Advance(name, change, _price_die(skill, autofire or NO_DICE, name)) for name, change in changes.items()]


def _price_die(skill: DieCode, autofire: DieCode, buying: str) -> int:
    """Three pips, each at the price that the pips before it leave."""
    cost = 0
    for pip in range(3):
        raised = DieCode(0, pip)
        own, extra = (skill, autofire + raised) if buying == "Autofire specialisation" else (skill + raised, autofire)
        dice = int(own.carry_pips().dice)
        cost += dice if buying == "base skill" else math.ceil((dice + int(extra.carry_pips().dice)) / 2)
    return max(cost, 1)
