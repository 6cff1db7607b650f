"""What a player chooses in a line of tactics: a rule, and a value for each key that the rule leaves to him."""

from typing import Any, NamedTuple

from balance.engine.character import RoundPlan
from balance.keys import keys_of


class Choice(NamedTuple):
    rule: str
    key: str = ""  # none, for the choice of the rule itself
    value: Any = None


def list_choices(line: RoundPlan) -> list[Choice]:
    if not (rule := line.rule):
        return []
    own = {name: each.show(getattr(rule, name)) for name, each in keys_of(type(rule)).items() if each.options}
    return [Choice(rule.name), *(Choice(rule.name, name, value) for name, value in own.items())]


def count_differences(line: RoundPlan, other: RoundPlan) -> int:
    manners = ((each.actions, each.dodge_mode, each.force_point, each.targeting) for each in (line, other))
    manner = sum(ours != theirs for ours, theirs in zip(*manners, strict=True))
    return manner + len(set(list_choices(line)) - set(list_choices(other)))
