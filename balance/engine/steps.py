"""Passes a step's value through the traits of whoever it belongs to, who may be somebody else in each trial."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from balance.dice.codes import DieCode, PerTrial
from balance.dice.luck import Purpose
from balance.dice.plain import roll_plain_dice
from balance.engine.character import SideSpec
from balance.engine.events import Snapshot
from balance.engine.per_trial import anywhere, both, either, one_of, varies
from balance.engine.stats import make_arrays, pick_from_arrays
from balance.engine.traits import USUAL, Step, StepFormula, Trait, Value
from balance.errors import InputError, at_title, within
from balance.formula.limits import check_limits

if TYPE_CHECKING:
    from balance.engine.fighter import Fighter


class _Link(NamedTuple):
    """One trait in a chain, with its keys by cell and place."""

    trait: Trait
    keys: Mapping[str, Value]


class _Chain(NamedTuple):
    """The traits that change one step for some of a side, in their order."""

    links: list[_Link]
    holders: PerTrial  # by place, whether they are his


class SideTraits(dict[str, list[_Chain]]):
    """For each step that anybody on a side changes, the different chains of traits that do so."""

    def __init__(self, specs: Sequence[SideSpec]) -> None:
        self.specs, groups = specs, specs[0].groups
        self.changed: dict[str, set[int]] = {}  # the cells in which each trait has changed anything
        self._told: set[object] = set()
        for step in {step for his in groups if his.count for trait in his.traits for step in trait.steps}:
            alike: dict[tuple[object, ...], list[int]] = {}
            for group, his in enumerate(groups):
                if his.count and (shapes := tuple(each.shape for each in his.traits if step in each.steps)):
                    alike.setdefault(shapes, []).append(group)
            self[step] = [self._make_chain(step, holders) for holders in alike.values()]

    def _make_chain(self, step: str, holders: list[int]) -> _Chain:
        group_at = self.specs[0].group_at
        # The others' places are filled with the first holder's keys, and their results are not used.
        row = [spec.groups[group if group in holders else holders[0]] for spec in self.specs for group in group_at]
        links = []
        for same in zip(*([each for each in his.traits if step in each.steps] for his in row), strict=True):
            keys = {name: make_arrays([each.keys[at][1] for each in same]) for at, (name, _) in enumerate(same[0].keys)}
            links.append(_Link(same[0], keys))
        return _Chain(links, make_arrays([group in holders for group in group_at]))

    def take(self, fighter: "Fighter", name: str, usual: Value, occasion: "Occasion") -> Value:
        value = usual
        for chain in self[name]:
            if anywhere(holds := pick_from_arrays(chain.holders, fighter.place)):
                changed = usual
                for link in chain.links:
                    before, changed = changed, _Names(fighter, name, link, changed, occasion).work_out()
                    self._note(fighter, name, link.trait, before, changed, both(holds, occasion.counts))
                value = either(holds if varies(holds) else bool(holds), changed, value)  # type: ignore[type-var]
        return value

    def _note(self, fighter: "Fighter", step: str, trait: Trait, before: Value, after: Value, counts: PerTrial) -> None:
        cells, is_told = self.changed.setdefault(trait.name, set()), fighter.trials.story is not None
        if (len(cells) == len(self.specs) and not is_told) or not fighter:
            return
        if anywhere(differs := both(counts, _differs(before, after))):
            cell = fighter.trials.only(differs).cell
            cells.update(np.unique(cell).tolist())
            # A step such as a wound penalty is asked for many times in one action, and is told once.
            moment = is_told and (fighter.trials.purpose, repr((fighter.place, before, after)), step, trait.name)
            if moment and moment not in self._told:
                self._told.add(moment)
                fighter.record(tell_step, fighter, trait.name, step, fighter.steps[step], before, after)


def _differs(before: Value, after: Value) -> PerTrial:
    if isinstance(before, DieCode) and isinstance(after, DieCode):
        return one_of(before.dice != after.dice, before.pips != after.pips)
    return before != after


def tell_step(fighter: Snapshot, trait: str, name: str, step: Step, before: Value, after: Value) -> str:
    was, now = (each if isinstance(each, DieCode) else step.words.get(int(each), each) for each in (before, after))
    return f"  {trait} changes {fighter}'s {name} from {was} to {now}."


class Occasion(NamedTuple):
    """All about one taking of a step that is not the fighter's own."""

    foe: "Fighter | None"
    counts: PerTrial  # the trials in which the value will be used
    luck: Purpose  # tells this hit's rolls from those of the action's other hits
    names: Mapping[str, Value]


class _Names(dict[str, Value]):
    """The values that one trait's formula sees. The game's are fetched when they are first used."""

    standing = True

    def __init__(self, fighter: "Fighter", step: str, link: _Link, usual: Value, occasion: Occasion) -> None:
        self.fighter, self.step, self.link, self.occasion, self.label = fighter, step, link, occasion, step
        self[USUAL] = usual

    def __missing__(self, name: str) -> Value:
        fighter = self.fighter
        if name in self.link.keys:
            value: Value = pick_from_arrays(self.link.keys[name], fighter.stat_index)
        elif name in self.occasion.names:
            value = self.occasion.names[name]
        else:
            known = fighter.step_names[name]
            is_attacker = fighter.steps[self.step].of_attacker
            of_foe = not is_attacker if known.of_attacker else known.of_foe
            attacks = is_attacker != of_foe
            read = known.read_of_attacker if attacks and known.read_of_attacker else known.read
            assert read
            value = read(self.occasion.foe if of_foe else fighter)
        self[name] = value
        return value

    def work_out(self) -> Value:
        trait = self.link.trait
        try:
            return self._evaluate(trait.steps[self.step])
        except InputError:
            with within(at_title("trait", trait.name)), within(self.label):
                raise

    def _evaluate(self, step: StepFormula) -> Value:
        for name, formula in step.lets:
            self.label = f"let.{name}"
            self[name] = formula(self, self)
        self.label = self.step
        value: Value = step.formula(self, self)
        if value is not (usual := self[USUAL]):
            check_limits(value)
        # What follows a roll may count on an array, though a formula such as "3" gives none.
        return np.full(usual.shape, value, np.int32) if varies(usual) and isinstance(value, int) else value

    def rolled(self, code: DieCode, place: int) -> PerTrial:
        check_limits(code)
        purpose = ("trait", self.link.trait.name, self.step, self.label, place, *self.occasion.luck)
        return roll_plain_dice(lambda table, row: self.fighter.trials.roll(purpose, table, row), code)
