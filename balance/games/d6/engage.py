"""Which targets a D6 attack engages, and what the rule is told of them before the roll."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial, is_zero
from balance.dice.pools import Array
from balance.engine import checked, story
from balance.engine.fighter import BOTTOMLESS
from balance.engine.per_trial import anywhere, bounds, larger, row, smaller, stacked
from balance.engine.targeting import within_reach
from balance.engine.turn import Turn
from balance.games.d6 import story as d6_story
from balance.games.d6.dice import roll_dice
from balance.games.d6.fighter import D6Fighter
from balance.games.d6.odds import MARGINS, ONE_HIT
from balance.games.d6.rule import Attack, Drill, Stance, checked_fire
from balance.games.d6.scenario import D6Scenario

_NO_SPACE, _ONE_STANDS = np.zeros((1, 1), np.int32), np.ones((1, 1), bool)
_MIDDLING_FACE = 4


def plain_dice(turn: Turn, code: DieCode, name: str) -> Array:
    """A rule's own roll. A code with a row for each target is rolled for each."""
    rows = max(len(part) if np.ndim(part) == 2 else 1 for part in (code.dice, code.pips))
    if rows > 1:
        return np.stack([plain_dice(turn, row(code, rank), f"{name} {rank + 1}") for rank in range(rows)])
    code = checked.code(code, name, (len(turn),))
    total = roll_dice(turn, ("plain", name), code.dice, "off").astype(np.int32)
    if not is_zero(code.pips):
        total += code.pips
    turn.report(d6_story.plain_roll, name, code, total)
    return total


def alone(shooter: D6Fighter, scenario: D6Scenario, turn: Turn) -> Stance:
    """Against one target."""
    return Stance(
        scenario=scenario,
        space=_NO_SPACE,
        standing=_ONE_STANDS,
        loaded=shooter.loaded_for_a_rule,
        dice=partial(plain_dice, turn),
        note=partial(turn.report, story.formula),
    )


def _against(stance: Stance, spaces: Array, engaged: PerTrial) -> Stance:
    standing = np.arange(len(spaces))[:, None] < engaged
    return replace(stance, standing=standing, space=(spaces - spaces[0]) * standing)


def engage(shooter: D6Fighter, scenario: D6Scenario, drill: Drill, turn: Turn, trims: bool) -> tuple[Stance, Any]:
    """The stance, and how many it wants. `turn` is the shooter's, or a quiet one where he is only thinking of it."""
    stance = alone(shooter, scenario, turn)
    wanted, most = drill.engages(stance), min(scenario.reach or scenario.targets, scenario.targets)
    if (rows := most if wanted is None else min(bounds(wanted)[1], most)) <= 1:
        return stance, wanted
    engaged = smaller(within_reach(shooter), rows if wanted is None else wanted)
    places = stacked([shooter.foe(rank).place for rank in range(rows)])
    spaces = np.array(scenario.spaces, np.int32).take(places)
    stance = _against(stance, spaces, engaged)
    # With `reach`, the span can grow past what a full gun pays for.
    while trims and anywhere(too_wide := (drill.declares(stance) > scenario.magazine) & (engaged > 1)):
        engaged = engaged - too_wide * 1
        stance = _against(stance, spaces, engaged)
    return stance, wanted


def _opening_stance(drill: Drill, scenario: D6Scenario, trials: int = 1) -> Stance:
    """With a full gun, against the row as it first stands. The rule's own dice come up average."""
    stance = Stance(
        scenario=scenario,
        space=_NO_SPACE,
        standing=_ONE_STANDS,
        loaded=np.full(trials, scenario.magazine, np.int32) if scenario.magazine else BOTTOMLESS,
        dice=lambda code, name: np.zeros(trials, np.int32) + 7 * larger(code.dice, 0) // 2 + code.pips,
        note=lambda name, value: None,
    )
    wanted = drill.engages(stance)
    rows = min(scenario.reach or scenario.targets, scenario.targets if wanted is None else max(bounds(wanted)[1], 1))
    return _against(stance, np.array(scenario.spaces[:rows], np.int32)[:, None], rows)


def opening_shots(drill: Drill, scenario: D6Scenario) -> int:
    """What the attack declares with a full gun, against the row as it first stands."""
    return int(np.max(drill.declares(_opening_stance(drill, scenario))))


@dataclass(frozen=True, eq=False)
class Forecast:
    """What a rule makes of an attack roll, as a player knows it before he rolls."""

    scenario: D6Scenario
    bonus: DieCode = NO_DICE
    harder: int = 0
    hits: tuple[tuple[int, ...], ...] = (ONE_HIT,)  # at each of MARGINS, on the first target, on the first two...


def forecast(drill: Drill, scenario: D6Scenario) -> Forecast:
    """Found by showing the rule a roll with each margin. One that can't answer is taken for a plain shot."""
    with checked.tolerating_rules():
        stance = _opening_stance(drill, scenario, len(MARGINS))
        aim = drill.aim(stance)
        dice, pips, harder = (int(np.ravel(each)[0]) for each in (aim.bonus.dice, aim.bonus.pips, aim.difficulty))
        number = np.full((len(stance.space), 1), scenario.number + harder, np.int32)
        rolls = np.maximum(number[0] + np.array(MARGINS, np.int32), 0)
        attack = Attack(**vars(stance), roll=rolls, number=number, wild=lambda: _MIDDLING_FACE)
        fire = checked_fire(drill.rule, drill, attack, 1)
        hits = np.cumsum(fire.hit * fire.hits, axis=0)
        return Forecast(scenario, DieCode(dice, pips), harder, tuple(map(tuple, hits.tolist())))
    return Forecast(scenario)
