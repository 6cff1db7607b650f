"""One row of a sheet, or one item of a pack, on its way to being a weapon."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from balance.errors import InputError, quoted
from balance.study.sheets import cells, ranges
from balance.study.sheets.typed import plain
from balance.study.weapon import Weapon

T = TypeVar("T")

BANDS = ("short", "medium", "long")
_LONGEST_CELL = 1000


class Cell(NamedTuple):
    heading: str
    text: str
    unit: str = ""  # of distance, where the heading gives one


@dataclass(frozen=True)
class Entry:
    place: str  # such as "row 7"
    cells: Mapping[str, Cell]  # by what they hold: name, damage, short...
    fault: str = ""  # why it is unusable, whatever its cells say

    @property
    def label(self) -> str:
        """Its name or, when it has none that can be shown, its place."""
        try:
            return cells.read_name(self._text("name"))
        except InputError:
            return self.place

    def weapon(self) -> Weapon:
        if self.fault:
            raise InputError(f"{self.place}: {self.fault}")
        try:
            name = cells.read_name(self._text("name"))
        except InputError as error:
            raise self.refusal(error, "name") from None
        self._read("type", cells.check_type)
        damage, bands = self._damage(), self._bands()
        magazine = self._read("magazine", cells.read_magazine)
        fire = self._read("fire", cells.read_fire) or self._read("automatic", cells.read_automatic)
        return Weapon(name, damage, bands, magazine, fire)

    def refusal(self, cause: object, *fields: str) -> InputError:
        columns = (f"column {_shown(self.cells[field].heading)} has {_shown(self._text(field))}" for field in fields)
        return InputError(f"{self.place}, {', '.join(columns)}: {cause}")

    def _damage(self) -> str:
        if "damage" in self.cells and ("dice" in self.cells or "pips" not in self.cells):
            return self._read("damage", cells.read_damage)
        dice = self._read("dice" if "dice" in self.cells else "damage", cells.read_dice)
        return self._read("pips", lambda text: cells.add_pips(text, dice))

    def _bands(self) -> ranges.Bands | None:
        if any(map(self._text, BANDS)):
            ends = [self._end(band) for band in BANDS]
            try:
                return ranges.bands(ends)
            except InputError as error:
                raise self.refusal(error, *BANDS) from None
        if self._text("range"):
            return self._read("range", lambda text: ranges.read_range(text, self.cells["range"].unit))
        return None

    def _end(self, band: str) -> ranges.End:
        return self._read(band, lambda text: ranges.read_end(text, self.cells[band].unit))

    def _text(self, field: str) -> str:
        return self.cells[field].text.strip() if field in self.cells else ""

    def _read(self, field: str, read: Callable[[str], T]) -> T:
        text = self._text(field)
        try:
            if len(text) > _LONGEST_CELL:
                raise InputError(f"the cell is longer than {_LONGEST_CELL:,} characters")
            return read(plain(text))
        except InputError as error:
            raise self.refusal(error, field) from None


def _shown(text: str) -> str:
    """Quoted on one line, with nothing in it that a terminal would obey."""
    letters = " ".join(text[:200].split())
    return quoted("".join(letter if letter.isprintable() else "�" for letter in letters)) if letters else "nothing"
