"""What a fighter who plays his best may choose between."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from balance.engine.character import FIRE, Character, RoundPlan
from balance.errors import InputError
from balance.keys import keys_of
from balance.study.keypaths import listed
from balance.study.tactics import Tactic, TacticDefaults

MOST_OPTIONS = 200
ACTIONS = (1, 2, 3)


def check_count(tactics: Sequence[Tactic], advice: str) -> None:
    count = sum(math.prod(len(listed(value)) for value in tactic.keys.values()) for tactic in tactics)
    if count > MOST_OPTIONS:
        raise InputError(f"best play would have {count:,} options, past the limit of {MOST_OPTIONS}; {advice}")


def spread_out(tactic: Tactic) -> Iterator[Tactic]:
    """A list in a line stands for one line for each value."""
    for values in product(*map(listed, tactic.keys.values())):
        yield replace(tactic, keys=dict(zip(tactic.keys, values, strict=True)))


def _from_his_rule(character: Character, habits: TacticDefaults, under_fire: bool) -> list[Tactic]:
    entry, usual, game = habits.entry, habits.usual, habits.game
    if not (entry and usual.rule):
        return []
    own = {name: each.show(getattr(usual.rule, name)) for name, each in keys_of(entry.rule).items() if each.options}
    choices = {
        name: [keys_of(entry.rule)[name].show(each) for each in keys_of(entry.rule)[name].options] for name in own
    }
    manner: dict[str, Sequence[Any]] = {"actions": ACTIONS}
    if under_fire and getattr(character, "dodge", None):
        manner["dodge_mode"] = ("reaction" if usual.dodge_mode in ("never", "full") else usual.dodge_mode, "never")
    if getattr(character, "force_points", 0):
        manner["force_point"] = (False, True)
    attacks: list[Mapping[str, Any]] = [{"rule": entry.name, **choices}]
    if entry.name != game.single_shot["rule"]:  # a crank gun's one shot is ROF 1, and he must still hold his fire
        attacks.append(game.single_shot)
    tactics = [Tactic(None, FIRE, {**attack, **manner}) for attack in attacks]
    check_count(tactics, f"give {entry.name} fewer `choices`, or give him `tactics` whose lines are the options")
    as_usual = {"actions": usual.actions, "dodge_mode": usual.dodge_mode, "force_point": False}

    def briefly(tactic: Tactic) -> Tactic:
        unsaid = as_usual | (own if tactic.keys["rule"] == entry.name else {})
        return replace(
            tactic, keys={word: value for word, value in tactic.keys.items() if (word, value) not in unsaid.items()}
        )

    chores = ["reload"] * bool(character.magazine) + ["aim"]
    return [
        *(briefly(each) for tactic in tactics for each in spread_out(tactic)),
        *(Tactic(None, do, {}) for do in chores),
    ]


def options_of(
    character: Character, habits: TacticDefaults, lines: Sequence[RoundPlan], under_fire: bool
) -> tuple[RoundPlan, ...]:
    """First comes what his own keys say. With nothing else that he could ever do, he has no options."""
    own = [habits.line(Tactic(None, FIRE, {}))]
    if getattr(character, "force_points", 0):
        own.append(habits.line(Tactic(None, FIRE, {"force_point": True})))
    offered = lines or [habits.line(each) for each in _from_his_rule(character, habits, under_fire)]

    def possible(line: RoundPlan) -> bool:
        doing = habits.game.doings.get(line.do)
        return doing is not None and (character.fires or not doing.needs_a_gun) and bool(line.rule or line.do != FIRE)

    plain = (replace(line, condition=None) for line in (*own[1:], *offered) if possible(line))
    options = tuple(dict.fromkeys([own[0], *plain]))
    return options if len(options) > 1 and character.count else ()
