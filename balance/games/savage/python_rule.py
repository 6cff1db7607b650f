"""`balance.SavageRule`, which a designer subclasses, and its adapter."""

from typing import Any

from balance.engine.character import Matchup
from balance.games.common.adapter import PythonRule, RuleAdapter, Scenario
from balance.games.savage.character import SavageCharacter
from balance.games.savage.keys import FLAT_NAMES, RANGES
from balance.games.savage.rule import Trigger, Volley, VolleyRule


class SavageRule(PythonRule):
    """A Savage Worlds rule. Declare keys with `balance.key` and override `fire`; as it stands it is one shot."""

    def fire(self, trigger: Any) -> Volley:
        return Volley()


class SavageScenario(Scenario):
    """With the figures that follow from the keys, against the first target."""

    def __init__(self, matchup: Matchup) -> None:
        super().__init__(matchup, FLAT_NAMES)
        assert isinstance(matchup.attacker, SavageCharacter) and isinstance(matchup.target, SavageCharacter)
        weapon, body = matchup.attacker.weapon, matchup.target.body
        vars(self).update(
            listed_damage=weapon.damages[min(RANGES[matchup.range], 2)],
            pierced_toughness=body.toughness - min(weapon.ap, body.armour),
        )


class SavageRuleAdapter(RuleAdapter, VolleyRule):
    keys: SavageRule

    def make_scenario(self, matchup: Matchup) -> Scenario:
        return SavageScenario(matchup)

    def resolve(self, trigger: Trigger) -> Volley:
        return self.keys.fire(self.show_to_rule(trigger, trigger.matchup))
