"""The named form: a party and an enemy, each fighter with his own keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from balance.engine.character import Character, Matchup, SideSpec
from balance.engine.encounter import Encounter
from balance.engine.keys import MOST_FIGHTERS, TARGETING, SideKeys
from balance.engine.metrics import ENEMY, PARTY
from balance.engine.rule import AttackRule
from balance.errors import InputError, at_key, find_name, quote_value, within
from balance.games.common.game import Game
from balance.keys import Key, list_keys
from balance.kinds import slugify
from balance.listings.roster import Profile
from balance.listings.weapon import ListedWeapon
from balance.study.catalogue import Catalogue, list_weapon_keys
from balance.study.flat_keys import refuse_no_bands
from balance.study.keypaths import SIDES, as_list, list_fighters, merge_layers, split_path
from balance.study.lines import add_tactics, make_usual_plan
from balance.study.metrics import THEIRS
from balance.study.rulebook import WEAPON, RuleEntry, require_one_game
from balance.study.tactics import TacticDefaults, find_excess
from balance.study.traits import show_traits_key

OTHER = {PARTY: ENEMY, ENEMY: PARTY}


def list_named_rules(given: Mapping[str, Any], catalogue: Catalogue) -> list[RuleEntry]:
    paths = sorted((path for path in given if split_path(path)[2] == "rule"), key=lambda path: path != "rule")
    return [catalogue.rulebook.find(name) for path in paths for name in as_list(given[path])]


def _group_by_scope(given: Mapping[str, Any]) -> dict[tuple[str, str], dict[str, Any]]:
    scopes: dict[tuple[str, str], dict[str, Any]] = {}
    for path, value in given.items():
        side, fighter, word = split_path(path)
        if word:
            scopes.setdefault((side, fighter), {})[word] = value
    return scopes


def _merge_scopes(scopes: Mapping[tuple[str, str], dict[str, Any]], side: str, name: str) -> dict[str, Any]:
    """The most specific key wins."""
    return merge_layers(*(scopes.get(scope, {}) for scope in (("", ""), (side, ""), (side, name))))


def list_fighters_keys(game: Game, entries: Iterable[RuleEntry], catalogue: Catalogue) -> dict[str, Key]:
    """What one who may fire by these rules can use."""
    rules = {word: each for entry in entries for word, each in list_keys(entry.rule).items()}
    return {**rules, "weapon": WEAPON, **catalogue.drop_hidden(game.fighter_keys)}


def list_accepted_keys(given: Mapping[str, Any], game: Game, catalogue: Catalogue) -> dict[str, Key]:
    """Every path that has a say. Lists in `given` are sweeps."""
    scopes, whole = _group_by_scope(given), catalogue.drop_hidden(list_keys(game.settings))
    of_a_side = catalogue.drop_hidden(list_keys(SideKeys))
    taken, anybodys = {**whole, **of_a_side}, list_fighters_keys(game, list_named_rules(given, catalogue), catalogue)
    for side in SIDES:
        taken |= {f"{side}.{word}": each for word, each in of_a_side.items()}
        if not list_fighters(side, given):  # The fault is then the empty side, and not the keys that were given for it.
            taken |= {scope + word: each for scope in ("", f"{side}.") for word, each in anybodys.items()}
        for name in list_fighters(side, given):
            his = _merge_scopes(scopes, side, name)
            entries = [catalogue.rulebook.find(rule) for rule in as_list(his.get("rule", game.plain_rule))]
            keys = list_fighters_keys(game, [*catalogue.list_rules_in_tactics(his), *entries], catalogue)
            levels = (scopes.get(scope, {}) for scope in (("", ""), (side, ""), (side, name)))
            keys = catalogue.list_traits_keys(*levels) | keys
            taken |= {
                scope + word: each for scope in ("", f"{side}.", f"{side}.{name}.") for word, each in keys.items()
            }
    return taken | whole  # a key of the whole fight may be a fighter's too


class LineupNote(NamedTuple):
    """What was assumed of a fighter, or changed to suit his weapon."""

    words: str
    follows_name: bool = False  # "fires at ROF 2" reads on from his name, and other words need a colon
    barred_rule: str = ""  # one that he was given and can't use. The words then say why not

    def say(self, rule: str = "") -> str:
        """`rule` stands in for the barred rule's name."""
        return f"fires single shots, since {rule or self.barred_rule} {self.words}" if self.barred_rule else self.words


@dataclass
class LineupEntry:
    """A fighter or a group in the line-up, with what a report should say of him."""

    side: str
    character: Character
    entry: RuleEntry
    keys: dict[str, Any]  # for his rules
    own: Mapping[str, Any]  # those given for him alone
    weapon: ListedWeapon | None
    profile: Profile | None
    stated: frozenset[str]  # his keys that are not left to their defaults
    notes: list[LineupNote] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.character.name


class NamedForm:
    def __init__(self, given: Mapping[str, Any], catalogue: Catalogue, swept: Mapping[str, Any]) -> None:
        self.given, self.catalogue, self.unavailable = given, catalogue, ""
        self.game = game = require_one_game(entry.game for entry in list_named_rules(given, catalogue))
        self._scopes = _group_by_scope(given)
        general = catalogue.drop_hidden(self._scopes.get(("", ""), {}))
        self.settings = game.settings(**{word: general[word] for word in list_keys(game.settings) if word in general})
        if "range" in general and self.settings.distance is not None:
            raise InputError(
                f"range = {quote_value(general['range'])} and distance = {self.settings.distance}: "
                "give only one of them",
                key="range",
            )
        self._names = {side: list_fighters(side, given) for side in SIDES}
        self.lineup = [self._read_fighter(side, name) for side in SIDES for name in self._names[side]]
        self._side_keys = {side: self._read_side_keys(side) for side in SIDES}
        self._sides = {side: self._make_side(side) for side in SIDES}
        weapon_is_swept = any(split_path(path)[2] in ("weapon", "like") for path in swept)
        for member in self.lineup:
            with within(f"{member.side}.{member.name}"):
                self._add_plans(member, weapon_is_swept)
        self.encounter = Encounter(game, self._make_side(PARTY), self._make_side(ENEMY), THEIRS, named=True)

    def _read_fighter(self, side: str, name: str) -> LineupEntry:
        game, catalogue, given = self.game, self.catalogue, _merge_scopes(self._scopes, side, name)
        with within(f"{side}.{name}"):
            profile = catalogue.find_profile(catalogue.drop_hidden(given).get("like"), game)
            like = dict(profile.keys) if profile else {}
            if "weapon" in given or "weapon" in like or not profile:
                weapon = catalogue.find_weapon((like | given).get("weapon"), game)
            else:
                weapon = profile.weapon
            unarmed = {"fires": False} if profile and not weapon and "damage" not in like | given else {}
            of_side = game.list_side_defaults(side)
            beneath = {**of_side, **unarmed, **list_weapon_keys(weapon), **like}
            keys = {
                word: value
                for word, value in merge_layers(beneath, catalogue.drop_hidden(given)).items()
                if word in game.fighter_keys
            }
            keys |= {word: value for word, value in of_side.items() if game.fighter_keys[word].unsets(keys[word])}
            values = {word: game.fighter_keys[word].read(word, value) for word, value in keys.items()}
            conduct = game.conduct.settle(values | {"like": profile and profile.name})
            character = game.character(name, game.body.settle(values), (game.weapon.settle(values),), conduct)
            character = character.settle(self.settings)
            entry = catalogue.rulebook.find(given.get("rule", game.plain_rule))
        # A built-in rule's `willpower` is the targets', and here each has his own.
        for_rules, his_own = catalogue.drop_hidden(beneath) | given, catalogue.drop_hidden(game.fighter_keys)
        for_rules = {word: value for word, value in for_rules.items() if word not in his_own}
        own = self._scopes.get((side, name), {})
        levels = (self._scopes.get(("", ""), {}), self._scopes.get((side, ""), {}), like, own)
        if any(named := [catalogue.drop_hidden(each).get("traits") for each in levels]):
            with within(f"{side}.{name}"):
                character = replace(character, traits=catalogue.traits.give(named, for_rules, game, self.settings))
        notes = [LineupNote(each) for each in profile.notes] if profile else []
        return LineupEntry(side, character, entry, for_rules, own, weapon, profile, frozenset(keys), notes)

    def _read_side_keys(self, side: str) -> SideKeys:
        given = self.catalogue.drop_hidden(_merge_scopes(self._scopes, side, ""))
        with within(side):
            keys = SideKeys(**{word: given[word] for word in list_keys(SideKeys) if word in given})
            if keys.advance and self.settings.distance is None:
                raise InputError(f"advance = {keys.advance}: there is nothing to close; give `distance`", key="advance")
        return keys

    def _make_side(self, side: str) -> SideSpec:
        groups, keys = tuple(each.character for each in self.lineup if each.side == side), self._side_keys[side]
        count = sum(each.count for each in groups)
        if not count:
            raise InputError(f'the {side} has nobody in it; give it a fighter, as in {side}.Scout.skill = "…"')
        if count > MOST_FIGHTERS:
            raise InputError(f"the {side} has {count} fighters, past the limit of {MOST_FIGHTERS} a side")
        return SideSpec(groups, ("." * keys.spacing).join("X" * count), self.settings, keys.advance)

    def _add_plans(self, member: LineupEntry, weapon_is_swept: bool) -> None:
        character, foes, distance = member.character, self._sides[OTHER[member.side]], self.settings.distance
        if character.fires and character.count and distance is not None and not character.weapon.bands:
            if not (member.weapon and weapon_is_swept):
                raise refuse_no_bands(distance)
            self._make_unavailable(member, f"{member.weapon.name} has no ranges to read a distance by")
        matchup = self._sides[member.side].match(character, foes)
        rule = self._choose_rule(member, matchup) if character.fires and character.count else None

        def aim_at(value: Any, shared: bool = True) -> str | range:
            return self._read_targeting(value, member.side, shared)

        targeting: str | range = character.conduct.targeting  # unless it is given, it is our word and nobody's name
        if "targeting" in self.catalogue.drop_hidden(_merge_scopes(self._scopes, member.side, member.name)):
            shared = "targeting" not in member.own and not self._is_given_for_side(member, "targeting")
            targeting = aim_at(character.conduct.targeting, shared)
        usual = make_usual_plan(self.game, character, rule, targeting)
        defaults = TacticDefaults(
            self.game, self.catalogue.rulebook, usual, member.entry if rule else None, member.keys, matchup, aim_at
        )
        member.character = add_tactics(character, defaults, self.catalogue, under_fire=foes.fires)

    def _is_given_for_side(self, member: LineupEntry, word: str) -> bool:
        return word in self._scopes.get((member.side, ""), {})

    def _choose_rule(self, member: LineupEntry, matchup: Matchup) -> AttackRule:
        excess = find_excess(member.entry, member.keys)
        if excess and excess.key in member.own:
            self._make_unavailable(member, excess.obstacle)
        elif excess:
            member.notes.append(LineupNote(excess.note, follows_name=True))
            member.keys[excess.key] = excess.most
        rule = member.entry.with_keys(member.keys)
        if not (reason := self.game.attack.find_obstacle(rule, matchup)):
            if member.profile and member.weapon and not member.weapon.fire:
                given = _merge_scopes(self._scopes, member.side, member.name)
                if doubt := self.game.doubt_weapon(rule, matchup, given):
                    member.notes.append(LineupNote(doubt))
            return rule
        if "rule" in member.own:
            self._make_unavailable(member, reason)
            return rule
        member.notes.append(LineupNote(reason, follows_name=True, barred_rule=member.entry.name))
        single = self.game.single_shot
        member.entry, member.keys = self.catalogue.rulebook.get_built_in(single["rule"]), member.keys | single
        return member.entry.with_keys(member.keys)

    def _make_unavailable(self, member: LineupEntry, reason: str) -> None:
        self.unavailable = self.unavailable or f"{member.name}: {reason}"

    def _read_targeting(self, value: Any, side: str, shared: bool) -> str | range:
        """A fighter's name wins over our words. A name that both sides are given is for those who face him."""
        facing, ours = self._names[OTHER[side]], self._names[side]
        word = " ".join(str(value).split()).casefold()
        if word not in map(str.casefold, facing):
            if slugify(value) in TARGETING:
                return slugify(value)
            if shared and word in map(str.casefold, ours):
                return "random"
        with within(at_key("targeting", value)):
            return self._sides[OTHER[side]].find_places(find_name(value, [*facing, *TARGETING], "enemy fighter"))

    @property
    def keys(self) -> dict[str, Key]:
        return list_accepted_keys(self.given, self.game, self.catalogue)

    def list_stated_keys(self, side: str, name: str) -> frozenset[str]:
        return next(each.stated for each in self.lineup if (each.side, each.name) == (side, name))

    def get_value(self, path: str) -> Any:
        """What was given for the path or, failing that, the one value that everybody under it has."""
        side, name, word = split_path(path)
        is_a_fighters = side and word in self.game.fighter_keys
        if word in list_keys(self.game.settings) and word not in self.catalogue.hidden and not is_a_fighters:
            return None if side else list_keys(self.game.settings)[word].show(getattr(self.settings, word))
        if word in list_keys(SideKeys) and word not in self.catalogue.hidden:
            found = [getattr(self._side_keys[each], word) for each in SIDES if side in ("", each) and not name]
        else:
            under = [each for each in self.lineup if side in ("", each.side) and name in ("", each.name)]
            found = [
                value for each in under if (value := self._find_value(each, word, self.given.get(path))) is not None
            ]
        return found[0] if len(set(found)) == 1 else None

    def _find_value(self, member: LineupEntry, word: str, given: Any) -> Any:
        character = member.character
        if self.catalogue.holds_a_name(word):
            if given is not None:
                return self.catalogue.spell_name(word, given)
            if word == "traits":
                return "/".join(each.name for each in character.traits) or "none"
            his = {"rule": character.usual.rule, "weapon": member.weapon, "like": member.profile}.get(word)
            return character.conduct.tactics or "none" if word == "tactics" else his and his.name
        rule = character.usual.rule
        if word in self.game.fighter_keys and word not in self.catalogue.hidden:
            key, value = self.game.fighter_keys[word], character.values[word]
        elif rule and word in rule.declared_keys:
            key, value = rule.declared_keys[word], getattr(rule.keys, word)
        else:
            values = (value for trait in character.traits for name, value in trait.keys if name == word)
            return next(map(show_traits_key, values), None)
        return key.show(value if given is None else key.read(word, given))
