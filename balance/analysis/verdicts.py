"""Judging checks. A bound inside the interval is undecided."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from balance.analysis import words
from balance.analysis.comparison import Comparison
from balance.analysis.estimate import UNKNOWN, Estimate
from balance.analysis.tables import Row
from balance.combat.metrics import metric
from balance.study.cell import Cell
from balance.study.checks import Check

PASSES, FAILS, UNDECIDED = "passes", "fails", "undecided"
_ROUNDING = 1e-9
_SPREAD_NAMES = {
    "damage": "damage",
    "ammo": "shots fired",
    "bonus": "the damage bonus in pips",
    "rounds_to_down": "rounds to the first down",
    "rounds_to_wipe": "rounds to the last down",
}


def outcome(figure: Estimate, at_least: float | None, at_most: float | None) -> str:
    least = -math.inf if at_least is None else at_least - _ROUNDING
    most = math.inf if at_most is None else at_most + _ROUNDING
    if least <= figure.low and figure.high <= most:
        return PASSES
    return FAILS if figure.high < least or figure.low > most else UNDECIDED


@dataclass(frozen=True)
class Finding:
    cell: Cell
    figure: Estimate
    outcome: str
    room: float  # how far inside the bounds it is; below 0 when outside

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (self.cell.variant, words.setting(self.cell.swept))))


@dataclass(frozen=True)
class Verdict:
    check: Check
    findings: list[Finding]

    @property
    def telling(self) -> Finding:
        """The cell that decides it: the worst where every cell must pass, and the best where some must."""
        order = (FAILS, UNDECIDED, PASSES)
        pick = min if self.check.holds_in == "every" else max
        return pick(self.findings, key=lambda finding: (order.index(finding.outcome), finding.room))

    @property
    def outcome(self) -> str:
        return self.telling.outcome

    def number(self, value: float) -> str:
        check = self.check
        if check.percentile:
            return "more than were fought" if math.isinf(value) else words.number(value)
        chance = (
            metric(check.metric).probability and not check.ratio_to and (not check.per or metric(check.per).probability)
        )
        signed = bool(check.minus or check.change_along)
        return words.number(value, chance, signed) + ("×" if check.ratio_to and not math.isnan(value) else "")

    def figure(self, finding: Finding) -> str:
        value, low, high = map(self.number, (finding.figure.value, finding.figure.low, finding.figure.high))
        return value if low == high else f"{value} ({low.removesuffix(' points')} to {high.removesuffix(' points')})"

    @property
    def subject(self) -> str:
        """What is measured, and for whom."""
        check = self.check
        if check.percentile:
            which = "median" if check.percentile == 50 else f"percentile {check.percentile}"
            what = f"{which} of {_SPREAD_NAMES[check.metric]}"
        else:
            what = " ÷ ".join(words.label(name) for name in (check.metric, check.per) if name)
        who = words.joined(dict.fromkeys(cell.variant for cell in check.cells), most=4)
        if check.rivals:
            others = check.rivals[0] if len(check.rivals) == 1 else f"the best of {len(check.rivals)} others"
            who += f" {'minus' if check.minus else '÷'} {others}"
        step = f", change with each step of {check.change_along}" if check.change_along else ""
        return f"{what[0].upper()}{what[1:]} ({who}){step}"

    @property
    def limits(self) -> str:
        bounds = {"at least": self.check.at_least, "at most": self.check.at_most}
        return " and ".join(f"{word} {self.number(bound)}" for word, bound in bounds.items() if bound is not None)

    @property
    def test(self) -> str:
        cases = f", in {'all' if self.check.holds_in == 'every' else 'any of'} {len(self.findings)} cases"
        return f"{self.subject}: {self.limits}{cases if self.findings[1:] else ''}."

    def row(self) -> Row:
        telling = self.telling
        return {
            "name": self.check.name,
            "verdict": self.outcome,
            "test": self.test,
            "cell": telling.place,
            **telling.figure.figures(),
        }


def judge(part: Comparison, check: Check, changes: Mapping[str, Any] | None = None) -> Verdict:
    """With `changes`, as it would come out if those keys were changed for every variant."""

    def own(cell: Cell) -> Estimate:
        cell = cell.changed(changes) if changes else cell
        if check.percentile:
            return part.percentile(cell, check.metric, check.percentile / 100)
        found = part.estimate(cell, check.metric)
        return found / part.estimate(cell, check.per) if check.per else found

    def compared(cell: Cell) -> Estimate:
        if not check.rivals:
            return own(cell)
        others = (own(other) for name in check.rivals for other in part.sweep.counterparts(cell, name))
        highest = max((each for each in others if each.known), key=lambda each: each.value, default=UNKNOWN)
        return own(cell) - highest if check.minus else own(cell) / highest

    def finding(cell: Cell, before: Cell | None) -> Finding:
        figure = compared(cell) - compared(before) if before else compared(cell)
        rooms = [figure.value - check.at_least] if check.at_least is not None else []
        rooms += [check.at_most - figure.value] if check.at_most is not None else []
        return Finding(cell, figure, outcome(figure, check.at_least, check.at_most), min(rooms) if figure.known else 0)

    return Verdict(check, [finding(*step) for step in check.steps])
