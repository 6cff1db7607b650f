"""The form's chapters for who fights: the situation, and a party and an enemy."""

from collections.abc import Iterator
from typing import Any

from balance.engine.character import SideKeys
from balance.keys import keys_of
from balance.study.keypaths import SIDES
from balance.study.rulebook import D6, SAVAGE
from balance.workbench.cards import Action, Card, Edit, Menu, edit
from balance.workbench.draft import Draft
from balance.workbench.scopes import keys_card
from balance.workbench.table import Table, fresh_name

FIGHT = {"rounds": 10}
FIGHT_TRIALS = 100_000  # a fight takes many times as long as one attack
SIDES_TO_START: dict[str, dict[str, Any]] = {
    D6.name: {
        "party": {"Veteran": {"like": "veteran"}, "Rookie": {"like": "rookie"}},
        "enemy": {"Trooper": {"like": "stormtrooper", "count": 3}},
    },
    SAVAGE.name: {"party": {"Hero": {"like": "wild card"}}, "enemy": {"Soldier": {"like": "extra", "count": 3}}},
}


def chapters(draft: Draft) -> Iterator[Card]:
    titles = ["Every part's situation", "This part's situation"] if draft.parts else ["Situation"]
    cards = [keys_card(draft, *each, "everybody", draft.in_use) for each in zip(draft.scenarios, titles, strict=True)]
    cards[-1].menus.append(Menu("Change the fight", list(_changes(draft))))
    cards[-1].takes = "weapons"
    sides = []
    for side in SIDES:
        # The first table to have a side says who is on it. Any other only changes their keys.
        for table, card in zip(draft.scenarios, cards, strict=True):
            if found := [each for each in card.cards if each.address == table.at(side)]:
                card.cards.remove(found[0])
                sides.append(_side(draft, found[0], table.table(side), side))
                break
    yield from (*cards, *sides)


def _side(draft: Draft, card: Card, table: Table, side: str) -> Card:
    def joining(name: str, keys: Any) -> Edit:
        return edit("set", (*table.address, new_name(table, name)), keys)

    card.tools, card.takes = [], "characters"
    card.menus[0].label = "Set a key for all"
    roster = [
        Action(each.name, [joining(each.name.title(), {"like": each.name})], _summary(each.keys))
        for each in draft.profiles
    ]
    plain = {name: keys_of(draft.game.character)[name] for name in ("skill", "damage")}
    blank = Action("Somebody else", [joining("Fighter", {name: str(key.default) for name, key in plain.items()})])
    card.menus.insert(0, Menu("Add a fighter", [*roster, blank]))
    for fighter in card.cards:
        name, fighter.renamable = fighter.title, True
        holders = (each.table(side) for each in (*draft.scenarios, *draft.variants))
        mentions = [edit("remove", (*each.address, name)) for each in holders if name in each.typed]
        fighter.tools = [Action("Copy", [joining(name, table.typed[name])])]
        fighter.tools += [Action("Remove", mentions)] * (len(card.cards) > 1)
    return card


def new_name(side: Table, name: str, taken: Any = ()) -> str:
    """A dot would make the paths of his keys ambiguous."""
    return fresh_name(" ".join(name.replace(".", " ").split())[:70] or "Fighter", [*side, *taken])


def _summary(keys: Any) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in keys.items() if not isinstance(value, bool))


def _changes(draft: Draft) -> Iterator[Action]:
    game, table = draft.game, draft.scenarios[-1]
    flat, named = {*keys_of(game.scenario), "return_fire"}, {*keys_of(game.character), *keys_of(SideKeys), *SIDES}

    def removing(names: set[str], tables: list[Table]) -> list[Edit]:
        return [edit("remove", each.at(name)) for each in tables for name in each if name in names]

    if draft.named:
        edits = removing(named - flat, [*draft.scenarios, *draft.variants])
        edits += [
            edit("set", each.at("rule"), rules[0].name)
            for each in draft.variants
            if "rule" not in each and (rules := draft.rules_in(each))
        ]
        yield Action("One shooter at a row of targets", edits, "The party and the enemy go. Undo brings them back.")
        return
    longer = [edit("set", table.at(name), value) for name, value in FIGHT.items() if name not in draft.scenario]
    if not {"trials", "precision"} & {*draft.study, *draft.part}:
        longer.append(edit("set", draft.study.at("trials"), FIGHT_TRIALS))
    if "return_fire" not in draft.scenario:
        theirs = {name: str(keys_of(game.scenario)[name].default) for name in ("skill", "damage")}
        edits = [edit("set", table.at("return_fire"), theirs), *longer]
        yield Action("The targets shoot back", edits, "A fight of several rounds between two rows of equals.")
    # A fighter's key that is given for everybody would win over what each is like.
    edits = removing(flat - named - {*keys_of(game.settings)}, [*draft.scenarios, *draft.variants])
    edits += removing(named | {"weapon"}, draft.scenarios)
    edits += [edit("table", table.at(side), fighters) for side, fighters in SIDES_TO_START[game.name].items()]
    about = "Named fighters, each with his own keys, in place of the shooter and the targets."
    yield Action("A party against an enemy", [*edits, *longer], about)
