"""The events that every game has, as a game master would tell them."""

from balance.engine.character import RoundPlan
from balance.engine.events import Snapshot
from balance.english import show_value
from balance.formula import Sort


def tell_round(number: int, we_lead: bool | None) -> str:
    if we_lead is None:
        return f"\nRound {number}"
    return f"\nRound {number}: {'we' if we_lead else 'they'} have the initiative"


def tell_no_line(fighter: Snapshot) -> str:
    return f"{fighter} has no line of tactics to take, and does as usual."


def tell_line_taken(fighter: Snapshot, number: int, plan: RoundPlan, asked: list[tuple[str, int]]) -> str:
    why = ""
    if plan.condition:
        sorts = dict(plan.condition.uses)
        values = ((name, bool(value) if sorts[name] is Sort.FLAG else int(value)) for name, value in asked)
        known = ", ".join(f"{name} is {show_value(value)}" for name, value in values)
        why = f", as {plan.condition.text} holds" + (f" ({known})" if known else "")
    return f"{fighter} takes line {number} of the tactics{why}: {plan.words}."


def tell_line_passed_over(fighter: Snapshot, number: int, plan: RoundPlan) -> str:
    return f"{fighter} can't carry out line {number} of the tactics ({plan.words})."


def tell_deed(fighter: Snapshot, deed: str) -> str:
    """For any simple action. `deed` follows his name, as in "takes cover"."""
    return f"{fighter} {deed}."


def tell_closing(distance: float, contact: bool) -> str:
    return "The sides meet: contact." if contact else f"The distance is now {distance:,g} m."
