"""A player's question: which option to take, and how much to declare with each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from balance.analysis import choices, phrases, words
from balance.analysis.comparison import Comparison
from balance.analysis.gaps import apart, left_out, shots
from balance.english import capitalise, join_words, show_value
from balance.study.cell import Cell

ENOUGH = f"Each declaration is the least that comes within {choices.NEGLIGIBLE_GAIN:.0%} of the most that any gave."


@dataclass(frozen=True)
class Pick:
    """What to declare with one variant."""

    cell: Cell
    top: Cell  # the declaration with the best figure
    keys: list[str]  # those that the player declares
    close: list[Cell]  # others that luck may have kept from being the pick
    at_the_end: bool  # nothing greater was tried

    def declared(self, cell: Cell | None = None) -> str:
        return " and ".join(show_value((cell or self.cell).swept[key]) for key in self.keys)

    @property
    def name(self) -> str:
        name, declared = phrases.quoted(self.cell.variant), {key: self.cell.swept[key] for key in self.keys}
        return f"{name} ({phrases.situation(declared)})" if declared else name


def _pick(part: Comparison, name: str, cells: list[Cell], circumstances: Sequence[str]) -> Pick:
    keys = list(phrases.own_keys(part, cells[0], circumstances))
    rising = sorted(cells, key=lambda cell: [part.sweep.size_of(key, cell.swept[key]) or 0 for key in keys])
    top = part.ranked(cells, name)[0]
    slack = choices.NEGLIGIBLE_GAIN * abs(part.estimate(top, name).value)
    behind = {cell: part.lead(top, cell, name) for cell in rising if part.estimate(cell, name).known}
    enough = next(cell for cell, gap in behind.items() if gap.value <= slack)
    surely = next(cell for cell, gap in behind.items() if gap.high <= slack or cell is top)
    maybe = [cell for cell in rising[: rising.index(surely) + 1] if cell in behind and behind[cell].low <= slack]
    ordered = any(part.sweep.size_of(key, enough.swept[key]) is not None for key in keys)
    return Pick(enough, top, keys, [cell for cell in maybe if cell is not enough], ordered and enough is rising[-1])


class Choice:
    """The options in one situation, best first."""

    def __init__(self, part: Comparison, name: str, where: Mapping[str, Any]) -> None:
        self.part, self.name = part, name
        keys = choices.circumstances(part)
        self.situation = {key: where.get(key, part.plan.focus[key]) for key in keys}
        # A declaration that the caller has fixed is no longer open.
        self.cells = [cell for cell in part.plan.cells if cell.fits({**where, **self.situation})]
        variants = dict.fromkeys(cell.variant for cell in part.ranked(self.cells, name))
        picks = [_pick(part, name, [cell for cell in self.cells if cell.variant == each], keys) for each in variants]
        by_cell = {pick.cell: pick for pick in picks}
        self.picks = [by_cell[cell] for cell in part.ranked(by_cell, name)]

    @property
    def leaders(self) -> list[Pick]:
        """The best, and each that it doesn't surely beat however much is declared."""
        return [pick for pick in self.picks if self.part.lead(self.picks[0].cell, pick.top, self.name).sign <= 0]

    def sentences(self) -> Iterator[str]:
        part, leaders = self.part, self.leaders
        opening = capitalise(phrases.opening(self.situation, f"going by {words.noun(self.name)},"))
        names = join_words(pick.name for pick in leaders)
        if not self.picks:
            yield f"{opening} there is nothing to choose from."
        elif len(self.picks) == 1:
            yield f"{opening} the only way to attack is {names}."
        elif len(leaders) == 1:
            yield f"{opening} the best choice is {names}."
        else:
            yield f"{opening} it is too close to call between {names}."
        figures = apart(self.name, *(part.estimate(pick.cell, self.name) for pick in self.picks))
        for pick, figure in zip(self.picks, figures, strict=True):
            close = join_words((pick.declared(cell) for cell in pick.close), "or")
            doubt = f" More trials might make it {close}." if close else ""
            more = " More was not tried, and may help." * pick.at_the_end
            yield f"{pick.name} gives {figure}, for {shots(part, pick.cell)} on average.{more}{doubt}"
        yield from left_out(self.cells)
