"""What a rule is worth in the table's own money: damage on a single shot, and Character Points."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any, NamedTuple

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import Estimate
from balance.analysis.tables import Row
from balance.analysis.tactics import fix_best_play
from balance.errors import InputError
from balance.study.cell import Cell
from balance.study.rulebook import Rulebook

MOST_PIPS, LIKELY_PIPS = 30, 10


class ExchangeRate(NamedTuple):
    """What a cell is worth, in pips of damage on a single shot. With neither bound, no such shot can be compared."""

    cell: Cell
    low: int | None = None  # the greatest bonus that it surely beats
    high: int | None = None  # the least that surely beats it; 0 if it beats none
    equal: int | None = None  # the only bonus that it can't be told from
    is_worse: bool = False  # surely, than a shot with no bonus
    strongest_shot: Cell | None = None  # the one with the greatest bonus tried, if it beats even that

    @property
    def is_plain_shot(self) -> bool:
        """Whether it can't be told from a shot with no bonus."""
        return self.high == 0 and not self.is_worse


def try_changes(cell: Cell, changes: Mapping[str, Any]) -> Cell | None:
    """A cell with changes of our own making. If they pass a limit, that is no fault of the study's."""
    try:
        return cell.change(changes)
    except InputError:
        return None


def _require_one_shooter(part: Comparison, cell: Cell) -> Cell:
    if cell.encounter.named:
        raise InputError(
            "exchange rates and Character Points are worked out for one shooter, and the study names its fighters; "
            "sweep a fighter's own key instead, such as his damage or skill"
        )
    return fix_best_play(part, cell)


def find_exchange_rates(part: Comparison, metric: str, cells: Iterable[Cell]) -> Iterator[ExchangeRate]:
    for cell in (_require_one_shooter(part, each) for each in cells):
        if part.estimate(cell, metric).known:
            yield _find_exchange_rate(part, cell, metric)


def _make_yardstick(part: Comparison, cell: Cell) -> tuple[Cell, dict[str, Any]]:
    """The cell, and the keys that have its shooter fire ordinary shots: one a round, unless all variants fire more."""
    keys, rulebook = dict(part.sweep.game.single_shot), cell.catalogue.rulebook
    if (name := keys["rule"]) in rulebook.own:  # the study's own hides ours, which goes by another name for this
        keys["rule"] = next(alias for number in count() if (alias := f"{name}-{number}") not in rulebook.own)
        ours = replace(rulebook.get_built_in(name), name=keys["rule"])
        cell = replace(cell, catalogue=replace(cell.catalogue, rulebook=Rulebook([*rulebook.own.values(), ours])))
    actions = {other.get_value("actions") for other in part.plan.find_focused_cells(cell.swept).values()}
    plain = {"tactics": None, "play": "listed"} | ({"actions": 1} if len(actions) > 1 else {})
    return cell, keys | cell.catalogue.drop_hidden(plain)


def _find_exchange_rate(part: Comparison, cell: Cell, metric: str) -> ExchangeRate:
    """The damage bonuses that bracket a cell: the greatest that it surely beats, and the least that surely beats it."""
    weapon = cell.encounter.first_attacker.weapon
    shooter, plainly = _make_yardstick(part, cell)

    @cache
    def make_single_shot(pips: int) -> Cell | None:
        raised = weapon.add_damage(pips)
        return try_changes(shooter, {**plainly, "damage": raised[0]}) if raised else None

    def measure_lead(pips: int) -> Estimate:
        return part.measure_lead(make_single_shot(pips) or cell, cell, metric)

    # Damage that is already near its limit can't take the whole bonus.
    most = bisect_left(range(MOST_PIPS + 1), True, key=lambda pips: make_single_shot(pips) is None) - 1
    part.look_ahead(map(make_single_shot, range(min(most + 1, LIKELY_PIPS))))
    if most < 0 or not measure_lead(0).known:
        return ExchangeRate(cell)
    if measure_lead(0).sign >= 0:
        return ExchangeRate(cell, high=0, is_worse=measure_lead(0).sign > 0)
    if measure_lead(most).sign < 0:
        return ExchangeRate(cell, low=most, strongest_shot=make_single_shot(most))
    low = bisect_left(range(most), 0, key=lambda pips: measure_lead(pips).sign) - 1
    high = (
        low + 1
        if measure_lead(low + 1).sign > 0
        else bisect_left(range(most + 1), 1, low, key=lambda pips: measure_lead(pips).sign)
    )
    return ExchangeRate(cell, low, high if high <= most else None, equal=low + 1 if high == low + 2 else None)


def can_advance(part: Comparison, cell: Cell) -> bool:
    """Whether the game has points that its shooter could spend on himself."""
    return part.sweep.game.list_advances(cell.encounter.first_attacker) is not None


def price_advances(part: Comparison, metric: str, cells: Iterable[Cell]) -> Iterator[Row]:
    """What one more die of each kind costs, and what each point spent on it gains."""
    purchases = []
    for cell in (_require_one_shooter(part, each) for each in cells):
        advances = part.sweep.game.list_advances(cell.encounter.first_attacker)
        if advances is None:
            raise InputError(f"Character Points belong to D6; {part.sweep.game.name} has none")
        for advance in advances:
            if part.estimate(cell, metric).known and (bought := try_changes(cell, advance.changes)):
                purchases.append((cell, advance.name, advance.cost, bought))
    part.simulate(bought for *_, bought in purchases)
    for cell, name, cost, bought in purchases:
        gain = part.estimate(bought, metric) - part.estimate(cell, metric)
        per_point = {figure: value / cost for figure, value in gain.as_columns().items()}
        yield {"variant": cell.variant, "purchase": name, "points": cost, "gain": gain.value, **per_point}
