"""`balance.Rule`, which a designer subclasses, and its adapter."""

from typing import Any

from balance.dice.codes import DieCode
from balance.engine.character import Matchup
from balance.games.common.adapter import PythonRule, RuleAdapter, Scenario
from balance.games.d6.character import D6Character
from balance.games.d6.fighter import count_scale_dice
from balance.games.d6.keys import FLAT_NAMES, SCALES
from balance.games.d6.rule import Aim, D6Rule, Fire, RolledAttack, SampleShooter


class Rule(PythonRule):
    """A D6 rule. Declare keys with `balance.key`, and override `aim` and `fire`; as it stands it is one shot."""

    def aim(self) -> Aim:
        return Aim()

    def fire(self, attack: Any) -> Fire:
        return Fire(hit=attack.margin >= 0)


class D6Scenario(Scenario):
    """With the figures that follow from the keys, against the first target."""

    def __init__(self, matchup: Matchup) -> None:
        super().__init__(matchup, FLAT_NAMES)
        assert isinstance(matchup.target, D6Character)
        shooter, body = SampleShooter(matchup), matchup.target.body
        weapon, difference = shooter.weapon, SCALES[shooter.weapon.weapon_scale] - SCALES[body.scale]
        larger_by, smaller_by = count_scale_dice(difference), count_scale_dice(-difference)
        penalty = shooter.settings.firearm_penalty
        blunted = weapon.firearm and (body.hightech_armour if penalty == "armour" else penalty == "always")
        vars(self).update(
            levels=shooter.levels,
            range_level=shooter.range_level,
            number=shooter.number,
            listed_damage=shooter.damage,
            vehicle=body.vehicle,
            larger_weapon=larger_by,
            smaller_weapon=smaller_by,
            attack_code=weapon.skill + smaller_by + weapon.accuracy,
            damage_code=shooter.damage + larger_by + weapon.damage_modifier - DieCode.of_dice(int(blunted)),
            resistance_code=body.strength + body.armour + smaller_by,
            settled=shooter.settings.carry_pips,
        )


class D6RuleAdapter(RuleAdapter, D6Rule):
    keys: Rule

    def make_scenario(self, matchup: Matchup) -> Scenario:
        return D6Scenario(matchup)

    def make_aim(self) -> Aim:
        return self.keys.aim()

    def resolve(self, attack: RolledAttack) -> Fire:
        return self.keys.fire(self.show_to_rule(attack, attack.matchup))
