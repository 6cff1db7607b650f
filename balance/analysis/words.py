"""Figures and lists as a person reads them."""

import math
import re
from collections.abc import Mapping
from typing import Any

from balance.analysis.estimate import Estimate
from balance.engine.metrics import metric, of_a_fighter
from balance.english import show_value

MISSING = "–"
_COUNTS = ("shots", "shooting dice", "targets", "hits", "reloads", "rounds", "times", "enem", "pips")
_NOUNS = {
    "p_draw": "chance of an unfinished fight",
    "defence_penalty": "pips of dodge given up",
    "return_fire.downs": "number down on our side",
    "return_fire.attacks_denied": "number of our attacks lost",
}


def number(value: float, chance: bool = False, signed: bool = False) -> str:
    if math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞"
    sign = "+" if signed and value else ""
    if not chance:
        size = abs(value)
        digits = 0 if size >= 1000 or value == round(value) else 1 if size >= 10 else 2 if size >= 0.1 else 3
        return f"{value:{sign},.{digits if size >= 0.0005 or not size else 4 if size >= 0.00005 else 6}f}"
    if signed and not value:
        return "0 points"
    if signed:
        return f"{100 * value:{sign}.{2 if 0 < abs(value) < 0.01 else 1}f} points"
    # Rounding must not turn a rare thing into an impossible one.
    return "<0.1%" if 0 < value < 0.0005 else ">99.9%" if 0.9995 <= value < 1 else f"{value:.1%}"


def figure(estimate: Estimate, name: str, signed: bool = False) -> str:
    chance = metric(name).probability
    if chance and not signed and estimate.value in (0, 1):
        # Never seen is not never: give the interval's far end.
        edge = max(math.ceil(1000 * (estimate.high - estimate.low)), 1) / 1000
        return f">{1 - edge:.1%}" if estimate.value else f"<{edge:.1%}"
    return number(estimate.value, chance, signed)


def margin(estimate: Estimate, chance: bool, signed: bool = False) -> str:
    """The farther end of the interval, rounded up to the figure's last digit; nothing if it never varied."""
    half = max(estimate.high - estimate.value, estimate.value - estimate.low) * (100 if chance else 1)
    if not half > 1e-9:
        return ""
    if math.isinf(half):
        return "±∞"
    digits = len(number(estimate.value, chance, signed).partition(".")[2].rstrip("% points")) or (2 if half < 1 else 0)
    return f"±{math.ceil(half * 10**digits) / 10**digits:,.{digits}f}"


def with_margin(estimate: Estimate, name: str, signed: bool = False) -> str:
    text = figure(estimate, name, signed)
    if text[0] in "<>":
        return text
    spread = margin(estimate, metric(name).probability, signed)
    return (
        f"{text.removesuffix(' points')} {spread} points"
        if spread and text.endswith("points")
        else f"{text} {spread}".strip()
    )


def rounds(estimate: Estimate, most: int) -> str:
    """A median number of rounds, as a span where the interval holds more than one."""
    if not estimate.known:
        return MISSING
    ends = dict.fromkeys(f"over {most}" if end > most else f"{end:g}" for end in (estimate.low, estimate.high))
    return " to ".join(ends)


def setting(keys: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {show_value(value)}" for name, value in keys.items())


def label(name: str) -> str:
    """A metric's name inside a sentence."""
    text, fighter = metric(name).label, of_a_fighter(name)[1]
    return f"{fighter}'s{text.removeprefix(fighter + ':')}" if fighter else text[0].lower() + text[1:]


def noun(name: str) -> str:
    """A metric as the subject or object of a sentence: "the chance of a down", "the number of shots fired"."""
    text = label(name)
    if fighter := of_a_fighter(name)[1]:
        own = text.removeprefix(f"{fighter}'s ")
        return text if own.startswith("chance") else f"{fighter}'s number of {own}"
    whose = "their" if text.startswith("their fire: ") else "the"
    text = _NOUNS.get(name, text.removeprefix("their fire: "))
    if text.startswith("chance") and not text.startswith(("chance of", "chance that")):
        text = text.replace("chance", "chance that", 1)
    return f"{whose} {'number of ' * text.startswith(_COUNTS)}{text}"


def extreme(name: str) -> str:
    """The end that the shooter wants: "highest chance of a down", "fewest shots fired"."""
    high, fighter = metric(name).more_is_better, of_a_fighter(name)[1]
    whose, _, text = noun(name).removeprefix(fighter).partition(" ")
    if text.startswith("number of "):
        text = f"{'most' if high else 'fewest'} {text.removeprefix('number of ')}"
    else:
        text = f"{'highest' if high else 'lowest'} {text}"
    return text + " from their fire" * (whose == "their") + f" for {fighter}" * bool(fighter)


def exact(estimate: Estimate, name: str, signed: bool = False) -> str:
    """A figure in full, with its interval."""
    if not estimate.known:
        return ""
    chance, sign = metric(name).probability, "+" * signed
    value, low, high = (
        f"{100 * each:{sign}.2f}{'%' * (not signed)}" if chance else f"{each:{sign},.3f}".replace("inf", "∞")
        for each in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value}{' points' * (chance and signed)} (95% interval {low} to {high})"


def unticked(text: str) -> str:
    """A message or a key's help, without the marks that set keys apart in a terminal."""
    return re.sub(r"`(\w+)`", r"\1", text)
