"""Figures and lists as a person reads them."""

import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from balance.analysis.estimate import Estimate
from balance.engine.metrics import ENEMY, parse_metric
from balance.english import show_value
from balance.games.registry import GAMES
from balance.study.metrics import THEIRS, describe_metric

MISSING = "–"
_COUNTS = ("shots", "shooting dice", "targets", "hits", "reloads", "rounds", "times", "enem", "pips", "our attacks")
_NOUNS = {
    "p_draw": "chance of an unfinished fight",
    "defence_penalty": "pips of dodge given up",
    "return_fire.downs": "number down on our side",
    "return_fire.attacks_denied": "our attacks lost",
}


def format_number(value: float, chance: bool = False, signed: bool = False) -> str:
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


def format_figure(estimate: Estimate, name: str, signed: bool = False) -> str:
    chance = describe_metric(name).probability
    if chance and not signed and estimate.value in (0, 1):
        # Never seen is not never: give the interval's far end.
        edge = max(math.ceil(1000 * (estimate.high - estimate.low)), 1) / 1000
        return f">{1 - edge:.1%}" if estimate.value else f"<{edge:.1%}"
    return format_number(estimate.value, chance, signed)


def format_margin(estimate: Estimate, chance: bool, signed: bool = False) -> str:
    """The farther end of the interval, rounded up to the figure's last digit; nothing if it never varied."""
    half = max(estimate.high - estimate.value, estimate.value - estimate.low) * (100 if chance else 1)
    if not half > 1e-9:
        return ""
    if math.isinf(half):
        return "±∞"
    digits = len(format_number(estimate.value, chance, signed).partition(".")[2].rstrip("% points")) or (
        2 if half < 1 else 0
    )
    return f"±{math.ceil(half * 10**digits) / 10**digits:,.{digits}f}"


def format_with_margin(estimate: Estimate, name: str, signed: bool = False) -> str:
    text = format_figure(estimate, name, signed)
    if text[0] in "<>":
        return text
    spread = format_margin(estimate, describe_metric(name).probability, signed)
    return (
        f"{text.removesuffix(' points')} {spread} points"
        if spread and text.endswith("points")
        else f"{text} {spread}".strip()
    )


def format_rounds(estimate: Estimate, most: int) -> str:
    """A median number of rounds, as a span where the interval holds more than one."""
    if not estimate.known:
        return MISSING
    ends = dict.fromkeys(f"over {most}" if end > most else f"{end:g}" for end in (estimate.low, estimate.high))
    return " to ".join(ends)


def format_keys(keys: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} {show_value(value)}" for name, value in keys.items())


class _MetricName(NamedTuple):
    """The parts that a metric is called by."""

    text: str  # such as "chance of a down" or "shots fired"
    fighter: str  # whose figure it is, if it is one fighter's
    of_their_fire: bool  # it is the enemy's figure, and the text does not say so


def _split_name(name: str) -> _MetricName:
    side, fighter, word = parse_metric(name, THEIRS)
    if fighter:
        own = next(game.fighters_metrics[word] for game in GAMES if word in game.fighters_metrics)
        return _MetricName(own.label, fighter, False)
    if side == ENEMY and not describe_metric(word).their_label:
        return _MetricName(describe_metric(word).label.lower(), "", True)
    text = describe_metric(name).label
    return _MetricName(text[0].lower() + text[1:], "", False)


def label_metric(name: str) -> str:
    """A metric's name inside a sentence."""
    text, fighter, of_their_fire = _split_name(name)
    if fighter:
        return f"{fighter}'s {text}"
    return f"their fire: {text}" if of_their_fire else text


def _make_bare_noun(name: str) -> tuple[str, bool]:
    """What is measured, without whose it is, and whether that is things counted."""
    text, fighter, _ = _split_name(name)
    if fighter:
        return text, not describe_metric(name).probability
    text = _NOUNS.get(name, text)
    if text.startswith("chance") and not text.startswith(("chance of", "chance that")):
        text = text.replace("chance", "chance that", 1)
    return text, text.startswith(_COUNTS)


def name_metric(name: str) -> str:
    """A metric as the subject or object of a sentence: "the chance of a down", "the number of shots fired"."""
    parts, (text, is_count) = _split_name(name), _make_bare_noun(name)
    if is_count:
        text = f"number of {text}"
    if parts.fighter:
        return f"{parts.fighter}'s {text}"
    return f"their {text}" if parts.of_their_fire else f"the {text}"


def name_extreme(name: str) -> str:
    """The end that the shooter wants: "highest chance of a down", "fewest shots fired"."""
    parts, (text, is_count) = _split_name(name), _make_bare_noun(name)
    top, bottom = ("most", "fewest") if is_count else ("highest", "lowest")
    text = f"{top if describe_metric(name).more_is_better else bottom} {text}"
    if parts.fighter:
        return f"{text} for {parts.fighter}"
    return f"{text} from their fire" if parts.of_their_fire else text


def format_in_full(estimate: Estimate, name: str, signed: bool = False) -> str:
    """A figure in full, with its interval."""
    if not estimate.known:
        return ""
    chance, sign = describe_metric(name).probability, "+" if signed else ""
    value, low, high = (
        f"{100 * each:{sign}.2f}{'%' if not signed else ''}" if chance else f"{each:{sign},.3f}".replace("inf", "∞")
        for each in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value}{' points' if chance and signed else ''} (95% interval {low} to {high})"


def strip_backticks(text: str) -> str:
    """A message or a key's help, without the marks that set keys apart in a terminal."""
    return re.sub(r"`(\w+)`", r"\1", text)


def format_apart(name: str, *figures: Estimate) -> list[str]:
    """Figures with as many digits as it takes for unequal ones to look unequal."""
    texts, kind = [format_figure(each, name) for each in figures], "%" if describe_metric(name).probability else "f"
    for digits in range(2, 12):
        if len(set(texts)) >= len({each.value for each in figures}):
            break
        texts = [f"{each.value:,.{digits}{kind}}" for each in figures]
    return texts
