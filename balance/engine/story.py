"""The events that both games share, as a game master would tell them. One that isn't worth telling is empty."""

from typing import Any

from balance.engine.events import Seen

BEFORE = "Before the roll: "  # told ahead of the line that names the shooter, and not under the last one


def round_begins(number: int, two_sided: bool, we_lead: bool) -> str:
    return f"\nRound {number}" + (f": {'we' if we_lead else 'they'} have the initiative" if two_sided else "")


def takes_line(fighter: Seen, number: int, line: Any, reasons: list[tuple[str, Any]]) -> str:
    if not number:
        return f"{fighter} has no line of tactics to take, and does as usual."
    known = ", ".join(f"{name} is {str(value).lower()}" for name, value in reasons)
    why = f", as {line.condition.text} holds" + f" ({known})" * bool(known) if line.condition else ""
    return f"{fighter} takes line {number} of the tactics{why}: {line.words}."


def passes_over(fighter: Seen, number: int, line: Any) -> str:
    return f"{fighter} can't carry out line {number} of the tactics ({line.words})."


def does(fighter: Seen, doing: str) -> str:
    return f"{fighter} {doing}."


def loses_attack(fighter: Seen, why: str) -> str:
    return f"{fighter} loses this attack: {why}."


def reloads(fighter: Seen, shots: int) -> str:
    return f"{fighter} reloads: {shots} shots in the gun."


def shots_fired(shots: int, magazine: int | None, left: int) -> str:
    return f"  Shots fired: {shots}{f'; {left} left in the gun' if magazine else ''}."


def runs_dry(fighter: Seen) -> str:
    return f"  {fighter} is out of ammunition for good."


def jams() -> str:
    return "  The gun jams."


def formula(name: str, value: Any) -> str:
    shown = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return f"{'  ' * (not name.startswith(BEFORE))}{name} = {shown.lower() if shown[0] in 'TF' else shown}"


def closes_in(distance: float, contact: bool) -> str:
    return "The sides meet: contact." if contact else f"The distance is now {distance:,g} m."
