"""What a player chooses in a line of tactics: a rule, and a value for each key that the rule leaves to him."""

from dataclasses import fields
from typing import Any, NamedTuple

from balance.engine.character import RoundPlan


class RuleChoice(NamedTuple):
    """A rule, or one value of one of its keys."""

    rule: str
    key: str = ""  # none, for the choice of the rule itself
    value: Any = None


def list_choices(line: RoundPlan) -> list[RuleChoice]:
    if not (rule := line.rule):
        return []
    own = {name: rule.show(name) for name, each in rule.declared_keys.items() if each.options}
    return [RuleChoice(rule.name), *(RuleChoice(rule.name, name, value) for name, value in own.items())]


def count_differences(line: RoundPlan, other: RoundPlan) -> int:
    """Count how many of the rule's choices, and of the keys that say how the round is spent, differ."""
    keys = (
        each.name for each in fields(line) if each.compare and each.name not in ("rule", "do", "condition", "fallbacks")
    )
    manner = sum(getattr(line, key) != getattr(other, key) for key in keys)
    return manner + len(set(list_choices(line)) - set(list_choices(other)))
