"""Each change to the text is compared with the same change to the parsed tables."""

import copy
import random
import re
import tomllib

import pytest

from balance.study.load import BUILT_IN_FOLDER
from balance.workbench import toml_edit
from balance.workbench.outline import Outline

AWKWARD = '''\
# A heading comment
title = "Quotes \\" and # and ] and é 🎲"  # after the title
about = """Two
[lines] # of "text\\""""
'Literal Key' = \'\'\'it's # here\'\'\'
made = 1979-05-27 07:32:00
variant = [
  { rule = "single" },  # the baseline
  # between items
  { rule = "standard", party = { "Old Ben" = { skill = ["3D", "4D"] } } }
]

[ scenario ]
  Wild-Die = 'off'
return_fire = {skill="3D",damage="5D"}
party.A.skill = "4D"   # dotted
party . "B.C" . count = [ 1, 2,
  3, ]
empty = {}

# about the first check
[[check]]
metric = "p_down"

[rules.mine]
let.steps = "margin // 5"
[[rules.mine.chart]]
from = 0
[[rules.mine.chart]]
from = 4

# about the second check
[[check]]
metric = "ammo"
[check.where]
skill = "3D"'''
TEXTS = {"awkward": AWKWARD} | {
    name: (BUILT_IN_FOLDER / f"{name}.toml").read_text("utf-8") for name in ("new", "hero-and-squad", "pour-it-on")
}
VALUES = ["4D+1", 'say "hi" \\ \n\x7f 🎲', 3, 0.5, True, ["3D", 4], {"skill": "3D", "two words": [1, 2]}]


def places(value, address=()):
    yield address, value
    if isinstance(value, dict | list):
        for step, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from places(each, (*address, step))


def at(table, address):
    for step in address:
        table = table[step] if isinstance(step, int) else table.setdefault(step, {})
    return table


def pruned(value):
    """A table that only its keys made exist goes with the last of them."""
    if isinstance(value, dict):
        return {name: kept for name, each in value.items() if (kept := pruned(each)) not in ({}, [])}
    return [pruned(each) for each in value] if isinstance(value, list) else value


def change_at_random(text, luck):
    """The new text, the tables that it should hold, and whether anything written was to go."""
    table = tomllib.loads(text)
    address, now = luck.choice(list(places(table)))
    value, name = copy.deepcopy(luck.choice(VALUES)), f"new {luck.randrange(10**6)}"
    step, holder = (address[-1], at(table, address[:-1])) if address else (None, None)
    do = luck.choice(["set", "set", "remove", "rename", "raise"]) if address else "set"
    if do == "remove":
        del holder[step]
        return toml_edit.remove(text, address), table, True
    if do == "rename" and isinstance(step, str):
        holder[name] = holder.pop(step)
        return toml_edit.rename_keys(text, lambda each: each == address, name), table, False
    if do == "raise" and isinstance(step, int) and step and address[0] not in ("check", "part"):
        holder[step - 1], holder[step] = holder[step], holder[step - 1]
        return toml_edit.move_up(text, address), table, False
    if isinstance(now, list):
        now.append({"rule": value})
        return toml_edit.append_item(text, address, {"rule": value}), table, False
    if isinstance(now, dict):
        deeper = (name, "inner")[: luck.randint(1, 2)]
        how = luck.choice([toml_edit.set_value, toml_edit.add_table, toml_edit.append_item])
        value = value if how is toml_edit.set_value else {"a": value}
        at(now, deeper[:-1])[deeper[-1]] = [value] if how is toml_edit.append_item else value
        return how(text, (*address, *deeper), value), table, False
    holder[step] = value
    return toml_edit.set_value(text, address, value), table, True


def comments(text):
    return sorted(re.findall(r"(?:^|  )(# [\w' `].*)", text, re.MULTILINE))


@pytest.mark.parametrize("name", TEXTS)
def test_random_changes_do_what_they_say_and_keep_the_comments(name):
    for seed in range(10):
        luck, text = random.Random(seed), TEXTS[name]
        for _ in range(12):
            changed, expected, cuts = change_at_random(text, luck)
            assert pruned(tomllib.loads(changed)) == pruned(expected), (seed, text, changed)
            assert cuts or comments(changed) == comments(text)
            text = changed


def test_the_outline_finds_every_value():
    table = tomllib.loads(AWKWARD)
    found = {
        node.address: AWKWARD[slice(*node.value)] for node in Outline(AWKWARD).list_nodes() if node.kind != "section"
    }
    for address, value in places(table):
        if not isinstance(value, dict | list):
            assert tomllib.loads(f"value = {found[address]}")["value"] == value


@pytest.mark.parametrize(
    ("change", "before", "after"),
    [
        (
            lambda text: toml_edit.set_value(text, ("title",), "New"),
            'title = "Quotes \\" and # and ] and é 🎲"  # after',
            'title = "New"  # after',
        ),
        (
            lambda text: toml_edit.set_value(text, ("scenario", "rounds"), 3),
            "empty = {}\n",
            "empty = {}\nrounds = 3\n",
        ),
        (lambda text: toml_edit.remove(text, ("scenario", "party", "A")), 'party.A.skill = "4D"   # dotted\n', ""),
        (lambda text: toml_edit.remove(text, ("variant", 0)), '  { rule = "single" },  # the baseline\n', ""),
        (lambda text: toml_edit.remove(text, ("scenario", "return_fire", "damage")), ',damage="5D"', ""),
        (
            lambda text: toml_edit.append_item(text, ("variant",), {"rule": "burst"}),
            "} } }\n]",
            '} } },\n  { rule = "burst" },\n]',
        ),
        (lambda text: toml_edit.remove(text, ("check", 0)), '[[check]]\nmetric = "p_down"\n', ""),
    ],
)
def test_a_change_touches_nothing_else(change, before, after):
    assert before in AWKWARD
    assert change(AWKWARD) == AWKWARD.replace(before, after)
