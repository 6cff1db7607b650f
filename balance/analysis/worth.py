"""What a rule is worth in the table's own money: damage on a single shot, and Character Points."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from balance.analysis import words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.tables import Row
from balance.analysis.tactics import settled
from balance.dice.codes import NO_DICE, DieCode
from balance.errors import InputError
from balance.games.d6.scenario import D6Scenario
from balance.study.cell import Cell
from balance.study.rulebook import Rulebook

MOST_PIPS = 30
NO_BETTER = "as good as a single shot"


def tried(cell: Cell, changes: Mapping[str, Any]) -> Cell | None:
    """A cell with changes of our own making. If they pass a limit, that is no fault of the study's."""
    try:
        return cell.changed(changes)
    except InputError:
        return None


def _one_shooter(part: Comparison, cell: Cell) -> Cell:
    if cell.encounter.named:
        raise InputError(
            "exchange rates and Character Points are worked out for one shooter, and the study names its fighters; "
            "sweep a fighter's own key instead, such as his damage or skill"
        )
    return settled(part, cell)


def exchange_rates(part: Comparison, metric: str, cells: Iterable[Cell]) -> Iterator[Row]:
    for cell in (_one_shooter(part, each) for each in cells):
        if part.estimate(cell, metric).known:
            yield {"variant": cell.variant, **_exchange_rate(part, cell, metric)}


def _yardstick(part: Comparison, cell: Cell) -> tuple[Cell, dict[str, Any]]:
    """The cell, and the keys that have its shooter fire ordinary shots: one a round, unless all variants fire more."""
    keys, rulebook = dict(cell.encounter.game.single_shot), cell.catalogue.rulebook
    if (name := keys["rule"]) in rulebook.own:  # the study's own hides ours, which goes by another name for this
        keys["rule"] = next(alias for number in count() if (alias := f"{name}-{number}") not in rulebook.own)
        ours = replace(rulebook.built_in(name), name=keys["rule"])
        cell = replace(cell, catalogue=replace(cell.catalogue, rulebook=Rulebook([*rulebook.own.values(), ours])))
    actions = {other.value("actions") for other in part.plan.focused(cell.swept).values()}
    plain = {"tactics": None, "play": "listed"} | ({"actions": 1} if len(actions) > 1 else {})
    return cell, keys | cell.catalogue.visible(plain)


def _exchange_rate(part: Comparison, cell: Cell, metric: str) -> Row:
    """The damage bonuses that bracket a cell: the greatest that it surely beats, and the least that surely beats it."""
    scenario = cell.encounter.scenario

    shooter, plainly = _yardstick(part, cell)

    def single(pips: int) -> Cell | None:
        return tried(shooter, {**plainly, "damage": scenario.with_damage_bonus(pips)[0]})

    def lead(pips: int) -> Estimate:
        return part.lead(single(pips) or cell, cell, metric)

    def bonus(pips: int) -> str:
        return scenario.with_damage_bonus(pips)[1]

    # Damage that is already near its limit can't take the whole bonus.
    most = bisect_left(range(MOST_PIPS + 1), True, key=lambda pips: single(pips) is None) - 1
    if most < 0 or not lead(0).known:
        return {"worth": "no single shot can be compared with it", "low": None, "high": None}
    if lead(0).sign >= 0:
        return {
            "worth": "worse than a single shot" if lead(0).sign else NO_BETTER,
            "low": None,
            "high": 0,
        }
    if lead(most).sign < 0:
        hit = words.figure(part.estimate(single(most), "p_hit"), "p_hit")
        why = f"since a shot of any damage reaches one target at most, and its chance of a hit is {hit}"
        why = why if most == MOST_PIPS else "which is as much as the limit on dice allows"
        return {"worth": f"better than {bonus(most)} damage on a single shot, {why}", "low": most, "high": None}
    low = bisect_left(range(most), 0, key=lambda pips: lead(pips).sign) - 1
    high = low + 1 if lead(low + 1).sign > 0 else bisect_left(range(most + 1), 1, low, key=lambda pips: lead(pips).sign)
    if high == low + 2:
        worth = f"as good as {bonus(low + 1)} damage"
    elif high > most:
        worth = f"better than {bonus(low)} damage"
    else:
        worth = f"between {bonus(low) if low else '+0'} and {bonus(high)} damage"
    return {"worth": f"{worth} on a single shot", "low": low, "high": high if high <= most else None}


def _die_cost(skill: DieCode, autofire: DieCode, buying: str) -> int:
    """Three pips, each at the price that the pips before it leave."""
    cost = 0
    for pip in range(3):
        raised = DieCode(0, pip)
        own, extra = (skill, autofire + raised) if buying == "Autofire specialisation" else (skill + raised, autofire)
        dice = own.carried().dice
        cost += dice if buying == "base skill" else math.ceil((dice + extra.carried().dice) / 2)
    return max(cost, 1)


def character_points(part: Comparison, metric: str, cells: Iterable[Cell]) -> Iterator[Row]:
    """What one more die of each kind costs, and what each point spent on it gains."""
    purchases = []
    for cell in (_one_shooter(part, each) for each in cells):
        scenario = cell.encounter.scenario
        if not isinstance(scenario, D6Scenario):
            raise InputError("Character Points belong to D6; Savage Worlds has none")
        autofire = getattr(cell.encounter.rule, "autofire_dice", None)
        changes = {name: {"skill": scenario.skill + DieCode(1)} for name in ("base skill", "weapon specialisation")}
        if autofire is not None:
            changes["Autofire specialisation"] = {"autofire_dice": autofire + DieCode(1)}
        for name, change in changes.items():
            if part.estimate(cell, metric).known and (bought := tried(cell, change)):
                purchases.append((cell, name, _die_cost(scenario.skill, autofire or NO_DICE, name), bought))
    part.simulate(bought for *_, bought in purchases)
    for cell, name, cost, bought in purchases:
        gain = part.estimate(bought, metric) - part.estimate(cell, metric)
        per_point = {figure: value / cost for figure, value in gain.figures().items()}
        yield {"variant": cell.variant, "purchase": name, "points": cost, "gain": gain.value, **per_point}
