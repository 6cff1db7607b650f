"""One part of a study with its figures. Every analysis starts here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from balance.analysis.estimate import UNKNOWN, Estimate, percentile
from balance.combat.encounter import Encounter
from balance.combat.metrics import THEIRS, metric
from balance.errors import named
from balance.simulate.simulator import Simulator
from balance.simulate.tally import Tally
from balance.simulate.wilson import wilson
from balance.study.cell import Cell
from balance.study.study import Effort, Part, Study

# Counts of lucky events: none seen does not mean none possible.
_CHANCY = ("hits", "downs", "kills")


class Comparison:
    def __init__(self, plan: Part, simulator: Simulator, effort: Effort | None = None) -> None:
        self.plan, self.sweep, self.simulator = plan, plan.sweep, simulator
        self.effort = effort or plan.effort
        self._estimate = lru_cache(maxsize=2048)(self._work_out)

    def simulate(self, cells: Iterable[Cell]) -> None:
        """Run many cells at once, which is faster than letting each run when it is first asked for."""
        self.simulator.simulate((cell.encounter, self.effort) for cell in cells if not cell.unavailable)

    def tally(self, cell: Cell) -> Tally:
        return self.simulator.tally(cell.encounter, self.effort)

    def metric(self, name: str | None) -> str:
        return named(name, self.plan.metrics, "metric") if name else self.plan.metric

    def estimate(self, cell: Cell | None, name: str) -> Estimate:
        return UNKNOWN if cell is None or cell.unavailable else self._estimate(cell.encounter, name)

    def _work_out(self, encounter: Encounter, name: str) -> Estimate:
        if name not in encounter.metrics:
            return UNKNOWN
        if name.endswith("ammo_per_down"):
            side = name.removesuffix("ammo_per_down")
            return self._work_out(encounter, side + "ammo") / self._work_out(encounter, side + "downs")
        tally = self.simulator.tally(encounter, self.effort)
        found = (Estimate.chance if metric(name).probability else Estimate.mean)(tally.sums[name], tally.trials)
        unseen = name.removeprefix(THEIRS) in _CHANCY and not found.value
        return replace(found, high=wilson(0, tally.trials)[1]) if unseen else found

    def lead(self, cell: Cell, other: Cell, name: str) -> Estimate:
        """By how much one cell is better for the shooter than another."""
        first, second = (cell, other) if metric(name).more_is_better else (other, cell)
        return self.estimate(first, name) - self.estimate(second, name)

    def ranked(self, cells: Iterable[Cell], name: str) -> list[Cell]:
        """Those that have the figure, best first."""
        known = [cell for cell in cells if self.estimate(cell, name).known]
        return sorted(known, key=lambda cell: self.estimate(cell, name).value, reverse=metric(name).more_is_better)

    def leaders(self, cells: Iterable[Cell], name: str) -> list[Cell]:
        """The best, and those that the intervals can't tell from it."""
        ranked = self.ranked(cells, name)
        return [cell for cell in ranked if self.lead(ranked[0], cell, name).sign <= 0]

    def curve(self, cell: Cell, name: str) -> list[Estimate]:
        """A metric as it stands after each round."""
        if cell.unavailable or name not in (tally := self.tally(cell)).curves:
            return []
        kind = Estimate.chance if metric(name).probability else Estimate.mean
        return [kind(sums, tally.trials) for sums in tally.curves[name]]

    def percentile(self, cell: Cell, spread: str, share: float) -> Estimate:
        if cell.unavailable:
            return UNKNOWN
        tally = self.tally(cell)
        if spread in tally.spreads:
            return percentile(tally.spreads[spread], tally.trials, share)
        event = {"rounds_to_down": "p_down", "rounds_to_wipe": "p_wipe"}[spread]
        by_round = tally.curves.get(event, tally.sums[event][None]).sum(axis=1)
        return percentile(np.diff([0, 0, *by_round]), tally.trials, share)

    def at_least(self, cell: Cell, spread: str, totals: Iterable[int]) -> list[Estimate]:
        """The chance of each total or more."""
        tally = self.tally(cell)
        counts = (int(tally.spreads[spread][total:].sum()) for total in totals)
        return [Estimate(count / tally.trials, *wilson(count, tally.trials)) for count in counts]

    def situations(self, keys: Sequence[str]) -> dict[tuple[Any, ...], list[Cell]]:
        """The distinct options in each combination of some swept keys."""
        found: dict[tuple[Any, ...], dict[tuple[str, Encounter], Cell]] = {}
        for cell in self.plan.cells:
            values = ([cell.swept[name]] if name in cell.swept else self.sweep.values[name] for name in keys)
            for situation in product(*values):
                found.setdefault(situation, {}).setdefault((cell.variant, cell.encounter), cell)
        return {situation: list(cells.values()) for situation, cells in found.items()}

    def option(self, cell: Cell, besides: Iterable[str]) -> str:
        """A cell's name among others in its situation: its variant, and the other swept keys that it depends on."""
        taken = self.sweep.keys_of(cell.variant)
        own = [f"{name} {spoken(value)}" for name, value in cell.swept.items() if name not in besides and name in taken]
        return f"{cell.variant} ({' and '.join(own)})" if own else cell.variant


def spoken(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def simulated(study: Study, simulator: Simulator) -> list[Comparison]:
    """Every part of a study, with all its cells run."""
    simulator.simulate(
        (cell.encounter, part.effort) for part in study.parts for cell in part.cells if not cell.unavailable
    )
    return [Comparison(part, simulator) for part in study.parts]
