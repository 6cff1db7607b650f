"""The form's chapter for rules written in formulas."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from balance.games.formulas.form import RuleForm
from balance.games.registry import GAMES
from balance.keys import Key
from balance.kinds import Text, slugify
from balance.study.rulebook import find_rule_files
from balance.workbench.cards import Card, Field, FormAction, Menu, edit, make_button, make_remove_action
from balance.workbench.draft import Draft
from balance.workbench.fields import UNDECLARED, format_value, make_field, make_formula_field, make_permanent_field
from balance.workbench.table import DraftTable, pick_unused_name

ABOUT = Key(Text(3000), "", "")
ALWAYS = ("hits", "damage_bonus")


def build_chapter(draft: Draft) -> Card:
    rules = draft.study.get_table("rules")
    card = Card("My own rules", rules.address, "A rule written in formulas, much as in a spreadsheet.")
    card.cards = [_build_rule_card(draft, name, table) for name, table in rules.find_named_tables().items()]
    taken = [*rules, *draft.rules, *map(draft.name_variant, draft.variants)]

    def offer_rule(label: str, name: str, table: dict[str, Any], group: str = "") -> FormAction:
        name = pick_unused_name(name, taken, "-")
        compared = edit("add", draft.comparison.at("variant"), {"rule": name})
        return FormAction(label, [edit("table", rules.at(name), table), compared], table.get("about", ""), group)

    form = draft.game.formulas
    actions = [offer_rule("A short example", "my-rule", dict(form.example))] if form else []
    for name, table in _read_copies().items():
        if _find_rule_form(DraftTable(table)) is form:
            actions.append(offer_rule(name, f"my-{name}", table, "A copy of a built-in rule"))
    card.menus = [Menu("Write a rule", actions)]
    return card


@cache
def _read_copies() -> dict[str, dict[str, Any]]:
    paths = find_rule_files("copies") | find_rule_files("books")
    return {name: tomllib.loads(path.read_text(encoding="utf-8"))["rules"][name] for name, path in paths.items()}


def _find_rule_form(rule: DraftTable) -> RuleForm:
    forms = [game.formulas for game in GAMES if game.formulas]
    return next((form for form in forms if slugify(rule.get("game", "")) in form.spellings), forms[0])


def _build_rule_card(draft: Draft, name: str, rule: DraftTable) -> Card:
    form = _find_rule_form(rule)
    card = Card(name, rule.address, renamable=True, fields=[make_permanent_field(rule, "about", ABOUT)])
    card.fields[0].default = "What it does, in words"
    more = []
    for each, declared in form.fields.items():
        if each in rule or each in ALWAYS:
            card.fields.append(make_formula_field(rule, each, declared.help, declared.default, stays=each in ALWAYS))
        elif each != "chart_by":
            start = declared.default or "1"
            more.append(FormAction(each, [edit("set", rule.at(each), start)], declared.help))
    for each in rule:  # what is left can't be changed here, but can be removed
        if each not in (*form.fields, "about", "game", "keys", "let", "chart"):
            card.fields.append(Field(each, rule.at(each), "fixed", [format_value(rule[each])]))
    names = [
        *rule.get_table("keys"),
        *rule.get_table("let"),
        *(each for row in rule.list_tables("chart")[:1] for each in row),
    ]
    more += _offer_additions(rule, form, names)
    card.cards = [*build_table_cards(rule, names), build_glossary_card(form.game, form.meanings)]
    card.menus = [Menu("Add to the rule", more)]
    users = [each for each in reversed(draft.variants) if slugify(each.get("rule")) == slugify(name)]
    users = users if len(users) < len(draft.variants) else []
    card.tools = [FormAction("Remove", [edit("remove", each.address) for each in (rule, *users)])]
    return card


def _offer_additions(rule: DraftTable, form: RuleForm, names: list[str]) -> Iterator[FormAction]:
    key = edit("set", rule.get_table("keys").at(pick_unused_name("amount", names, "_")), 1)
    yield FormAction("a key", [key], "A number or die code with a name, which variants can change and sweep.", "Names")
    if "let" in form.tables:
        step = edit("set", rule.get_table("let").at(pick_unused_name("steps", names, "_")), "margin // 5")
        yield FormAction("a named formula", [step], "A formula with a name, for later formulas to use.", "Names")
    if "chart" in form.tables and "chart" not in rule:
        column = pick_unused_name("bonus", names, "_")
        rows = [{"from": 0, column: "+0"}, {"from": 5, column: "1D"}]
        edits = [edit("set", rule.at("chart_by"), "margin"), edit("set", rule.at("chart"), rows)]
        yield FormAction("a chart", edits, "Rows of values, looked up by the margin or any other figure.", "Names")


def _make_plain_field(table: DraftTable, name: str) -> Field:
    made = make_field(name, table.at(name), UNDECLARED, table[name], sweeps=False)
    made.renamable = name != "from"
    return made


def build_table_cards(rule: DraftTable, names: list[str]) -> Iterator[Card]:
    if keys := rule.get_table("keys"):
        yield Card("Its keys", keys.address, fields=[_make_plain_field(keys, name) for name in keys])
    if steps := rule.get_table("let"):
        card = Card("Its named formulas", steps.address, fields=[make_formula_field(steps, name) for name in steps])
        for each in card.fields:
            each.renamable = True
        yield card
    if rows := rule.list_tables("chart"):
        card = Card("Its chart", rule.at("chart"), "The last row that `chart_by` reaches gives its columns as names.")
        for number, row in enumerate(rows, 1):
            cells = [_make_plain_field(row, name) for name in row]
            for cell in cells:
                cell.stays = True
            card.cards.append(Card(f"Row {number}", row.address, fields=cells, tools=[make_remove_action(row.address)]))
        start, column = rows[-1].get("from"), pick_unused_name("column", names, "_")
        following = {**rows[-1], "from": start + 5 if isinstance(start, int) else 0}
        columns = [name for name in rows[0] if name != "from"]
        card.menus = [
            make_button("Add a row", [edit("add", rule.at("chart"), following)]),
            make_button("Add a column", [edit("set", row.at(column), 0) for row in rows]),
            Menu(
                "Remove a column",
                [FormAction(each, [edit("remove", row.at(each)) for row in rows]) for each in columns],
            ),
        ]
        card.tools = [FormAction("Remove", [edit("remove", rule.at(each)) for each in ("chart", "chart_by")])]
        yield card


def build_glossary_card(game: str, meanings: dict[str, str]) -> Card:
    about = "Also + - * //, the comparisons = <> < <= > >=, IF(TEST, A, B), AND(…), OR(…) and NOT(…)."
    return Card("What a formula can use", (game,), about, folded=True, glossary=meanings)
