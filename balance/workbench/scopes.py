"""A card for a table of keys: the scenario, a variant, return fire, a side or a fighter."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from balance.analysis import phrases
from balance.engine.character import SideKeys
from balance.errors import InputError
from balance.keys import Key, keys_of
from balance.kinds import Text, slug
from balance.study.flat import WHOLE_FIGHT
from balance.study.keypaths import SIDES
from balance.study.rulebook import WEAPON, Entry
from balance.workbench.cards import Card, edit, removal
from balance.workbench.draft import Draft, own_keys
from balance.workbench.fields import fields, more_keys
from balance.workbench.table import Table

Scope = Literal["everybody", "return_fire", "side", "fighter"]
RETURN_FIRE = "Their fire at us. So its targets, dodge and strength are ours."


def _groups(draft: Draft, scope: Scope) -> dict[str, Mapping[str, Key]]:
    """The keys that a scope takes, apart from the rules' own."""
    game, catalogue = draft.game, draft.catalogue
    rule = {"rule": Key(Text(), game.plain_rule, "The rule to fire by.")}
    if not draft.named:
        keys = {**catalogue.visible(keys_of(game.scenario)), "weapon": WEAPON}
        if scope == "return_fire":
            return {"Their fire": rule | {name: key for name, key in keys.items() if name not in WHOLE_FIGHT}}
        return {"The situation": keys | rule}
    his = {"weapon": WEAPON, **rule, **catalogue.visible(keys_of(game.character))}
    if scope == "fighter":
        return {"His own": his}
    if scope == "side":
        return {"The side": keys_of(SideKeys), "Each of its fighters": his}
    return {"The whole fight": catalogue.visible(keys_of(game.settings)), "Everybody": {**keys_of(SideKeys), **his}}


def _inherited(draft: Draft, table: Table) -> dict[str, Any]:
    """What a table's `like` and `weapon` stand for."""
    keys: dict[str, Any] = {}
    with suppress(InputError):
        if profile := draft.catalogue.like(table.get("like"), draft.game):
            keys = {**(profile.weapon.keys() if profile.weapon else {}), **profile.keys}
        if weapon := draft.catalogue.weapon(table.get("weapon", keys.get("weapon")), draft.game):
            keys = {**keys, **weapon.keys(), "weapon": weapon.name}
    return {name: value for name, value in keys.items() if value is not None}


def keys_card(
    draft: Draft, table: Table, title: str, scope: Scope, rules: list[Entry], *, own_first: bool = False
) -> Card:
    """`rules` are those that may be in force there, unless the table names its own."""
    rules = draft.rules_in(table) if "rule" in table else rules
    others, own = _groups(draft, scope), {"The rule's own": own_keys(rules)}
    keys = {name: key for group in (*others.values(), *own.values()) for name, key in group.items()}
    inner = [
        name for name in table.inner() if scope == "side" or (scope == "everybody" and name in (*SIDES, "return_fire"))
    ]
    card = Card(
        title, table.address, fields=fields(table, keys, draft.options, besides=[*inner, *["name"] * own_first])
    )
    inherited = _inherited(draft, table)
    starts = {
        name: names[0] for name, names in draft.options.items() if names and name not in ("targeting", "play_for")
    }
    starts |= {"rule": rules[0].name} if rules else {}
    if automatic := [each.name for each in draft.weapons if each.fire == "auto"]:
        starts["weapon"] = automatic[0]  # which any rule can use
    menu = more_keys(table, own | others if own_first else others | own, starts | inherited | draft.scenario)
    for action in menu.actions:
        if action.label == "weapon":  # which a key given outright would win over
            action.edits += [
                edit("remove", table.at(name)) for name in ("damage", "magazine", "bands") if name in table
            ]
        elif (rival := _RIVALS.get(action.label)) in table:
            action.edits.append(edit("remove", table.at(str(rival))))
    card.menus = [menu]
    for field in card.fields:
        if field.name == "rule" and len(named := [each for each in rules if [each.name] == [*map(slug, field.values)]]):
            field.help = named[0].about
        elif field.name == "like" and not field.swept:
            shown = {name: value for name, value in inherited.items() if name in _TELLING and name not in table}
            field.help = f"That gives {phrases.situation(shown)}." if shown else field.help
    card.cards = [_inner(draft, table.table(name), name, scope, rules) for name in inner]
    return card


_RIVALS = {"targets": "layout", "layout": "targets", "range": "distance", "distance": "range"}
_TELLING = ("skill", "dodge", "strength", "armour", "toughness", "weapon", "damage", "character_points", "bennies")


def _inner(draft: Draft, table: Table, name: str, outer: Scope, rules: list[Entry]) -> Card:
    if outer == "side":
        card = keys_card(draft, table, str(table.address[-1]), "fighter", rules)
    elif name == "return_fire":
        card = keys_card(draft, table, "Return fire", "return_fire", [draft.rules[draft.game.plain_rule]])
        card.about = RETURN_FIRE
    else:
        card = keys_card(draft, table, name.capitalize(), "side", rules)
    card.tools = [removal(table.address)]
    return card
