"""The flat form, which is shorthand for two sides of equals: our fire at them, and maybe theirs at us."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from balance.engine.character import BaseRule, Character, RoundPlan, SideSpec
from balance.engine.encounter import Encounter
from balance.engine.metrics import PARTY, THEIRS
from balance.engine.scenario import Scenario
from balance.errors import InputError, quoted, within
from balance.keys import Key, keys_of
from balance.study.catalogue import Catalogue, keys_of_weapon
from balance.study.keypaths import overridden
from balance.study.lines import why_not, with_tactics
from balance.study.rulebook import Entry
from balance.study.tactics import TacticDefaults, past_max_rof, word_of_targeting

WHOLE_FIGHT = ("rounds", "initiative")


def keys_taken(catalogue: Catalogue, ours: Entry, theirs: Entry | None) -> dict[str, Key]:
    """The keys that have a say in a fight between two rules."""
    if not theirs:
        return catalogue.keys(ours)
    inherited = {name: each for name, each in catalogue.keys(theirs).items() if each.ruling}
    own = {THEIRS + name: each for name, each in catalogue.keys(theirs).items() if name not in WHOLE_FIGHT}
    return {**inherited, **catalogue.keys(ours), **own}


@dataclass(frozen=True)
class _Fire:
    """One side's fire at the other."""

    entry: Entry
    scenario: Scenario
    rule: BaseRule
    keys: Mapping[str, Any]  # for its rules
    no_ranges: str
    stated: frozenset[str]  # the keys that the study or the weapon gives

    @classmethod
    def of(cls, entry: Entry, given: Mapping[str, Any], catalogue: Catalogue, swept_weapon: bool) -> "_Fire":
        weapon = catalogue.weapon(given.get("weapon"), entry.game)
        keys = {**keys_of_weapon(weapon), **catalogue.visible(given)}
        own = {name: keys[name] for name in keys_of(entry.game.scenario) if name in keys}
        declared, no_ranges = keys_of(entry.game.scenario), ""
        distance = declared["distance"].read("distance", own.get("distance"))
        if "range" in own and distance is not None:
            raise InputError(f"range = {quoted(own['range'])} and distance = {distance}: give only one of them")
        if weapon and swept_weapon and distance is not None and "bands" not in own:
            no_ranges, own["distance"] = f"{weapon.name} has no ranges to read a distance by", None
        scenario = entry.game.scenario(**own)
        if "targets" in own and declared["targets"].read("targets", own["targets"]) != scenario.targets:
            raise InputError(
                f"targets = {own['targets']} and layout = {quoted(scenario.layout)} disagree; give only one"
            )
        for_rules = {**catalogue.visible(keys_of_weapon(weapon)), **given}
        return cls(entry, scenario, entry.with_keys(for_rules), for_rules, no_ranges, frozenset(own))


class FlatForm:
    lineup = ()

    def __init__(self, given: Mapping[str, Any], catalogue: Catalogue, swept: Mapping[str, Any]) -> None:
        self.given, self.catalogue = given, catalogue
        self.ours = ours = _Fire.of(catalogue.rulebook.find(given["rule"]), given, catalogue, "weapon" in swept)
        self.theirs: _Fire | None = None
        if THEIRS + "rule" in given:
            with within("return_fire"):
                self.theirs = self._return_fire(THEIRS + "weapon" in swept)
        self.unavailable = ""
        theirs = self.theirs
        party = self._band("Our fighter" if theirs else "The shooter", ours, theirs)
        self.encounter = Encounter(ours.entry.game, party, self._band("Enemy" if theirs else "Target", theirs, ours))

    def _return_fire(self, swept_weapon: bool) -> _Fire:
        given, catalogue, ours = self.given, self.catalogue, self.ours.scenario
        entry = catalogue.rulebook.find(given[THEIRS + "rule"])
        own = {name.removeprefix(THEIRS): value for name, value in given.items() if name.startswith(THEIRS)}
        inherited = {name: given[name] for name, each in catalogue.keys(entry).items() if each.ruling and name in given}
        inherited["range"] = ours.range
        # At a known distance, their own weapon's bands decide their range.
        has_bands = "bands" in {**keys_of_weapon(catalogue.weapon(own.get("weapon"), entry.game)), **own}
        if ours.distance is not None and has_bands and "distance" not in own:
            inherited = overridden(inherited, {"distance": ours.distance})
        return _Fire.of(entry, overridden(inherited, own), catalogue, swept_weapon)

    def _band(self, name: str, firing: _Fire | None, fired_on: _Fire | None) -> SideSpec:
        game, source = self.ours.entry.game, (firing or self.ours).scenario
        whole = {word: getattr(self.ours.scenario, word) for word in WHOLE_FIGHT}
        settings = game.settings.made_of({word: getattr(source, word) for word in keys_of(game.settings)}, whole)
        groups = game.character.of_flat(*(each.scenario if each else None for each in (firing, fired_on)))
        with within("return_fire" if fired_on and fired_on is self.theirs else ""):
            groups = [each.under((fired_on or self.ours).scenario) for each in groups]
        layout = fired_on.scenario.layout if fired_on else "X"
        with within("return_fire" if firing and firing is self.theirs else ""):
            return SideSpec(tuple(self._armed(each.but(name=name), firing) for each in groups), layout, settings)

    def _armed(self, character: Character, firing: _Fire | None) -> Character:
        with within(f"targeting = {quoted(character.targeting)}"):
            targeting = word_of_targeting(character.targeting) if firing else "first"
        usual = RoundPlan(
            firing.rule if firing else None, character.actions, targeting, getattr(character, "dodge_mode", "never")
        )
        if not firing:
            return character.but(usual=usual)
        game, rulebook = firing.entry.game, self.catalogue.rulebook
        his = {word: getattr(character, word) for word in game.scenario.SHOOTERS_KEYS}
        scenario = game.scenario.made_of(vars(firing.scenario), his)
        reason = firing.no_ranges or scenario.out_of_range or past_max_rof(firing.entry, firing.keys)
        if reason := reason or why_not(game, firing.rule, scenario):
            self.unavailable = self.unavailable or "return fire: " * (firing is self.theirs) + reason
        habits = TacticDefaults(game, rulebook, usual, firing.entry, firing.keys, scenario, word_of_targeting)
        return with_tactics(character, habits, self.catalogue, under_fire=bool(self.theirs))

    @property
    def keys(self) -> dict[str, Key]:
        return keys_taken(self.catalogue, self.ours.entry, self.theirs.entry if self.theirs else None)

    def stated(self, side: str, name: str) -> frozenset[str]:
        """The keys of a side's fire that are not left to their defaults."""
        fire = self.ours if side == PARTY else self.theirs
        return fire.stated if fire else frozenset()

    def _values(self, name: str) -> Iterator[Any]:
        bare = name.removeprefix(THEIRS)
        sides = [self.theirs] if bare != name else [self.ours, self.theirs]
        for fire in filter(None, sides):
            if self.catalogue.holds_a_name(bare) and fire is sides[0]:
                shown = self.catalogue.name_in(bare, self.given.get(name))
                yield (
                    None
                    if bare == "weapon" and not self.catalogue.weapon(self.given.get(name), fire.entry.game)
                    else shown
                )
            for holder in (fire.rule, *[fire.scenario] * (bare not in self.catalogue.hidden)):
                each = keys_of(type(holder)).get(bare)
                if each and (fire is sides[0] or each.ruling):
                    yield each.show(getattr(holder, bare))

    def value(self, name: str) -> Any:
        return next(self._values(name), None)
