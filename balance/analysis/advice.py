"""A player's question: which option to take, and how much to declare with each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.analysis import choices
from balance.analysis.choices import find_own_keys
from balance.analysis.comparison import Comparison
from balance.study.cell import Cell


@dataclass(frozen=True)
class Pick:
    """What to declare with one variant."""

    cell: Cell
    top: Cell  # the declaration with the best figure
    keys: list[str]  # those that the player declares
    close: list[Cell]  # others that luck may have kept from being the pick
    at_the_end: bool  # nothing greater was tried


def _make_pick(part: Comparison, name: str, cells: list[Cell], circumstances: Sequence[str]) -> Pick:
    keys = list(find_own_keys(part, cells[0], circumstances))
    rising = sorted(cells, key=lambda cell: [part.sweep.measure_value(key, cell.swept[key]) or 0 for key in keys])
    top = part.rank(cells, name)[0]
    slack = choices.NEGLIGIBLE_GAIN * abs(part.estimate(top, name).value)
    behind = {cell: part.measure_lead(top, cell, name) for cell in rising if part.estimate(cell, name).known}
    enough = next(cell for cell, gap in behind.items() if gap.value <= slack)
    surely = next(cell for cell, gap in behind.items() if gap.high <= slack or cell is top)
    maybe = [cell for cell in rising[: rising.index(surely) + 1] if cell in behind and behind[cell].low <= slack]
    ordered = any(part.sweep.measure_value(key, enough.swept[key]) is not None for key in keys)
    return Pick(enough, top, keys, [cell for cell in maybe if cell is not enough], ordered and enough is rising[-1])


class Advice:
    """The options in one situation, best first."""

    def __init__(self, part: Comparison, name: str, where: Mapping[str, Any]) -> None:
        self.part, self.name = part, name
        keys = choices.list_circumstances(part)
        self.situation = {key: where.get(key, part.plan.focus[key]) for key in keys}
        # A declaration that the caller has fixed is no longer open.
        self.cells = [cell for cell in part.plan.cells if cell.fits({**where, **self.situation})]
        variants = dict.fromkeys(cell.variant for cell in part.rank(self.cells, name))
        picks = [
            _make_pick(part, name, [cell for cell in self.cells if cell.variant == each], keys) for each in variants
        ]
        by_cell = {pick.cell: pick for pick in picks}
        self.picks = [by_cell[cell] for cell in part.rank(by_cell, name)]

    @property
    def leaders(self) -> list[Pick]:
        """The best, and each that it doesn't surely beat however much is declared."""
        return [
            pick for pick in self.picks if self.part.measure_lead(self.picks[0].cell, pick.top, self.name).sign <= 0
        ]
