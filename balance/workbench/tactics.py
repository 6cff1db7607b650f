"""The form's chapter for lists of tactics and best play."""

from collections.abc import Iterator

from balance.kinds import slugify
from balance.study.tactics import list_condition_names, list_line_keys
from balance.workbench.cards import Card, Edit, FormAction, Menu, edit, make_button, make_remove_action
from balance.workbench.draft import Draft, collect_rule_keys
from balance.workbench.fields import make_fields, make_formula_field, make_key_menu
from balance.workbench.table import DraftTable, pick_unused_name

EXAMPLE = [{"if": "enemies >= 2", "actions": 2}, {"do": "fire"}]


def _explain_lists() -> str:
    names = ", ".join(list_condition_names())
    return f"Each round a fighter takes the first line that holds. A condition can use: {names}."


def build_chapter(draft: Draft) -> Card:
    lists = draft.study.get_table("tactics")
    card = Card("Tactics and best play", lists.address, "What a fighter does in each round, when he has a choice.")
    card.cards = [_build_list_card(draft, lists, name) for name in lists]
    name = pick_unused_name("my-tactics", [*lists, *map(draft.name_variant, draft.variants)], "-")
    lines = [edit("add", lists.at(name), line) for line in EXAMPLE]
    card.menus = [
        make_button("Write tactics", [*lines, *_add_variant_with(draft, name, "tactics", name)], _explain_lists())
    ]
    card.menus.append(Menu("Find best play", list(_offer_best_play(draft))))
    return card


def _offer_best_play(draft: Draft) -> Iterator[FormAction]:
    about = "Searches for how our side does best, and says what that gains."
    holders = [
        ("With every variant", draft.scenarios[-1]),
        *((draft.name_variant(each), each) for each in draft.variants),
    ]
    for label, holder in holders:
        ours = holder.get_table("party") if draft.named else holder
        if slugify(ours.get("play")) != "best":
            explanation = about if holder is draft.scenarios[-1] else ""
            yield FormAction(label, [edit("set", ours.at("play"), "best")], explanation, searches=True)


def _add_variant_with(draft: Draft, title: str, key: str, value: str) -> list[Edit]:
    """One more variant: the last, with a key set for our side."""
    if not draft.variants:
        return []
    last = draft.variants[-1]
    ours = {"party": {**last.get_table("party").typed, key: value}} if draft.named else {key: value}
    return [edit("add", draft.comparison.at("variant"), {"name": "", **last, **ours} | {"name": title})]


def _build_list_card(draft: Draft, lists: DraftTable, name: str) -> Card:
    lines, address = lists.list_tables(name), lists.at(name)
    card = Card(str(address[-1]), address, _explain_lists(), renamable=True, tools=[make_remove_action(address)])
    users = [
        each
        for each in reversed(draft.variants)
        if slugify(each.get("tactics", each.get_table("party").get("tactics")), "_") == name
    ]
    if len(users) < len(draft.variants):
        card.tools[0].edits += [edit("remove", each.address) for each in users]
    for number, line in enumerate(lines, 1):
        groups = {"": {word: key for word, key in list_line_keys().items() if word != "if"}}
        groups["The rule's own"] = collect_rule_keys(draft.find_rules_in(line) or draft.in_use)
        inner = Card(
            f"Line {number}", line.address, fields=[make_formula_field(line, "if", default="always", stays=True)]
        )
        inner.fields += make_fields(line, groups["The rule's own"] | groups[""], draft.options, besides=["if"])
        for field in inner.fields:
            field.sweep = []  # a list here is a choice for best play, not a sweep
        starts = {
            "with": draft.options["with"][-1],
            "rule": draft.in_use[-1].name,
            "actions": 1,
            "targeting": "most-hurt",
            "dodge_mode": "never",
        }
        inner.menus = [make_key_menu(line, groups, starts)]
        inner.tools = [FormAction("Move up", [edit("raise", line.address)])] if number > 1 else []
        if len(lines) > 1:
            inner.tools.append(make_remove_action(line.address))
        card.cards.append(inner)
    card.menus = [make_button("Add a line", [edit("add", address, {"do": "fire"})])]
    return card
