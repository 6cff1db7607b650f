"""A rule in words, worked out from its keys, so that a changed number changes the sentence."""

from collections.abc import Collection, Sequence
from typing import Any

from balance.dice.codes import NO_DICE, CodeOrCount, DieCode
from balance.engine.character import BaseRule
from balance.english import count_things, join_words, show_value
from balance.games.d6.autofire import Autofire, Concentrated, Saturation, Spray, Sweep
from balance.games.d6.firearms import Burst, Chart, Stepped
from balance.games.d6.rule import Rule
from balance.games.d6.scenario import D6Scenario
from balance.games.savage.pour_it_on import RapidFire
from balance.games.savage.rule import SavageRule
from balance.keys import Key, keys_of
from balance.report.document import Entry

_OLD_RULE = "high-damage-dice-flat"


def _bonus(code: DieCode) -> str:
    return str(code) if str(code)[0] in "+-" else f"+{code}"


def _shots(code: DieCode) -> str:
    return f"{code} shots" if code.dice else f"{code.pips} shot{'s' * (code.pips != 1)}"


def _dodge(code: DieCode) -> str:
    return str(code) if code.dice else f"{code.pips} pip{'s' * (code.pips != 1)}"


def _buys(rule: Stepped, bonus: DieCode) -> str:
    return {
        "damage": f"{_bonus(bonus)} damage",
        "strafe": f"one more space of strafing or, if left over, {_bonus(bonus)} damage",
        "suppress": f"{_bonus(bonus)} on a {rule.intimidation} roll to pin the targets down",
    }[rule.use]


def _chart(rule: Chart) -> str:
    start = "the range's" if rule.counted_from == "range" else "Very Easy"
    cap = "" if rule.max_steps is None else f", up to {rule.max_steps}"
    extra = f" (with {rule.autofire_dice} of Autofire added)" * (rule.autofire_dice != NO_DICE)
    penalty = rule.step_penalty or rule.step_bonus
    dodge = "no dodge" if penalty == NO_DICE else f"{_dodge(penalty)} of dodge"
    return (
        f"The attack roll{extra} earns a step for each level past {start}{cap}. "
        f"A step buys {_buys(rule, rule.step_bonus)}, and costs {_shots(rule.step_ammo)} and {dodge}."
    )


def _burst(rule: Burst) -> str:
    total = rule.burst_bonus * rule.burst_steps
    steps = f"{count_things(rule.burst_steps, 'step')}, each buying {_buys(rule, rule.burst_bonus)}"
    gain = f"{_bonus(total)} damage" if rule.use == "damage" else f"{steps}, at {rule.burst_harder} harder to hit"
    dodge = f"costs {_dodge(total)} of dodge" if rule.burst_penalty else "costs no dodge"
    return f"Fires {count_things(rule.burst_size, 'shot')} for {gain}, whatever the roll, and {dodge}."


def _concentrated(rule: Concentrated) -> str:
    most = rule.step_bonus * (rule.shots // rule.shots_per_step)
    return (
        f"Fires {count_things(rule.shots, 'shot')} at one target. Every {rule.margin_step} of margin adds "
        f"{_bonus(rule.step_bonus)} damage, once for every {count_things(rule.shots_per_step, 'shot')}: "
        f"at most {_bonus(most)}."
    )


def _spray(rule: Spray) -> str:
    return (
        f"Fires {count_things(rule.shots, 'shot')} at one target, for {_bonus(rule.aim().bonus)} on the attack roll "
        f"({_bonus(rule.step_bonus)} for every {count_things(rule.shots_per_step, 'shot')}) and no more damage."
    )


def _sweep(rule: Sweep) -> str:
    return (
        f"One roll along the row, at {count_things(rule.shots_per_space, 'shot')} a space. The first target needs "
        f"a margin of {rule.margin_step}, the second {2 * rule.margin_step}, and so on."
    )


def _saturation(rule: Saturation) -> str:
    damage = f", for {_bonus(rule.level_damage)} damage" * (rule.level_damage != NO_DICE)
    extra = f"; a margin of {rule.extra_margin} adds {_bonus(rule.extra_damage)}" * (rule.extra_damage != NO_DICE)
    return (
        f"One roll for an area, at {count_things(rule.level_shots, 'shot')} a space for at least "
        f"{count_things(rule.min_spaces, 'space')}. "
        f"Each target is hit on a margin of {rule.level_margin}{damage}{extra}."
    )


def _rapid_fire(rule: RapidFire) -> str:
    def rate(rof: int) -> str:
        return f"ROF {rof} ({count_things(rule.rof_shots[rof - 1], 'shot')})"

    if rule.rof == rule.max_rof:
        return f"Fires at the gun's full {rate(rule.rof)}."
    if rule.gunnery or not rule.restraint:
        why = "the Gunnery Edge needs" if rule.gunnery else "with the house rule off, that needs"
        return f"Holds the gun to {rate(rule.rof)}: {why} no roll."
    return (
        f"Tries for {rate(rule.rof)}, but on a Spirit roll under {rule.restraint_number} pours it on: "
        f"{rate(rule.max_rof)}, all at one target."
    )


_TOLD: dict[type, Any] = {
    Rule: lambda rule: "One ordinary shot.",
    Chart: _chart,
    Burst: _burst,
    Concentrated: _concentrated,
    Spray: _spray,
    Sweep: _sweep,
    Saturation: _saturation,
    RapidFire: _rapid_fire,
}


def source(rule: BaseRule) -> type:
    """The class as it was written, under the subclass that carries a rule's name and presets."""
    return type(rule).__mro__[1]


def is_plain(rule: BaseRule) -> bool:
    """One ordinary shot, and not a study's own rule of the same name."""
    return source(rule) is Rule


def rule_sentence(rule: BaseRule) -> str:
    """A built-in rule is told from its keys. Anybody else's, even a subclass of one, is told in its author's words."""
    if source(rule) not in _TOLD:
        written = getattr(rule, "Written", None)
        about = (written.about if written else source(rule).__doc__) or f"A house rule, {rule.name}."
        about = " ".join(about.strip().split("\n\n")[0].split())
        about += "." * about[-1:].isalnum()
        own = (f"{name} = {show_value(each.show(getattr(rule, name)))}" for name, each in _own_keys(rule).items())
        return about + (f" Here {keys}." if (keys := join_words(own, most=12)) else "")
    eased = isinstance(rule, Autofire) and rule.recoil_gear and not isinstance(rule, Spray)
    gear = f" Recoil gear takes {rule.recoil_gear} off each margin." if isinstance(rule, Autofire) and eased else ""
    return f"{_TOLD[source(rule)](rule)}{gear}"


def _own_keys(rule: BaseRule) -> dict[str, Any]:
    return {name: each for name, each in keys_of(type(rule)).items() if not each.ruling}


def _shown(key: Key, value: Any) -> str:
    text = show_value(key.show(value))
    return text.removeprefix("+") if isinstance(key.kind, CodeOrCount) else text


def starting_point(rule: BaseRule, given: Collection[str], title: str) -> str:
    """The rule that something called `title` starts from, and the keys of it that the study changes."""
    changes = [
        f"{name} {f'from {_shown(each, each.default)} ' * (each.default is not None)}to {_shown(each, value)}"
        for name, each in keys_of(type(rule)).items()
        if name in given and (value := getattr(rule, name)) != each.default
    ]
    if changes:
        start = "Changes" if title == rule.name else f"Starts from {rule.name}, and changes"
        return f"{start} {join_words(changes, most=12)}."
    old = " This is what D6 Firearms calls “the old rule”." * (rule.name == _OLD_RULE)
    return (f"The rule is {rule.name}." * (title != rule.name) + old).strip()


def terms(rules: Sequence[BaseRule]) -> list[str]:
    found = []
    if any(isinstance(rule, Stepped) for rule in rules):
        found.append(
            "A level is a difficulty: Very Easy, Easy, Moderate and so on. A step is one helping of autofire's "
            "bonus, which is paid for in shots and dodge."
        )
    if any(isinstance(rule, Autofire) or (isinstance(rule, Rule) and hasattr(rule, "Written")) for rule in rules):
        found.append("Margin is how far the attack roll passes the number to hit, and a space is room for one target.")
    if any(isinstance(rule, SavageRule) for rule in rules):
        found.append("ROF, the rate of fire, is how many Shooting dice are rolled.")
    return found


def level_entry(rule: Chart, scenario: D6Scenario, level: int) -> Entry:
    steps = max(level - (scenario.range_level if rule.counted_from == "range" else 0), 0)
    steps = steps if rule.max_steps is None else min(steps, rule.max_steps)
    missed = scenario.levels.top(level) < scenario.number
    paid = 0 if missed and not rule.miss_burns_ammo and rule.use != "suppress" else steps
    shots, dodge = rule.step_ammo * paid, (rule.step_penalty or rule.step_bonus) * paid
    cost = _shots(
        DieCode(0, 1) if shots == NO_DICE else shots
    ) + f", −{str(dodge).lstrip('+')}\N{NO-BREAK SPACE}dodge" * (dodge != NO_DICE)
    gain = _bonus(rule.step_bonus * steps) if rule.use == "damage" else count_things(steps, "step")
    return Entry("miss" if missed else gain if steps else "no bonus", cost)
