"""Judging checks. A bound inside the interval is undecided."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from balance.analysis.comparison import Comparison
from balance.analysis.estimate import UNKNOWN, Estimate
from balance.errors import InputError, quote_value
from balance.study.cell import Cell
from balance.study.checks import Check, Claim, Exploit

PASSES, FAILS, UNDECIDED = "passes", "fails", "undecided"
_ROUNDING = 1e-9
NOTHING_TO_DIVIDE = "there was nothing to divide by"


def decide_outcome(figure: Estimate, at_least: float | None, at_most: float | None) -> str:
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
    reliable: bool  # it rests on no search for best play that was too short to trust


@dataclass(frozen=True)
class Verdict:
    check: Check
    findings: list[Finding]
    blanks: int = 0  # cells left out, where the figure is 0 divided by 0

    @cached_property
    def telling(self) -> Finding:
        """The cell that decides it: the worst where every cell must pass, and the best where some must."""
        order = (FAILS, UNDECIDED, PASSES)
        pick = min if self.check.holds_in == "every" else max
        return pick(self.findings, key=lambda finding: (order.index(finding.outcome), finding.room))

    @property
    def outcome(self) -> str:
        return self.telling.outcome


def _compare_with_highest(own: Estimate, others: list[Estimate], dividing: bool) -> Estimate:
    """Any of the others may truly be the highest, if its interval reaches that far."""
    others = [each for each in others if each.known]
    if not others:
        return UNKNOWN
    highest = max(others, key=lambda each: each.value)
    compare = own.divide_by if dividing else own.__sub__
    found = compare(highest)
    close = [compare(each) for each in others if each is not highest and each.high >= highest.low]
    low = min((each.low for each in close if each.known), default=math.inf)
    return replace(found, low=low, source=None) if low < found.low else found


def judge(part: Comparison, check: Check, changes: Mapping[str, Any] | None = None) -> Verdict:
    """With `changes`, as it would come out if those keys were changed for every variant."""

    @cache
    def apply_changes(cell: Cell) -> Cell:
        after = cell.change(changes) if changes else cell
        if after.unavailable:
            raise InputError(f"the attack is then unavailable: {after.unavailable}")
        return after

    @cache
    def estimate_own(cell: Cell) -> Estimate:
        if check.percentile:
            return part.estimate_percentile(apply_changes(cell), check.metric, check.percentile / 100)
        found = part.estimate_unbounded(apply_changes(cell), check.metric)
        return found.divide_by(part.estimate_unbounded(apply_changes(cell), check.per)) if check.per else found

    @cache
    def estimate_compared(cell: Cell) -> Estimate:
        if not check.rivals:
            return estimate_own(cell)
        return _compare_with_highest(
            estimate_own(cell), [estimate_own(other) for other in check.counterparts[cell]], not check.minus
        )

    def make_finding(cell: Cell, before: Cell | None) -> Finding:
        if (
            changes
            and before
            and cell.encounter != before.encounter
            and apply_changes(cell).encounter == apply_changes(before).encounter
        ):
            raise InputError(f"the sweep of {check.change_along} is then flat")
        figure = estimate_compared(cell) - estimate_compared(before) if before else estimate_compared(cell)
        rooms = [figure.value - check.at_least] if check.at_least is not None else []
        rooms += [check.at_most - figure.value] if check.at_most is not None else []
        pair = [cell, before] if before else [cell]
        reliable = part.is_reliable(*(apply_changes(each) for own in pair for each in (own, *check.counterparts[own])))
        result = decide_outcome(figure, check.at_least, check.at_most) if reliable else UNDECIDED
        return Finding(cell, figure, result, min(rooms) if figure.known else 0, reliable)

    judged = dict.fromkeys(cell for step in check.steps for cell in step if cell)
    part.simulate(apply_changes(each) for cell in judged for each in (cell, *check.counterparts[cell]))
    findings = [make_finding(*step) for step in check.steps]
    known = [each for each in findings if each.figure.known]
    if not known and not isinstance(check, Claim | Exploit):  # those never stop a report
        raise InputError(
            f"check {quote_value(check.name)}: no row has a figure, since {NOTHING_TO_DIVIDE} "
            f"in {part.get_tally(findings[0].cell).trials:,} trials; raise `trials`, or check a difference with `minus`"
        )
    verdict = Verdict(check, known or findings, len(findings) - len(known) if known else 0)
    if changes and verdict.blanks > judge(part, check).blanks:
        raise InputError("some rows then have no figure")
    return verdict
