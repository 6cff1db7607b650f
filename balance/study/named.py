"""The named form: a party and an enemy, each fighter with his own keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from balance.engine.character import Character, RoundPlan, SideKeys, SideSpec
from balance.engine.encounter import Encounter, Game
from balance.engine.metrics import ENEMY, PARTY
from balance.engine.scenario import MOST_TARGETS, TARGETING, no_bands
from balance.errors import InputError, named, quoted, within
from balance.keys import Key, keys_of
from balance.kinds import slug
from balance.listings.roster import Profile
from balance.listings.weapon import ListedWeapon
from balance.study.catalogue import Catalogue, keys_of_weapon
from balance.study.keypaths import SIDES, fighters_of, layered, listed, split
from balance.study.lines import why_not, with_tactics
from balance.study.rulebook import WEAPON, Entry, one_game
from balance.study.tactics import TacticDefaults, over_max_rof, past_max_rof

OTHER = {PARTY: ENEMY, ENEMY: PARTY}


def rules_named(given: Mapping[str, Any], catalogue: Catalogue) -> list[Entry]:
    paths = sorted((path for path in given if split(path)[2] == "rule"), key=lambda path: path != "rule")
    return [catalogue.rulebook.find(name) for path in paths for name in listed(given[path])]


def _by_scope(given: Mapping[str, Any]) -> dict[tuple[str, str], dict[str, Any]]:
    scopes: dict[tuple[str, str], dict[str, Any]] = {}
    for path, value in given.items():
        side, fighter, word = split(path)
        if word:
            scopes.setdefault((side, fighter), {})[word] = value
    return scopes


def _his(scopes: Mapping[tuple[str, str], dict[str, Any]], side: str, name: str) -> dict[str, Any]:
    """The most specific key wins."""
    return layered(*(scopes.get(scope, {}) for scope in (("", ""), (side, ""), (side, name))))


def fighters_keys(game: Game, entries: Iterable[Entry], catalogue: Catalogue) -> dict[str, Key]:
    """What one who may fire by these rules can use."""
    rules = {word: each for entry in entries for word, each in keys_of(entry.rule).items()}
    return {**rules, "weapon": WEAPON, **catalogue.visible(keys_of(game.character))}


def keys_taken(given: Mapping[str, Any], game: Game, catalogue: Catalogue) -> dict[str, Key]:
    """Every path that has a say. Lists in `given` are sweeps."""
    scopes, whole = _by_scope(given), catalogue.visible(keys_of(game.settings))
    of_a_side = catalogue.visible(keys_of(SideKeys))
    taken, anybodys = {**whole, **of_a_side}, fighters_keys(game, rules_named(given, catalogue), catalogue)
    for side in SIDES:
        taken |= {f"{side}.{word}": each for word, each in of_a_side.items()}
        if not fighters_of(side, given):  # The fault is then the empty side, and not the keys that were given for it.
            taken |= {scope + word: each for scope in ("", f"{side}.") for word, each in anybodys.items()}
        for name in fighters_of(side, given):
            his = _his(scopes, side, name)
            entries = [catalogue.rulebook.find(rule) for rule in listed(his.get("rule", game.plain_rule))]
            keys = fighters_keys(game, [*catalogue.rules_in_tactics(his), *entries], catalogue)
            taken |= {
                scope + word: each for scope in ("", f"{side}.", f"{side}.{name}.") for word, each in keys.items()
            }
    return taken


@dataclass
class LineupEntry:
    """A fighter or a group in the line-up, with what a report should say of him."""

    side: str
    character: Character
    entry: Entry
    keys: dict[str, Any]  # for his rules
    own: Mapping[str, Any]  # those given for him alone
    weapon: ListedWeapon | None
    profile: Profile | None
    stated: frozenset[str]  # his keys that are not left to their defaults
    notes: list[str] = field(default_factory=list)  # what was assumed, or changed to suit his weapon

    @property
    def name(self) -> str:
        return self.character.name


class NamedForm:
    def __init__(self, given: Mapping[str, Any], catalogue: Catalogue, swept: Mapping[str, Any]) -> None:
        self.given, self.catalogue, self.unavailable = given, catalogue, ""
        self.game = game = one_game(entry.game for entry in rules_named(given, catalogue))
        self._scopes = _by_scope(given)
        general = catalogue.visible(self._scopes.get(("", ""), {}))
        self.settings = game.settings(**{word: general[word] for word in keys_of(game.settings) if word in general})
        if "range" in general and self.settings.distance is not None:
            raise InputError(
                f"range = {quoted(general['range'])} and distance = {self.settings.distance}: give only one of them"
            )
        self._names = {side: fighters_of(side, given) for side in SIDES}
        self.lineup = [self._entrant(side, name) for side in SIDES for name in self._names[side]]
        self._side_keys = {side: self._keys_of_side(side) for side in SIDES}
        self._bands = {side: self._band(side) for side in SIDES}
        weapon_is_swept = any(split(path)[2] in ("weapon", "like") for path in swept)
        for entrant in self.lineup:
            with within(f"{entrant.side}.{entrant.name}"):
                self._arm(entrant, weapon_is_swept)
        self.encounter = Encounter(game, self._band(PARTY), self._band(ENEMY), named=True)

    def _entrant(self, side: str, name: str) -> LineupEntry:
        game, catalogue, given = self.game, self.catalogue, _his(self._scopes, side, name)
        with within(f"{side}.{name}"):
            profile = catalogue.like(catalogue.visible(given).get("like"), game)
            like = dict(profile.keys) if profile else {}
            if "weapon" in given or "weapon" in like or not profile:
                weapon = catalogue.weapon((like | given).get("weapon"), game)
            else:
                weapon = profile.weapon
            unarmed = {"fires": False} if profile and not weapon and "damage" not in like | given else {}
            beneath = {"wild_card": side == PARTY, **unarmed, **keys_of_weapon(weapon), **like}
            keys = {
                word: value
                for word, value in layered(beneath, catalogue.visible(given)).items()
                if word in keys_of(game.character)
            }
            if "wild_card" in keys and keys_of(game.character)["wild_card"].unsets(keys["wild_card"]):
                keys["wild_card"] = side == PARTY
            character = game.character(**keys).but(name=name, like=profile and profile.name).under(self.settings)
            entry = catalogue.rulebook.find(given.get("rule", game.plain_rule))
        # A built-in rule's `willpower` is the targets', and here each has his own.
        for_rules = catalogue.visible(beneath) | given
        for_rules = {
            word: value for word, value in for_rules.items() if word not in catalogue.visible(keys_of(game.character))
        }
        own = self._scopes.get((side, name), {})
        notes = list(profile.notes if profile else ())
        return LineupEntry(side, character, entry, for_rules, own, weapon, profile, frozenset(keys), notes)

    def _keys_of_side(self, side: str) -> SideKeys:
        given = self.catalogue.visible(_his(self._scopes, side, ""))
        with within(side):
            keys = SideKeys(**{word: given[word] for word in keys_of(SideKeys) if word in given})
            if keys.advance and self.settings.distance is None:
                raise InputError(f"advance = {keys.advance}: there is nothing to close; give `distance`")
        return keys

    def _band(self, side: str) -> SideSpec:
        groups, keys = tuple(each.character for each in self.lineup if each.side == side), self._side_keys[side]
        count = sum(each.count for each in groups)
        if not count:
            raise InputError(f'the {side} has nobody in it; give it a fighter, as in {side}.Scout.skill = "…"')
        if count > MOST_TARGETS:
            raise InputError(f"the {side} has {count} fighters, past the limit of {MOST_TARGETS} a side")
        return SideSpec(groups, ("." * keys.spacing).join("X" * count), self.settings, keys.advance)

    def _arm(self, entrant: LineupEntry, weapon_is_swept: bool) -> None:
        character, foes, distance = entrant.character, self._bands[OTHER[entrant.side]], self.settings.distance
        if character.fires and character.count and distance is not None and not character.bands:
            if not (entrant.weapon and weapon_is_swept):
                raise no_bands(distance)
            self._make_unavailable(entrant, f"{entrant.weapon.name} has no ranges to read a distance by")
        scenario = self.game.scenario.between(character, foes.members[0], self.settings, foes.layout, distance)
        rule = self._rule(entrant, scenario) if character.fires and character.count else None

        def aim_at(value: Any, shared: bool = True) -> str | range:
            return self._targeting(value, entrant.side, shared)

        targeting: str | range = character.targeting  # unless it is given, it is our word and nobody's name
        if "targeting" in self.catalogue.visible(_his(self._scopes, entrant.side, entrant.name)):
            shared = "targeting" not in entrant.own and not self._on_side(entrant, "targeting")
            targeting = aim_at(character.targeting, shared)
        usual = RoundPlan(rule, character.actions, targeting, getattr(character, "dodge_mode", "never"))
        habits = TacticDefaults(
            self.game, self.catalogue.rulebook, usual, entrant.entry if rule else None, entrant.keys, scenario, aim_at
        )
        entrant.character = with_tactics(character, habits, self.catalogue, under_fire=foes.fires)

    def _on_side(self, entrant: LineupEntry, word: str) -> bool:
        return word in self._scopes.get((entrant.side, ""), {})

    def _rule(self, entrant: LineupEntry, scenario: Any) -> Any:
        if "rof" not in entrant.own and (most := over_max_rof(entrant.entry, entrant.keys)):
            entrant.notes.append(f"fires at ROF {most}, which is the most that the gun can")
            entrant.keys["rof"] = most
        rule = entrant.entry.with_keys(entrant.keys)
        if reason := past_max_rof(entrant.entry, entrant.keys):
            self._make_unavailable(entrant, reason)
        if not (reason := why_not(self.game, rule, scenario)):
            if (
                entrant.profile
                and entrant.weapon
                and not entrant.weapon.fire
                and "automatic" not in self._given(entrant)
            ):
                entrant.notes += self._if_only_automatic(rule, scenario)
            return rule
        if "rule" in entrant.own:
            self._make_unavailable(entrant, reason)
            return rule
        entrant.notes.append(f"fires single shots, since {entrant.entry.name} {reason}")
        single = self.game.single_shot
        entrant.entry, entrant.keys = self.catalogue.rulebook.built_in(single["rule"]), entrant.keys | single
        return entrant.entry.with_keys(entrant.keys)

    def _given(self, entrant: LineupEntry) -> dict[str, Any]:
        return _his(self._scopes, entrant.side, entrant.name)

    def _if_only_automatic(self, rule: Any, scenario: Any) -> list[str]:
        """A stat block seldom says how a gun fires, and a pistol should not go full auto unremarked."""
        needed = why_not(self.game, rule, scenario.made_of(vars(scenario), {"automatic": False}))
        return ["his gun is taken to be automatic; if it is not, give him automatic = false"] * bool(needed)

    def _make_unavailable(self, entrant: LineupEntry, reason: str) -> None:
        self.unavailable = self.unavailable or f"{entrant.name}: {reason}"

    def _targeting(self, value: Any, side: str, shared: bool) -> str | range:
        """A fighter's name wins over our words. A name that both sides are given is for those who face him."""
        facing, ours = self._names[OTHER[side]], self._names[side]
        word = " ".join(str(value).split()).casefold()
        if word not in map(str.casefold, facing):
            if slug(value) in TARGETING:
                return slug(value)
            if shared and word in map(str.casefold, ours):
                return "random"
        with within(f"targeting = {quoted(value)}"):
            return self._bands[OTHER[side]].places(named(value, [*facing, *TARGETING], "enemy fighter"))

    @property
    def keys(self) -> dict[str, Key]:
        return keys_taken(self.given, self.game, self.catalogue)

    def stated(self, side: str, name: str) -> frozenset[str]:
        return next(each.stated for each in self.lineup if (each.side, each.name) == (side, name))

    def value(self, path: str) -> Any:
        """What was given for the path or, failing that, the one value that everybody under it has."""
        side, name, word = split(path)
        if word in keys_of(self.game.settings) and word not in self.catalogue.hidden:
            return None if side else keys_of(self.game.settings)[word].show(getattr(self.settings, word))
        if word in keys_of(SideKeys) and word not in self.catalogue.hidden:
            found = [getattr(self._side_keys[each], word) for each in SIDES if side in ("", each) and not name]
        else:
            under = [each for each in self.lineup if side in ("", each.side) and name in ("", each.name)]
            found = [
                value for each in under if (value := self._value_for(each, word, self.given.get(path))) is not None
            ]
        return found[0] if len(set(found)) == 1 else None

    def _value_for(self, entrant: LineupEntry, word: str, given: Any) -> Any:
        character = entrant.character
        if self.catalogue.holds_a_name(word):
            if given is not None:
                return self.catalogue.name_in(word, given)
            his = {"rule": character.usual.rule, "weapon": entrant.weapon, "like": entrant.profile}.get(word)
            return character.tactics or "none" if word == "tactics" else his and his.name
        holders = [*[character] * (word not in self.catalogue.hidden), character.usual.rule]
        for holder in holders:
            if holder and (each := keys_of(type(holder)).get(word)):
                return each.show(getattr(holder, word) if given is None else each.read(word, given))
        return None
