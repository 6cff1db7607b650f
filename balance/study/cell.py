"""A cell: one variant with one value for every key."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balance.combat.encounter import Encounter, Orders
from balance.combat.metrics import THEIRS
from balance.errors import InputError, quoted, within
from balance.keys import Key, keys_of
from balance.study.armoury import Armoury
from balance.study.rulebook import Entry, find_rule

WHOLE_FIGHT = ("rounds", "initiative")
# Two ways to say one thing. The more particular level of a study wins.
_RIVALS = {"targets": "layout", "layout": "targets", "range": "distance", "distance": "range"}


def overridden(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    rivals = {side + rival for side in ("", THEIRS) for name, rival in _RIVALS.items() if side + name in changes}
    return {**{name: value for name, value in base.items() if name not in rivals}, **changes}


def keys_taken(ours: Entry, theirs: Entry | None) -> dict[str, Key]:
    """The keys that have a say in a fight between two rules."""
    if not theirs:
        return dict(ours.keys)
    inherited = {name: each for name, each in theirs.keys.items() if each.ruling}
    own = {THEIRS + name: each for name, each in theirs.keys.items() if name not in WHOLE_FIGHT}
    return {**inherited, **ours.keys, **own}


def _armed(entry: Entry, given: dict[str, Any], armoury: Armoury) -> dict[str, Any]:
    """The keys given, over those of the weapon."""
    if entry.keys["weapon"].read("weapon", given.get("weapon")) is None:
        return given
    weapon = armoury.find(given["weapon"])
    if weapon.game != entry.game.name:
        raise InputError(
            f"weapon = {quoted(weapon.name)}: a {weapon.game} weapon, but {entry.name} is a {entry.game.name} rule"
        )
    return {**weapon.keys(), **given}


def _orders(entry: Entry, keys: Mapping[str, Any]) -> Orders:
    scenario = entry.game.scenario(**{name: keys[name] for name in keys_of(entry.game.scenario) if name in keys})
    if "range" in keys and scenario.distance is not None:
        raise InputError(f"range = {quoted(keys['range'])} and distance = {scenario.distance}: give only one of them")
    if "targets" in keys and entry.keys["targets"].read("targets", keys["targets"]) != scenario.targets:
        raise InputError(f"targets = {keys['targets']} and layout = {quoted(scenario.layout)} disagree; give only one")
    return Orders(scenario, entry.rule(**{name: keys[name] for name in keys_of(entry.rule) if name in keys}))


def resolve(given: Mapping[str, Any], armoury: Armoury) -> Encounter:
    """The encounter for some keys. Those that neither side's rule takes are passed over."""
    entry = find_rule(given["rule"])
    ours = _orders(entry, _armed(entry, dict(given), armoury))
    if THEIRS + "rule" not in given:
        return Encounter(entry.game, ours)
    with within("return_fire"):
        enemy = find_rule(given[THEIRS + "rule"])
        own = {name.removeprefix(THEIRS): value for name, value in given.items() if name.startswith(THEIRS)}
        keys = _armed(enemy, own, armoury)
        inherited = {name: given[name] for name, each in enemy.keys.items() if each.ruling and name in given}
        # At a known distance, their own weapon's bands decide their range.
        where = "distance" if ours.scenario.distance is not None and "bands" in keys else "range"
        inherited[where] = getattr(ours.scenario, where)
        return Encounter(entry.game, ours, _orders(enemy, overridden(inherited, keys)))


@dataclass(frozen=True, eq=False)
class Cell:
    variant: str
    swept: Mapping[str, Any]  # the combination, as tables show it
    given: Mapping[str, Any]  # every key that the study gives, with return fire's as `return_fire.KEY`
    armoury: Armoury
    encounter: Encounter
    unavailable: str

    @classmethod
    def of(cls, variant: str, swept: Mapping[str, Any], given: Mapping[str, Any], armoury: Armoury) -> "Cell":
        encounter = resolve(given, armoury)
        return cls(variant, swept, given, armoury, encounter, encounter.unavailable)

    def changed(self, changes: Mapping[str, Any]) -> "Cell":
        return Cell.of(self.variant, self.swept, overridden(self.given, changes), self.armoury)

    @property
    def keys(self) -> dict[str, Key]:
        theirs = self.encounter.theirs
        return keys_taken(find_rule(self.given["rule"]), find_rule(self.given[THEIRS + "rule"]) if theirs else None)

    def value(self, name: str) -> Any:
        """A key's value here as tables show it, or None when the key has no say."""
        if name in self.swept:
            return self.swept[name]
        bare = name.removeprefix(THEIRS)
        sides = [self.encounter.theirs] if bare != name else [self.encounter.ours, self.encounter.theirs]
        for orders in filter(None, sides):
            if bare == "rule":
                return orders.rule.name
            for holder in (orders.rule, orders.scenario):
                each = keys_of(type(holder)).get(bare)
                if each and (orders is sides[0] or each.ruling):
                    return each.show(getattr(holder, bare))
        weapon = self.given.get(name) if bare == "weapon" else None
        return None if str(weapon).lower() == "none" else self.armoury.find(weapon).name

    def fits(self, where: Mapping[str, Any]) -> bool:
        """In this situation, as far as the keys that this variant sweeps go."""
        return all(self.swept.get(name, value) == value for name, value in where.items())
