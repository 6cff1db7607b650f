"""One row of a sheet, or one item of a pack, on its way to being a weapon."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from balance.errors import InputError
from balance.imports.typed import UNSAVED, label, plain, read_name, shown
from balance.imports.weapons import cells, ranges, unmodelled
from balance.listings.weapon import D6, SAVAGE, ListedWeapon

T = TypeVar("T")

BANDS = ("short", "medium", "long")
_LONGEST_CELL = 1000


class Cell(NamedTuple):
    heading: str
    text: str
    unit: str = ""  # of distance where the heading gives one, or "pips"


@dataclass(frozen=True)
class Row:
    place: str  # such as "row 7"
    cells: Mapping[str, Cell]  # by what they hold: name, damage, short...
    fault: str = ""  # why it is unusable, whatever its cells say

    @property
    def label(self) -> str:
        return label(self.text("name"), self.place)

    def text(self, field: str) -> str:
        return self.cells[field].text.strip() if field in self.cells else ""

    def name(self, of: str) -> str:
        return self.read("name", lambda _: read_name(self.text("name"), of))

    def read(self, field: str, read: Callable[[str], T]) -> T:
        text = self.text(field)
        try:
            if len(text) > _LONGEST_CELL:
                raise InputError(f"the cell is longer than {_LONGEST_CELL:,} characters")
            if text.endswith(UNSAVED):
                raise InputError("the formula was never worked out; open the workbook in a spreadsheet, and save it")
            return read(plain(text))
        except InputError as error:
            raise InputError(self.blame(error, field)) from None

    def blame(self, cause: object, *fields: str) -> str:
        columns = [
            f"column {shown(self.cells[field].heading)} has {shown(self.text(field))}"
            for field in fields
            if field in self.cells
        ]
        return f"{', '.join([self.place, *columns])}: {cause}" if self.place else str(cause)


@dataclass(frozen=True)
class Entry(Row):
    game: str = ""  # when the source itself tells it

    def weapon(self, game: str = D6) -> ListedWeapon:
        """`game` is that of the list as a whole."""
        self._refuse_unmodelled()
        if self.fault:
            raise InputError(self.blame(self.fault))
        name = self.name("weapon")
        game = self.game or (self.read("game", cells.read_game) if self.text("game") else game)
        damage, bands = self._damage(game), self.bands(game)
        magazine = self.read("magazine", cells.read_magazine)
        if game == SAVAGE:
            magazine = magazine or self._highest("", cells.SHOTS, 0, 100_000) or None
            extra = {"ap": self.ap, "max_rof": self.rof, "mounted": False}
            return ListedWeapon(name, damage, bands, magazine, None, game, extra)
        fire = self.read("fire", cells.read_fire) or self.read("automatic", cells.read_automatic)
        keys: dict[str, Any] = {} if (scale := self._scale()) == "character" else {"weapon_scale": scale}
        if fire == cells.NOT_AUTOMATIC:
            fire, keys["automatic"] = None, False
        return ListedWeapon(name, damage, bands, magazine, fire, game, keys)

    @property
    def ap(self) -> int:
        return self._highest("ap", cells.AP, 0, 100)

    @property
    def rof(self) -> int:
        return self._highest("rof", cells.ROF, 1, 6)

    def bands(self, game: str) -> ranges.Bands | None:
        inches = game == SAVAGE
        if any(map(self.text, BANDS)):
            ends = [self._end(band) for band in BANDS]
            try:
                return ranges.bands(ends, inches)
            except InputError as error:
                raise InputError(self.blame(error, *BANDS)) from None
        if self.text("range"):
            return self.read("range", lambda text: ranges.read_range(text, self.cells["range"].unit, inches))
        return None

    def unapplied(self, *fields: str) -> list[str]:
        """Words for those of Foundry's modifiers that are set, and that no key of a weapon stands for."""
        return [
            f"{shown(self.cells[field].heading)} is {shown(self.text(field))}, which is not applied"
            for field in fields
            if self.text(field).strip("+-0")
        ]

    @property
    def _has_ranges(self) -> bool:
        return bool(re.search(r"\d", self.text("range") + self.text("long")))

    def _refuse_unmodelled(self) -> None:
        found = []
        for field, cell in self.cells.items():
            kind = field.partition(" ")[0]
            text = unmodelled.damage_line(cell.text) if kind == "description" else cell.text.strip()
            if text.endswith(UNSAVED) and kind in ("type", "notes", "melee", "stun_only", "blast"):
                self.read(field, str)
            cause = unmodelled.cause(kind, text[:_LONGEST_CELL]) if text else ""
            # A section's title is no more than a hint: a gun with ranges may have strayed under "Melee".
            strayed = (kind, cause) == ("section", unmodelled.MELEE) and self._has_ranges
            if cause and not strayed:
                found.append((cause, field, text))
        if found:
            cause, field, text = min(found, key=lambda each: unmodelled.CAUSES.index(each[0]))
            telling = Row(self.place, {field: self.cells[field]._replace(text=text)})
            raise unmodelled.Unmodelled(telling.blame(cause, field))

    def _damage(self, game: str) -> str:
        bonus = self.read("bonus", cells.read_bonus)
        if "damage" in self.cells and (game == SAVAGE or "dice" in self.cells or "pips" not in self.cells):
            if game == SAVAGE and "dice" not in self.cells:
                bonus += self.read("pips", cells.read_bonus)
            return self.read("damage", lambda text: cells.add_bonus(cells.read_damage(text, game), bonus, game))
        if game == SAVAGE:
            bonus += self.read("pips", cells.read_bonus)
            return self.read("dice", lambda text: cells.add_bonus(cells.read_damage(text, game), bonus, game))
        if "damage" not in self.cells and "dice" not in self.cells:
            return self.read("pips", lambda text: cells.read_pips(text, bonus))
        dice = self.read("dice" if "dice" in self.cells else "damage", cells.read_dice)
        return self.read("pips", lambda text: cells.add_pips(text, dice))

    def _scale(self) -> str:
        in_pips = "scale" in self.cells and "pips" in self.cells["scale"].unit + self.cells["scale"].heading.lower()
        scale = self.read("scale", cells.read_scale_in_pips if in_pips else cells.read_scale)
        return scale if scale != "character" else self.read("damage", cells.scale_in_damage)

    def _highest(self, field: str, noted: re.Pattern[str], least: int, most: int) -> int:
        """A figure from its column, or from the notes."""

        def from_notes(text: str) -> int:
            return max((cells.read_highest("".join(each), least, most) for each in noted.findall(text)), default=least)

        notes = [each for each in self.cells if each.startswith(("notes", "damage"))]
        own = self.read(field, lambda text: cells.read_highest(text, least, most))
        return max([own, *(self.read(each, from_notes) for each in notes)])

    def _end(self, band: str) -> ranges.End:
        return self.read(band, lambda text: ranges.read_end(text, self.cells[band].unit))
