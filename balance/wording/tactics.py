"""Tactics as a player would say them: "While three or more stand, strafe; otherwise fire twice"."""

from collections.abc import Iterator, Sequence
from typing import Any

from balance.engine.character import FIRE, BaseRule, Character, RoundPlan
from balance.formula import Formula
from balance.formula.syntax import Node, parse
from balance.keys import keys_of
from balance.study.refused import REFUSED_NAMES

_SMALL = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NOT_FIRING = {"reload": "reload", "aim": "aim", "full-dodge": "make a full dodge"}
_DODGES = {
    "never": "without dodging",
    "reaction": "while dodging",
    "higher": "while dodging, with the range's number as the least",
    "when-it-helps": "dodging if that helps",
    "when-it-pays": "dodging if that pays",
    "full": "with a full dodge",
}
_TARGETS = {
    "first": "at the first one standing",
    "random": "at anybody",
    "spread": "each at his own target",
    "most-hurt": "at the most hurt",
}
_FLAGS = {
    "first": ("with the initiative", "without the initiative"),
    "stunned": ("when stunned", "when not stunned"),
    "shaken": ("when Shaken", "when not Shaken"),
    "aimed": ("after aiming", "when not yet aimed"),
}
# With the amount, and the noun's ending.
_COUNTS = {
    "enemies": "while {} stand{verb}",
    "allies": "while {} of his side stand{verb}",
    "wounds": "with {} wound{s}",
    "target_wounds": "when the first enemy has {} wound{s}",
    "loaded": "with {} shot{s} in the gun",
    "spares": "with {} spare magazine{s}",
    "rounds_left": "with {} round{s} to go",
    "character_points": "with {} Character Point{s} left",
    "force_points": "with {} Force Point{s} left",
    "bennies": "with {} Benn{ies} left",
}
_SAYINGS = {
    ("round", 1, 1): "in the first round",
    ("round", 2, None): "after the first round",
    ("rounds_left", 1, 1): "in the last round",
    ("rounds_left", 2, None): "before the last round",
    ("enemies", 1, 1): "against the last one standing",
    ("allies", 1, 1): "when he stands alone",
    ("wounds", 0, 0): "while unwounded",
    ("wounds", 1, None): "once wounded",
    ("target_wounds", 0, 0): "while the first enemy is unwounded",
    ("target_wounds", 1, None): "when the first enemy is wounded",
    ("loaded", 0, 0): "with the gun empty",
}
_FROM_ONE = ("round", "rounds_left", "enemies", "allies")


def _number(value: int) -> str:
    return _SMALL[value] if 0 <= value < len(_SMALL) else f"{value:,}"


def _span(name: str, low: int, high: int | None) -> str:
    """A name from `low` to `high`."""
    from_least = low <= (name in _FROM_ONE)
    if saying := _SAYINGS.get((name, low, high)):
        return saying
    if name == "round":
        if high is None:
            return f"from round {low} on"
        return f"in round {low}" if low == high else f"in rounds {low} to {high}"
    if name == "distance":
        return f"at {low} m or more" if high is None else f"within {high} m" if from_least else f"at {low} to {high} m"
    if name == "rounds_left" and from_least and high:
        return f"in the last {_number(high)} rounds"
    if high is None or low == high:
        amount = _number(low) + " or more" * (high is None)
    else:
        amount = f"at most {_number(high)}" if from_least else f"{_number(low)} to {_number(high)}"
    one = high == 1
    return _COUNTS[name].format(amount, s="" if one else "s", verb="s" * one, ies="y" if one else "ies")


def _comparison(parts: Sequence[Node]) -> str | None:
    """Of one name with plain numbers."""
    names = [part.word for part in parts[::2] if part.form != "number"]
    if len(names) != 1 or names[0] not in (*_COUNTS, "round", "distance"):
        return None
    low, highs = int(names[0] in _FROM_ONE), []
    for left, sign, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        if sign.word == "!=" or left.form == right.form:
            return None
        number, word = int((right if left.form == "name" else left).word), sign.word
        word = word if left.form == "name" else word.translate(str.maketrans("<>", "><"))
        low = max(low, {">": number + 1, ">=": number, "==": number}.get(word, low))
        highs += {"<": [number - 1], "<=": [number], "==": [number]}.get(word, [])
    high = min(highs, default=None)
    return _span(names[0], low, high) if high is None or low <= high else None


def _clause(node: Node) -> str | None:
    if node.form == "name" and node.word in _FLAGS:
        return _FLAGS[node.word][0]
    if node.form == "unary" and node.word == "not" and node.parts[0].word in _FLAGS:
        return _FLAGS[node.parts[0].word][1]
    if node.form == "comparison":
        return _comparison(node.parts)
    if node.form == "logic" and all(part.form != "logic" for part in node.parts):
        clauses = [_clause(part) or "" for part in node.parts[::2]]
        return f" {node.parts[1].word} ".join(clauses) if all(clauses) else None
    return None


def condition(formula: Formula) -> str:
    """One that is too involved for plain words is quoted."""
    return _clause(parse(formula.text)) or f"when {formula.text}"


def _attack(rule: Any, times: str) -> tuple[str, tuple[str, ...]]:
    """A built-in rule's attack, and the keys that the words cover."""
    if rule.name == "single":
        return f"fire single shots{times}" if times else "fire a single shot", ()
    if rule.name == "rapid-fire":
        return f"fire{times} at ROF {rule.rof}", ("rof",)
    if rule.name in ("concentrated", "spray"):
        return f"{rule.name.removesuffix('d')} {rule.shots} shots{times}", ("shots",)
    if rule.name == "saturation":
        return f"saturate{times} with {rule.level} fire", ("level",)
    if rule.name == "sweep":
        return f"sweep{times}", ()
    if rule.name == "burst":
        uses = {"damage": "fire a burst", "strafe": "strafe with a burst", "suppress": "cover with a burst"}
        return uses[rule.use] + times, ("use",)
    verb = {"damage": "fire on full auto", "strafe": "strafe", "suppress": "lay covering fire"}[rule.use]
    steps = rule.max_steps
    cap = (
        "" if steps is None else f" for at most {_number(steps)} step{'s' * (steps > 1)}" if steps else " with no steps"
    )
    return verb + times + cap, ("use", "max_steps")


def _shown(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _firing(line: RoundPlan, rule: BaseRule, usual: RoundPlan) -> str:
    times = {1: "", 2: " twice"}.get(line.actions, f" {_number(line.actions)} times")
    if rule.name in REFUSED_NAMES and not hasattr(rule, "Written"):
        words, covered = _attack(rule, times)
        if "max_steps" in covered and rule.name != getattr(usual.rule, "name", ""):
            words += f" under {rule.name}"
    else:
        words, covered = f"fire {rule.name}{times}", ()
    settings = [
        f"{name} {_shown(each.show(getattr(rule, name)))}"
        for name, each in keys_of(type(rule)).items()
        if name not in covered and (name in line.written or each.options)
    ]
    return words + f" with {' and '.join(settings)}" * bool(settings)


def doing(line: RoundPlan, usual: RoundPlan) -> str:
    """What a line says to do. Whom he shoots and how he dodges go unsaid where they are as usual."""
    if line.do != FIRE:
        words = _NOT_FIRING[line.do]
    elif line.rule:
        words = _firing(line, line.rule, usual)
    else:
        words = f"fire {line.written['rule']}" if "rule" in line.written else "fire" if line.written else "hold fire"
    if line.targeting != usual.targeting:
        words += " " + _TARGETS.get(str(line.targeting), f"at {line.written.get('targeting')}")
    if line.dodge_mode != usual.dodge_mode and "dodge_mode" in line.written:
        words += " " + _DODGES[line.dodge_mode]
    return words + " on a Force Point" * line.force_point


def clause(line: RoundPlan, usual: RoundPlan) -> str:
    return f"{condition(line.condition)}, {doing(line, usual)}" if line.condition else doing(line, usual)


def _share(share: float) -> str:
    return "never used" if not share else "<1%" if share < 0.005 else f"{share:.0%}"


def falls_through(character: Character) -> bool:
    """Whether his usual way is a part of his tactics, and not just what is left when the gun is short."""
    return all(last.condition or last.force_point or last.do != FIRE for last in character.lines[-1:])


def _clauses(character: Character, shares: Sequence[float]) -> Iterator[str]:
    lines, usual = character.lines, character.usual
    closed = not falls_through(character)
    for number, line in enumerate((*lines, usual)):
        words = clause(line, usual)
        if number == len(lines) and closed:
            if not shares or shares[number] < 0.005:
                return
            words = f"when he can't, {words}" if line.rule != lines[-1].rule else "when he can't, reload or wait"
        elif number == len(lines) - closed:
            words = "otherwise " * (number > 0) + words
        elif not line.condition:
            words += " whenever he can"
        yield words + (f" ({_share(shares[number])})" if shares and shares[number] < 0.995 else "")


def sentence(character: Character, shares: Sequence[float] = ()) -> str:
    """All his tactics or, with none, his usual way. `shares` are of his rounds, line by line and last for that way."""
    words = "; ".join(_clauses(character, shares))
    return words[0].upper() + words[1:]
