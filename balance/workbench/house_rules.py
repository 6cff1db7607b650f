"""The form's chapter for rules written in formulas."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from balance.house.fields import D6, FORMS, SAVAGE, Form
from balance.house.shelf import BOOKS, COPIES, shelved
from balance.keys import Key
from balance.kinds import Text, slug
from balance.workbench.cards import Action, Card, Field, Menu, button, edit, removal
from balance.workbench.draft import Draft
from balance.workbench.fields import UNDECLARED, field, formula, shown, staying
from balance.workbench.table import Table, fresh_name

ABOUT = Key(Text(3000), "", "")
ALWAYS = ("hits", "damage_bonus")
EXAMPLES: dict[str, dict[str, Any]] = {
    D6.game: {
        "about": "Six shots. Each 5 of margin lands one more, up to three.",
        "keys": {"per_hit": 5},
        "declares": "6",
        "hits": "min(1 + margin // per_hit, 3) if margin >= 0 else 0",
    },
    SAVAGE.game: {
        "about": "Three shots. Each raise adds to the damage.",
        "game": "savage",
        "keys": {"per_raise": 2},
        "declares": "3",
        "damage_bonus": "per_raise * raises",
    },
}


def chapter(draft: Draft) -> Card:
    rules = draft.study.table("rules")
    card = Card("My own rules", rules.address, "A rule written in formulas, much as in a spreadsheet.")
    card.cards = [_rule(draft, name, table) for name, table in rules.named().items()]
    taken = [*rules, *draft.rules, *map(draft.name_of, draft.variants)]

    def writing(label: str, name: str, table: dict[str, Any], group: str = "") -> Action:
        name = fresh_name(name, taken, "-")
        compared = edit("add", draft.comparison.at("variant"), {"rule": name})
        return Action(label, [edit("table", rules.at(name), table), compared], table.get("about", ""), group)

    actions = [writing("A short example", "my-rule", EXAMPLES[draft.game.name])]
    for name, table in _shelf().items():
        if _form_for(Table(table)).game == draft.game.name:
            actions.append(writing(name, f"my-{name}", table, "A copy of a built-in rule"))
    card.menus = [Menu("Write a rule", actions)]
    return card


@cache
def _shelf() -> dict[str, dict[str, Any]]:
    paths = shelved(COPIES) | shelved(BOOKS)
    return {name: tomllib.loads(path.read_text(encoding="utf-8"))["rules"][name] for name, path in paths.items()}


def _form_for(rule: Table) -> Form:
    return FORMS.get(slug(rule.get("game", "d6")), D6)


def _rule(draft: Draft, name: str, rule: Table) -> Card:
    form = _form_for(rule)
    card = Card(name, rule.address, renamable=True, fields=[staying(rule, "about", ABOUT)])
    card.fields[0].default = "What it does, in words"
    more = []
    for each, declared in form.fields.items():
        if each in rule or each in ALWAYS:
            card.fields.append(formula(rule, each, declared.help, declared.default, stays=each in ALWAYS))
        elif each != "chart_by":
            start = declared.default or "1"
            more.append(Action(each, [edit("set", rule.at(each), start)], declared.help))
    for each in rule:  # what is left can't be changed here, but can be removed
        if each not in (*form.fields, "about", "game", "keys", "let", "chart"):
            card.fields.append(Field(each, rule.at(each), "fixed", [shown(rule[each])]))
    names = [*rule.table("keys"), *rule.table("let"), *(each for row in rule.tables("chart")[:1] for each in row)]
    more += _extras(rule, form, names)
    card.cards = [*_tables(rule, names), _words(form)]
    card.menus = [Menu("Add to the rule", more)]
    users = [each for each in reversed(draft.variants) if slug(each.get("rule")) == slug(name)]
    users = users if len(users) < len(draft.variants) else []
    card.tools = [Action("Remove", [edit("remove", each.address) for each in (rule, *users)])]
    return card


def _extras(rule: Table, form: Form, names: list[str]) -> Iterator[Action]:
    key = edit("set", rule.table("keys").at(fresh_name("amount", names, "_")), 1)
    yield Action("a key", [key], "A number or die code with a name, which variants can change and sweep.", "Names")
    if "let" in form.tables:
        step = edit("set", rule.table("let").at(fresh_name("steps", names, "_")), "margin // 5")
        yield Action("a step", [step], "A formula with a name, for later formulas to use.", "Names")
    if "chart" in form.tables and "chart" not in rule:
        column = fresh_name("bonus", names, "_")
        rows = [{"from": 0, column: "+0"}, {"from": 5, column: "1D"}]
        edits = [edit("set", rule.at("chart_by"), "margin"), edit("set", rule.at("chart"), rows)]
        yield Action("a chart", edits, "Rows of values, looked up by the margin or any other figure.", "Names")


def _plain(table: Table, name: str) -> Field:
    made = field(name, table.at(name), UNDECLARED, table[name], sweeps=False)
    made.renamable = name != "from"
    return made


def _tables(rule: Table, names: list[str]) -> Iterator[Card]:
    if keys := rule.table("keys"):
        yield Card("Its keys", keys.address, fields=[_plain(keys, name) for name in keys])
    if steps := rule.table("let"):
        card = Card("Its steps", steps.address, fields=[formula(steps, name) for name in steps])
        for each in card.fields:
            each.renamable = True
        yield card
    if rows := rule.tables("chart"):
        card = Card("Its chart", rule.at("chart"), "The last row that `chart_by` reaches gives its columns as names.")
        for number, row in enumerate(rows, 1):
            cells = [_plain(row, name) for name in row]
            for cell in cells:
                cell.stays = True
            card.cards.append(Card(f"Row {number}", row.address, fields=cells, tools=[removal(row.address)]))
        start, column = rows[-1].get("from"), fresh_name("column", names, "_")
        following = {**rows[-1], "from": start + 5 if isinstance(start, int) else 0}
        columns = [name for name in rows[0] if name != "from"]
        card.menus = [
            button("Add a row", [edit("add", rule.at("chart"), following)]),
            button("Add a column", [edit("set", row.at(column), 0) for row in rows]),
            Menu("Remove a column", [Action(each, [edit("remove", row.at(each)) for row in rows]) for each in columns]),
        ]
        card.tools = [Action("Remove", [edit("remove", rule.at(each)) for each in ("chart", "chart_by")])]
        yield card


def _words(form: Form) -> Card:
    about = "Also + - * //, the comparisons == != < <= > >=, and, or, not, and A if TEST else B."
    return Card("What a formula can use", (form.game,), about, folded=True, glossary=form.meanings)
