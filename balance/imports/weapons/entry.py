"""A row of a sheet or an item of a Foundry pack, and how its cells become a weapon."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from balance.errors import InputError
from balance.imports.text import UNSAVED, choose_label, normalise, quote_text, read_name
from balance.imports.weapons import cells, ranges, unmodelled
from balance.listings.weapon import D6, SAVAGE, ListedWeapon

T = TypeVar("T")

BANDS = ("short", "medium", "long")
_LONGEST_CELL = 1000


class SheetCell(NamedTuple):
    """A cell's text, with its column's heading for messages."""

    heading: str
    text: str
    unit: str = ""  # the unit of distance if the heading gives one, or "pips"


class RowError(InputError):
    """Its message names the row already."""

    fault: tuple[str, ...] = ()  # the cells and the cause, which are the same for a row that is listed twice


class UnmodelledError(RowError):
    """The weapon was understood, and is of a kind that is not read from a file."""


@dataclass(frozen=True)
class SheetRow:
    """The cells of one weapon or character. Errors in reading them name the row and the column."""

    place: str  # such as "row 7"
    cells: Mapping[str, SheetCell]  # by field: name, damage, short...
    fault: str = ""  # why it is unusable, whatever its cells say

    @property
    def label(self) -> str:
        """What messages call the row: its name, or else its place."""
        return choose_label(self.get_text("name"), self.place)

    def get_text(self, field: str) -> str:
        """Return a field's text, which is empty if there is no such column."""
        return self.cells[field].text.strip() if field in self.cells else ""

    def read_name(self, noun: str) -> str:
        return self.read("name", lambda _: read_name(self.get_text("name"), noun))

    def read(self, field: str, parse: Callable[[str], T]) -> T:
        """Call `parse` on a field's normalised text, and add the row and column to any error."""
        text = self.get_text(field)
        try:
            if len(text) > _LONGEST_CELL:
                raise InputError(f"the cell is longer than {_LONGEST_CELL:,} characters")
            if text.endswith(UNSAVED):
                raise InputError("the formula was never worked out; open the workbook in a spreadsheet, and save it")
            return parse(normalise(text))
        except InputError as error:
            raise self.make_error(error, field) from None

    def make_error(self, cause: object, *fields: str, kind: type[RowError] = RowError) -> RowError:
        """Return an error that gives the place, quotes the cells of these fields, and ends with the cause."""
        columns = [
            f"column {quote_text(self.cells[field].heading)} has {quote_text(self.get_text(field))}"
            for field in fields
            if field in self.cells
        ]
        error = kind(f"{', '.join([self.place, *columns])}: {cause}" if self.place else str(cause))
        error.fault = (*columns, str(cause))
        return error


@dataclass(frozen=True)
class WeaponEntry(SheetRow):
    """A row that describes a weapon."""

    game: str = ""  # set when the format implies the game, as Foundry's does

    def read_weapon(self, game: str = D6) -> ListedWeapon:
        """Read the weapon, or raise an InputError. `game` is used if the entry does not give its own."""
        self._refuse_unmodelled()
        if self.fault:
            raise self.make_error(self.fault)
        name = self.read_name("weapon")
        game = self.game or (self.read("game", cells.read_game) if self.get_text("game") else game)
        damage, bands = self._read_damage(game), self.read_bands(game)
        magazine = self.read("magazine", cells.read_magazine)
        if game == SAVAGE:
            # With no column for it, the notes may give "Shots 30".
            magazine = magazine or self._read_highest("", cells.SHOTS, 0, 100_000) or None
            extra = {"ap": self.ap, "max_rof": self.rof, "mounted": False}
            return ListedWeapon(name, damage, bands, magazine, None, game, extra)
        fire = self.read("fire", cells.read_fire) or self.read("automatic", cells.read_automatic)
        keys: dict[str, Any] = {} if (scale := self._read_scale()) == "character" else {"weapon_scale": scale}
        if fire == cells.NOT_AUTOMATIC:
            fire, keys["automatic"] = None, False
        return ListedWeapon(name, damage, bands, magazine, fire, game, keys)

    @property
    def ap(self) -> int:
        return self._read_highest("ap", cells.AP, 0, 100)

    @property
    def rof(self) -> int:
        return self._read_highest("rof", cells.ROF, 1, 6)

    def read_bands(self, game: str) -> ranges.Bands | None:
        """Read the range bands from a column each, or else from a single "range" column."""
        inches = game == SAVAGE
        if any(map(self.get_text, BANDS)):
            ends = [self._read_band_end(band) for band in BANDS]
            try:
                return ranges.convert_bands(ends, inches)
            except InputError as error:
                raise self.make_error(error, *BANDS) from None
        if self.get_text("range"):
            return self.read("range", lambda text: ranges.read_range(text, self.cells["range"].unit, inches))
        return None

    def describe_unapplied(self, *fields: str) -> list[str]:
        """Return a note for each of these Foundry modifiers that is set, since a weapon has no key for them."""
        return [
            f"{quote_text(self.cells[field].heading)} is {quote_text(self.get_text(field))}, which is not applied"
            for field in fields
            if self.get_text(field).strip("+-0")
        ]

    @property
    def _has_ranges(self) -> bool:
        return bool(re.search(r"\d", self.get_text("range") + self.get_text("long")))

    def _refuse_unmodelled(self) -> None:
        """Raise an UnmodelledError if any cell marks the weapon as melee, stun-only, blast or harmless."""
        found = []
        for field, cell in self.cells.items():
            kind = field.partition(" ")[0]
            text = unmodelled.extract_damage_line(cell.text) if kind == "description" else cell.text.strip()
            if text.endswith(UNSAVED) and kind in ("type", "notes", "melee", "stun_only", "blast"):
                self.read(field, str)  # raises the error for a formula with no saved result
            cause = unmodelled.find_cause(kind, text[:_LONGEST_CELL]) if text else ""
            # A section's title is no more than a hint: a gun with ranges may have strayed under "Melee".
            strayed = (kind, cause) == ("section", unmodelled.MELEE) and self._has_ranges
            if cause and not strayed:
                found.append((cause, field, text))
        if found:
            cause, field, text = min(found, key=lambda each: unmodelled.CAUSES.index(each[0]))
            evidence = SheetRow(self.place, {field: self.cells[field]._replace(text=text)})
            raise evidence.make_error(cause, field, kind=UnmodelledError)

    def _read_damage(self, game: str) -> str:
        """Read the damage from whichever of the "damage", "dice", "pips" and "bonus" columns there are."""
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

    def _read_scale(self) -> str:
        """Read the scale from its column, or else from a note in the damage cell."""
        in_pips = "scale" in self.cells and "pips" in self.cells["scale"].unit + self.cells["scale"].heading.lower()
        scale = self.read("scale", cells.read_scale_in_pips if in_pips else cells.read_scale)
        return scale if scale != "character" else self.read("damage", cells.read_scale_from_damage)

    def _read_highest(self, field: str, note_pattern: re.Pattern[str], least: int, most: int) -> int:
        """Return the highest value of a figure in its own column, the notes and the damage cell."""

        def read_from_notes(text: str) -> int:
            return max(
                (cells.read_highest("".join(each), least, most) for each in note_pattern.findall(text)), default=least
            )

        notes = [each for each in self.cells if each.startswith(("notes", "damage"))]
        own = self.read(field, lambda text: cells.read_highest(text, least, most))
        return max([own, *(self.read(each, read_from_notes) for each in notes)])

    def _read_band_end(self, band: str) -> ranges.BandEnd:
        return self.read(band, lambda text: ranges.read_end(text, self.cells[band].unit))
