"""D6 Autofire: shots are declared first and all are fired, hit or miss."""

from typing import Any

import numpy as np

from balance.dice.codes import NO_DICE, Code, DieCode, PerTrial
from balance.engine.per_trial import larger, smaller
from balance.games.d6.firearms import PER_STEP
from balance.games.d6.rule import Aim, Attack, Fire, Rule
from balance.keys import key
from balance.kinds import Whole


class Autofire(Rule):
    recoil_gear: int = key(0, "Lowers each required margin by this much, not below 0.", high=100)

    def eased(self, margin: PerTrial) -> PerTrial:
        return larger(margin - self.recoil_gear, 0)

    def meets(self, attack: Attack, margin: PerTrial) -> PerTrial:
        return attack.margin >= self.eased(margin)


class AtOneTarget(Autofire):
    shots: int = key(9, "Shots declared.", low=1, options=(3, 6, 9, 12))
    shots_per_step: int = key(3, "Shots that each step needs.", low=1, high=100)
    step_bonus: DieCode = key("1D", "The bonus for each step.", kind=PER_STEP)


class ByMargin(Autofire):
    margin_step: int = key(5, "The further margin that each step, or each target of a sweep, needs.", high=100)


class Concentrated(AtOneTarget, ByMargin):
    semi_auto_factor: int = key(2, "Multiplies `margin_step` for a weapon that is not automatic.", low=1, high=10)

    def aim(self) -> Aim:
        return Aim(shots=self.shots)

    def fire(self, attack: Attack) -> Fire:
        margin_step = self.margin_step * (1 if attack.scenario.automatic else self.semi_auto_factor)
        paid_for = self.shots // self.shots_per_step
        earned = (attack.margin + self.recoil_gear) // margin_step if margin_step else paid_for
        hit = attack.margin >= 0
        steps = smaller(earned, paid_for) * hit
        return Fire(hit=hit, bonus=self.step_bonus * steps, steps=steps)


class Spray(AtOneTarget):
    def aim(self) -> Aim:
        return Aim(shots=self.shots, bonus=self.step_bonus * (self.shots // self.shots_per_step), automatic=True)


class Sweep(ByMargin):
    shots_per_space: int = key(3, "Shots for each space of the span.", low=1, high=100)

    def aim(self) -> Aim:
        return Aim(targets=None, shots=0, shots_per_space=self.shots_per_space, automatic=True)

    def fire(self, attack: Attack) -> Fire:
        return Fire(hit=self.meets(attack, attack.rank * self.margin_step))


LEVELS = {
    "light": {"level_shots": 3, "level_margin": 10, "level_damage": DieCode(-1), "extra_damage": NO_DICE},
    "moderate": {"level_shots": 6, "level_margin": 5, "level_damage": NO_DICE, "extra_damage": NO_DICE},
    "heavy": {"level_shots": 9, "level_margin": 0, "level_damage": NO_DICE, "extra_damage": DieCode(1)},
}


class Saturation(Autofire):
    level: str = key(
        "moderate", "Sets the keys whose default is by level.", choices=tuple(LEVELS), options=tuple(LEVELS)
    )
    min_spaces: int = key(5, "Shots are paid for at least this many spaces.", low=1, high=100)
    level_shots: int = key(None, "Shots a space: 3, 6 or 9.", kind=Whole(1, 100), unset="by level")
    level_margin: int = key(None, "The margin to hit: 10, 5 or 0.", kind=Whole(0, 100), unset="by level")
    level_damage: DieCode = key(None, "Added to damage: -1D when light.", kind=Code(10, True, True), unset="by level")
    extra_damage: DieCode = key(None, "More damage at `extra_margin`: 1D when heavy.", kind=PER_STEP, unset="by level")
    extra_margin: int = key(10, "The margin that earns `extra_damage`.", high=100)

    def _settle(self) -> dict[str, Any]:
        return {name: value for name, value in LEVELS[self.level].items() if getattr(self, name) is None}

    def aim(self) -> Aim:
        return Aim(
            targets=None,
            shots=0,
            shots_per_space=self.level_shots,
            min_spaces=self.min_spaces,
            automatic=True,
        )

    def fire(self, attack: Attack) -> Fire:
        extra = self.extra_damage * self.meets(attack, self.extra_margin).astype(np.int32)
        return Fire(hit=self.meets(attack, self.level_margin), bonus=self.level_damage + extra)
