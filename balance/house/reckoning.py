"""A written rule's formulas, worked out for one attack in many trials at once."""

from collections.abc import Callable
from typing import Any

import numpy as np

from balance.dice.codes import DieCode, PerTrial, is_zero
from balance.engine.scenario import MOST_TARGETS
from balance.errors import within
from balance.formula.arithmetic import choose, greatest, highest, least
from balance.games.d6.rule import MOST_HITS
from balance.games.savage.rule import MOST_ROF
from balance.house.fields import BOTTOMLESS, MODIFIERS
from balance.house.values import within_limits
from balance.house.written import LET, Written

WHOLE_ATTACK = ("declares", "attack_bonus", "shots", "dodge_penalty", "jams")

# Where each name's value is found, given the stance, attack or trigger.
_NAMES: dict[str, Callable[[Any], PerTrial]] = {
    "all": lambda _: MOST_TARGETS,
    "skill": lambda attack: attack.scenario.skill,
    "damage": lambda attack: attack.scenario.listed_damage,
    "shooter_strength": lambda attack: attack.scenario.shooter_strength,
    "automatic": lambda attack: attack.scenario.automatic,
    "loaded": lambda attack: least(attack.loaded, BOTTOMLESS),
    "range_level": lambda attack: attack.scenario.range_level,
    "span": lambda attack: highest(attack.space, attack.standing) + 1,
    "rank": lambda attack: attack.rank,
    "space": lambda attack: attack.space,
    "roll": lambda attack: attack.roll,
    "level": lambda attack: attack.scenario.levels.levels_above(0, attack.roll),
    "wild": lambda attack: attack.wild(),
    "number": lambda attack: attack.number,
    "margin": lambda attack: attack.margin,
}


def _each_part(change: Callable[[PerTrial], PerTrial], value: PerTrial) -> PerTrial:
    return DieCode(change(value.dice), change(value.pips)) if isinstance(value, DieCode) else change(value)


def _plain(value: PerTrial) -> PerTrial:
    """What is the same for every target and trial is quicker as a plain number."""
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value


def _first_target(value: PerTrial) -> PerTrial:
    return _plain(value[0] if np.ndim(value) == 2 else value)


def _penalty(code: DieCode) -> PerTrial:
    if np.min(code.dice) >= 0 and np.min(code.pips) >= 0:
        return code
    return _each_part(lambda part: choose(part, code.in_pips > 0, 0), code)


_HELD: dict[str, Callable[[Any], PerTrial]] = {
    "engages": lambda count: least(greatest(count, 1), MOST_TARGETS),
    "rof": lambda rof: least(greatest(rof, 1), MOST_ROF),
    "declares": lambda shots: greatest(shots, 0),
    "shots": lambda shots: greatest(shots, 0),
    "hits": lambda hits: hits if np.asarray(hits).dtype == bool else least(greatest(hits, 0), MOST_HITS),
    "dodge_penalty": _penalty,
}


class Evaluator(dict[str, Any]):
    """The names' values so far. The game's are fetched when first used, unless the rule's own have hidden them."""

    def __init__(self, rule: Any, attack: Any) -> None:
        self.written: Written = rule.Written
        super().__init__({name: getattr(rule, name) for name in self.written.keys})
        self.attack = attack
        self.label = ""  # of the formula in hand
        self.rolls: dict[str, dict[int, PerTrial]] = {}

    def __missing__(self, name: str) -> PerTrial:
        self[name] = _plain(_NAMES[name](self.attack))
        if name in ("level", "wild"):  # the rest of a trace doesn't show these
            self.attack.note(name, self[name])
        return self[name]

    def of(self, label: str, default: Any = None, **given: PerTrial) -> Any:
        """A field's value, held within its bounds. `given` are the names that it alone may use."""
        formula = self.written.formulas.get(label)
        if formula is None:
            return default
        self.label = label
        values = {name: given[name] if name in given and name not in self else self[name] for name in formula.names}
        with within(label):
            value = _each_part(_first_target if label in WHOLE_ATTACK else _plain, formula(values, self))
            if label in MODIFIERS:
                within_limits(value)
        return _HELD[label](value) if label in _HELD else value

    def told(self, label: str, default: Any = None, when: str = "", **given: PerTrial) -> Any:
        """The same, and shown in a trace."""
        value = self.of(label, default, **given)
        if label in self.written.formulas:
            nth = given.get("nth", 1)
            self._note(f"{label} of hit {nth}" if nth > 1 else when + label, value)
        return value

    def _note(self, label: str, value: PerTrial) -> None:
        def standing(part: PerTrial) -> PerTrial:
            return part[self.standing[:, 0]] if np.shape(part)[1:] == (1,) else part

        self.attack.note(label, _each_part(standing, value))

    def after_the_roll(self) -> None:
        for label in self.written.formulas:
            if label.startswith(LET):
                self[label.removeprefix(LET)] = self.told(label)
        if self.written.chart:
            for name, value in self.written.chart.look_up(self.told("chart_by")).items():
                self[name] = value
                self._note(f"chart.{name}", value)

    @property
    def standing(self) -> PerTrial:
        return self.attack.standing

    def rolled(self, code: DieCode, place: int) -> PerTrial:
        made = self.rolls.setdefault(self.label, {})
        if place not in made:
            within_limits(code := _each_part(_first_target, code))
            total = self.attack.dice(code, self.label + (f", roll {len(made) + 1}" if made else ""))
            made[place] = total if is_zero(code.pips) else greatest(total, 0) * (code.dice > 0)
        return made[place]
