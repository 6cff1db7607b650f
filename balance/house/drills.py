"""A written rule as a class of rule like any other, whose drill answers the engine from the formulas."""

from functools import partial
from typing import Any

import numpy as np

from balance.dice.codes import NO_DICE, PerTrial
from balance.engine import checked
from balance.engine.character import BaseRule
from balance.engine.story import BEFORE
from balance.formula import Sort
from balance.formula.arithmetic import least
from balance.games.d6 import rule as d6
from balance.games.d6.rule import Aim, Attack, Fire, Rule, Stance
from balance.games.savage import rule as savage
from balance.games.savage.rule import SavageRule, Trigger, Volley
from balance.house.fields import D6, ROF_SHOTS
from balance.house.reckoning import Evaluator
from balance.house.written import Written
from balance.keys import key


class _Drill:
    written: Written

    def __init__(self, rule: Any) -> None:
        self.rule, self.written = rule, rule.Written
        self.reckoning = partial(Evaluator, rule)
        self.running = partial(checked.running, rule.name)  # the engine names the rule only while it fires
        self.jams = "jams" in self.written.formulas

    def asked(self, attack: Any, label: str, default: PerTrial) -> Any:
        if label not in self.written.formulas:
            return default
        with self.running():
            return self.reckoning(attack).of(label)

    def foreseen(self, label: str, most: int) -> int:
        """A count that is 1 unless it is given: its value where the keys settle it, and otherwise the most."""
        formula = self.written.formulas.get(label)
        settled = not formula or self.written.keys.keys() >= set(formula.names)
        return min(self.asked(None, label, 1), most) if settled else most


class D6Drill(_Drill, d6.Drill):
    def __init__(self, rule: Any) -> None:
        super().__init__(rule)
        self.automatic: bool = self.asked(None, "needs_automatic", True)
        self.sees_wild_die, self.pays_by_width = self.written.uses("wild"), "declares" in self.written.formulas

    def breadth(self, reach: int) -> int:
        return self.foreseen("engages", reach)

    def engages(self, stance: Stance) -> PerTrial:
        return self.asked(stance, "engages", 1)

    def declares(self, stance: Stance) -> PerTrial:
        return self.asked(stance, "declares", 1)

    def aim(self, stance: Stance) -> Aim:
        before = self.reckoning(stance)
        if "engages" in self.written.formulas:
            stance.note(BEFORE + "engages", stance.standing.sum(axis=0, dtype=np.int8))
        with self.running():
            shots = before.told("declares", 1, BEFORE)
            if "shots" not in self.written.formulas:
                _refuse_too_many(shots)
            return Aim(
                shots=shots,
                bonus=before.told("attack_bonus", NO_DICE, BEFORE),
                difficulty=before.told("harder", 0, BEFORE),
            )

    def fire(self, attack: Attack) -> Fire:
        after = self.reckoning(attack)
        after.after_the_roll()
        formulas = self.written.formulas
        hits = after.told("hits") if "hits" in formulas else attack.margin >= 0
        several = "hits" in formulas and formulas["hits"].sort is Sort.NUMBER
        climbs = "damage_bonus" in formulas and "nth" in formulas["damage_bonus"].names
        bonus = after.told("damage_bonus", NO_DICE, nth=1)
        return Fire(
            hit=hits > 0 if several else hits,
            hits=hits if several else 1,
            bonus=bonus,
            later_bonus=(lambda nth: after.told("damage_bonus", nth=nth)) if climbs else None,
            shots=least(after.told("shots"), attack.loaded) if "shots" in formulas else None,
            penalty=after.told("dodge_penalty", NO_DICE),
            jams=after.told("jams", False),
        )


class SavageDrill(_Drill, savage.Drill):
    def breadth(self, reach: int) -> int:
        return self.foreseen("rof", savage.MOST_ROF)

    def declares(self, trigger: Trigger) -> PerTrial:
        return self.asked(trigger, "declares", np.take(ROF_SHOTS, self.asked(trigger, "rof", 1) - 1))

    def fire(self, trigger: Trigger) -> Volley:
        now = self.reckoning(trigger)
        rof = now.told("rof", 1)
        _refuse_too_many(shots := now.told("declares", np.take(ROF_SHOTS, rof - 1)))
        return Volley(
            rof=rof,
            shots=shots,
            bonus=now.told("attack_bonus", 0),
            hits=lambda raises: now.told("hits", 1, raises=raises),
            damage_bonus=lambda raises: now.told("damage_bonus", 0, raises=raises),
            jams_on=lambda ones: now.told("jams", False, ones=ones),
        )


def _refuse_too_many(declared: PerTrial) -> None:
    """In the name of the field that the author wrote."""
    checked.counts(declared, "declares", np.shape(declared))


def rule_class(written: Written) -> type[BaseRule]:
    base, drill = (Rule, D6Drill) if written.game == D6.game else (SavageRule, SavageDrill)
    keys = {
        name: key(each.default, each.help, kind=each.kind, options=written.choices.get(name, ()))
        for name, each in written.keys.items()
    }
    # Keys are in lower case, so none can hide these two.
    return type("WrittenRule", (base,), {**keys, "Written": written, "Drill": drill})
