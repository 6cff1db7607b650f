"""The form for a study: its chapters, in order."""

from collections.abc import Iterator

from balance.engine.metrics import metric
from balance.keys import Key, keys_of
from balance.kinds import Text
from balance.report.looks import Look, mark
from balance.study.checks import Check
from balance.study.keypaths import SIDES
from balance.study.study import Part, PartKeys, StudyKeys
from balance.workbench import fights, house_rules, tactics
from balance.workbench.cards import Action, Card, Edit, Menu, button, edit, removal
from balance.workbench.draft import NAME, Draft
from balance.workbench.fields import dotted_fields, fields, more_keys, staying
from balance.workbench.scopes import keys_card
from balance.workbench.table import Table, fresh_name

# The keys at the top of a study that have chapters of their own, or that only a report uses.
_CHAPTERS = ("scenario", "variant", "rules", "tactics", "check", "part", "focus")
_REPORTS = ("claim", "exploit", "style", "review")


MOST_TABLES, MOST_VALUES = 400, 4000  # with more controls than these make, the page would crawl


def _is_small(study: Table) -> bool:
    found: list[object] = [study.typed]
    for each in found:
        found.extend(each.values() if isinstance(each, dict) else each if isinstance(each, list) else ())
    return len(found) <= MOST_VALUES and sum(isinstance(each, dict) for each in found) <= MOST_TABLES


def form_of(study: Table, part: int, plan: Part | None) -> list[Card]:
    if not _is_small(study):
        limits = f"The form takes up to {MOST_TABLES} tables and {MOST_VALUES:,} values"
        return [Card("A large study", (), f"{limits}. This one still runs, and can be changed as text.")]
    draft = Draft(study, part, plan)
    own = house_rules.chapter(draft), tactics.chapter(draft)
    return [*fights.chapters(draft), _comparison(draft), *own, *map(_plainer, (_checks(draft), *_settings(draft)))]


def _plainer(chapter: Card) -> Card:
    """Nothing here is swept or worth stepping by one, and metrics go by their words."""
    for field in (field for card in chapter.walk() for field in card.fields):
        field.sweep, field.ladder = [], []
        if field.name in ("metric", "per"):
            field.labels = {name: metric(name).label for name in field.options if name != field.default}
    return chapter


def _comparison(draft: Draft) -> Card:
    address = draft.comparison.at("variant")
    card = Card("Rules to compare", address, cards=[_variant(draft, each) for each in draft.variants])
    names = [draft.name_of(each) for each in draft.variants]

    def adding(rule: str) -> list[Edit]:
        name = fresh_name(rule, names)
        return [edit("add", address, {"rule": rule} if name == rule else {"name": name, "rule": rule})]

    card.menus = [Menu("Add a rule", [Action(name, adding(name), entry.about) for name, entry in draft.rules.items()])]
    return card


def _variant(draft: Draft, table: Table) -> Card:
    title = draft.name_of(table)
    card = keys_card(draft, table, title, "everybody", draft.rules_in(table) or draft.in_use, own_first=True)
    place = draft.plan.places.get(title) if draft.plan else None
    card.mark = mark(
        Look.of([each.address for each in draft.variants].index(table.address) if place is None else place)
    )
    card.name = staying(table, "name", NAME)
    for field in card.fields:
        if field.name == "rule":
            field.stays = not (draft.named or "rule" in draft.scenario)
    if draft.named:
        card.menus.append(Menu("For a side or fighter", list(_narrowings(draft, table))))
    copy = {"name": fresh_name(title, map(draft.name_of, draft.variants))}
    copy |= {name: table[name] for name in table if name != "name"}
    card.tools = [Action("Copy", [edit("add", draft.comparison.at("variant"), copy)])]
    card.tools += [removal(table.address)] * (len(draft.variants) > 1)
    return card


def _narrowings(draft: Draft, variant: Table) -> Iterator[Action]:
    """A rule of its own for a side or a fighter. Other keys can then be set there."""
    for side in SIDES:
        table = variant.table(side)
        holders = {f"The {side}": table} | {
            name: Table(table.typed.get(name), (*table.address, name)) for name in draft.fighters(side)
        }
        for label, holder in holders.items():
            if "rule" not in holder:
                yield Action(label, [edit("set", holder.at("rule"), draft.game.plain_rule)], group=side)


def _swept(draft: Draft, table: Table, title: str, about: str, *, lists: bool) -> Card:
    """A table of swept keys and their values."""
    values = draft.plan.sweep.values if draft.plan else {}
    card = Card(title, table.address, about, fields=dotted_fields(table, values, lists=lists))
    given = [field.name for field in card.fields]
    picks = (Action(name, [edit("set", table.at(name), each[0])]) for name, each in values.items() if name not in given)
    card.menus = [Menu("Pick a swept key", list(picks))]
    return card


def _checks(draft: Draft) -> Card:
    plan, keys, address = draft.plan, keys_of(Check), draft.part.at("check")
    variants, metrics = [draft.name_of(each) for each in draft.variants], plan.metrics if plan else []
    options = dict.fromkeys(("variant", "minus", "ratio_to"), variants) | dict.fromkeys(("metric", "per"), metrics)
    options["change_along"] = list(plan.sweep.values) if plan else []
    starts = {name: each[0] for name, each in options.items() if each} | {"at_least": 0, "at_most": 1, "percentile": 50}
    chapter = Card("Checks", address, "Limits that a healthy game stays within. Their verdicts are under the results.")
    for number, table in enumerate(draft.part.tables("check"), 1):
        card = Card(str(table.get("name", f"check {number}")), table.address, name=staying(table, "name", NAME))
        card.fields = fields(table, keys, options, besides=("name", "where"))
        card.menus = [
            more_keys(table, {"": {name: keys[name] for name in keys if name not in ("name", "where")}}, starts)
        ]
        if "where" in table or options["change_along"]:
            card.cards = [_swept(draft, table.table("where"), "Only where", "", lists=True)]
            card.cards[0].folded = "where" not in table
        card.tools = [removal(table.address)]
        chapter.cards.append(card)
    name = fresh_name("Not too strong", (card.title for card in chapter.cards))
    check = {"name": name, "variant": variants[-1:], "metric": plan.metric if plan else "p_down", "at_most": 0.8}
    chapter.menus = [button("Add a check", [edit("add", address, check)])]
    return chapter


def _settings(draft: Draft) -> Iterator[Card]:
    options = {
        "baseline": [draft.name_of(each) for each in draft.variants],
        "metric": draft.plan.metrics if draft.plan else [],
    }
    starts = {name: each[0] for name, each in options.items() if each} | {"trials": 100_000}
    holders = [("This part", draft.part, keys_of(PartKeys))] if draft.parts else []
    for title, table, declared in [*holders, ("The study", draft.study, keys_of(StudyKeys))]:
        keys: dict[str, Key] = {name: key for name, key in declared.items() if name not in (*_CHAPTERS, *_REPORTS)}
        always = ["title", "about", *["trials"] * ("precision" not in table and table is draft.study)]
        card = Card(title, table.address, fields=[staying(table, name, keys[name]) for name in always])
        card.fields += fields(table, keys, options, sweeps=False, besides=(*always, *_CHAPTERS, *_REPORTS))
        # A file is not named here, but opened or dropped.
        spare = {name: key for name, key in keys.items() if name in options or not isinstance(key.kind, Text)}
        menu = more_keys(table, {"": {name: key for name, key in spare.items() if name not in always}}, starts)
        for action in menu.actions:
            if action.label == "precision":
                action.edits = [edit("set", table.at("precision"), 0.005), edit("remove", table.at("trials"))]
            elif action.label == "trials":
                action.edits.append(edit("remove", table.at("precision")))
        card.menus = [menu]
        if "focus" in table:
            card.cards = [_swept(draft, table.table("focus"), "Focus", declared["focus"].help, lists=False)]
        if others := [name for name in _REPORTS if name in table]:
            card.about = f"Its {', '.join(others)} can be changed in the text."
        yield card
