"""The form's chapter for lists of tactics and best play."""

from collections.abc import Iterator

from balance.engine.declaration import CONDITION_NAMES
from balance.kinds import slug
from balance.study.tactics import LINE_KEYS
from balance.workbench.cards import Action, Card, Edit, Menu, button, edit, removal
from balance.workbench.draft import Draft, own_keys
from balance.workbench.fields import fields, formula, more_keys
from balance.workbench.table import Table, fresh_name

EXAMPLE = [{"if": "enemies >= 2", "actions": 2}, {"do": "fire"}]
HOW = f"Each round a fighter takes the first line that holds. A condition can use: {', '.join(CONDITION_NAMES)}."


def chapter(draft: Draft) -> Card:
    lists = draft.study.table("tactics")
    card = Card("Tactics and best play", lists.address, "What a fighter does in each round, when he has a choice.")
    card.cards = [_list(draft, lists, name) for name in lists]
    name = fresh_name("my-tactics", [*lists, *map(draft.name_of, draft.variants)], "-")
    lines = [edit("add", lists.at(name), line) for line in EXAMPLE]
    card.menus = [button("Write tactics", [*lines, *_compared(draft, name, "tactics", name)], HOW)]
    card.menus.append(Menu("Find best play", list(_best_plays(draft))))
    return card


def _best_plays(draft: Draft) -> Iterator[Action]:
    about = "Searches for how our side does best, and says what that gains."
    holders = [("With every variant", draft.scenarios[-1]), *((draft.name_of(each), each) for each in draft.variants)]
    for label, holder in holders:
        ours = holder.table("party") if draft.named else holder
        if slug(ours.get("play")) != "best":
            yield Action(
                label, [edit("set", ours.at("play"), "best")], about * (holder is draft.scenarios[-1]), searches=True
            )


def _compared(draft: Draft, title: str, key: str, value: str) -> list[Edit]:
    """One more variant: the last, with a key set for our side."""
    if not draft.variants:
        return []
    last = draft.variants[-1]
    ours = {"party": {**last.table("party").typed, key: value}} if draft.named else {key: value}
    return [edit("add", draft.comparison.at("variant"), {"name": "", **last, **ours} | {"name": title})]


def _list(draft: Draft, lists: Table, name: str) -> Card:
    lines, address = lists.tables(name), lists.at(name)
    card = Card(str(address[-1]), address, HOW, renamable=True, tools=[removal(address)])
    users = [
        each
        for each in reversed(draft.variants)
        if slug(each.get("tactics", each.table("party").get("tactics")), "_") == name
    ]
    card.tools[0].edits += [edit("remove", each.address) for each in users if len(users) < len(draft.variants)]
    for number, line in enumerate(lines, 1):
        groups = {"": {word: key for word, key in LINE_KEYS.items() if word != "if"}}
        groups["The rule's own"] = own_keys(draft.rules_in(line) or draft.in_use)
        inner = Card(f"Line {number}", line.address, fields=[formula(line, "if", default="always", stays=True)])
        inner.fields += fields(line, groups["The rule's own"] | groups[""], draft.options, besides=["if"])
        for field in inner.fields:
            field.sweep = []  # a list here is a choice for best play, not a sweep
        starts = {"rule": draft.in_use[-1].name, "actions": 1, "targeting": "most-hurt", "dodge_mode": "never"}
        inner.menus = [more_keys(line, groups, starts)]
        inner.tools = [Action("Move up", [edit("raise", line.address)])] * (number > 1)
        inner.tools += [removal(line.address)] * (len(lines) > 1)
        card.cards.append(inner)
    card.menus = [button("Add a line", [edit("add", address, {"do": "fire"})])]
    return card
