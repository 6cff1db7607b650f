"""The keys that both games share."""

import re
from dataclasses import dataclass
from typing import Any

from balance.errors import InputError
from balance.keys import Keys, key
from balance.kinds import Kind, Number, Rising, Slashed, Whole

MOST_TARGETS = 100
MOST_SPACES = 300
MOST_SHOTS = 100_000
POINT_BLANK_METRES = 3


@dataclass(frozen=True)
class Layout(Kind):
    accepts = f"a row such as X.XX that starts and ends with X, of up to {MOST_TARGETS} targets in {MOST_SPACES} spaces"

    def read(self, value: Any) -> str:
        row = str(value).strip().upper().replace("…", "...")
        if len(row) > MOST_SPACES or not re.fullmatch(r"X([X.]*X)?", row) or row.count("X") > MOST_TARGETS:
            raise self.refusal()
        return row


class Scenario(Keys):
    """One side's fire at the other: the shooter and gun, and the targets' number and defences."""

    range: str  # each game declares its own

    targets: int = key(1, "How many targets stand side by side.", low=1, high=MOST_TARGETS)
    layout: str = key(None, "Where the targets stand: X is a target and a dot an empty space.", kind=Layout())
    distance: float | None = key(None, "Metres to the targets; picks `range` from `bands`.", kind=Number(0, 1_000_000))
    bands: Slashed | None = key(
        None, "Where short, medium and long range end, in metres.", kind=Rising(Number(0.1, 1_000_000), 3, 3, False)
    )
    magazine: int | None = key(None, "Shots in a full gun.", kind=Whole(1, MOST_SHOTS), unset="bottomless")
    loaded: int | None = key(None, "Shots in the gun at the start.", kind=Whole(0, MOST_SHOTS), unset="full")
    spare_magazines: int | None = key(
        None, "Reloads that each shooter carries.", kind=Whole(0, 1000), unset="unlimited"
    )
    rounds: int = key(1, "The most rounds that a fight lasts.", low=1, high=200)
    initiative: str = key(
        "random", "Who acts first in each round of a two-sided fight.", choices=("random", "shooter", "targets")
    )

    def _settle(self) -> dict[str, Any]:
        if self.loaded is not None and self.magazine is None:
            raise InputError(f"loaded = {self.loaded}: the gun is bottomless; give `magazine` too")
        if self.loaded and self.magazine and self.loaded > self.magazine:
            raise InputError(f"loaded = {self.loaded}: above magazine = {self.magazine}; expected 0 to {self.magazine}")
        layout = self.layout or "X" * self.targets
        return {"layout": layout, "targets": layout.count("X"), "range": self._range_at_distance() or self.range}

    def _range_at_distance(self) -> str | None:
        if self.distance is None:
            return None
        if self.bands is None:
            raise InputError(
                f'distance = {self.distance}: no range bands to read it by; give `weapon` or bands = "10/30/60"'
            )
        if self.distance < POINT_BLANK_METRES:
            return "point-blank"
        short, medium, _ = self.ends_of_bands
        return "short" if self.distance <= short else "medium" if self.distance <= medium else "long"

    @property
    def ends_of_bands(self) -> tuple[float, ...]:
        return tuple(self.bands or ())

    @property
    def out_of_range(self) -> str:
        """Why the targets can't be reached, or nothing."""
        if self.distance is not None and self.distance > self.ends_of_bands[-1]:
            return f"{self.distance:,} m is beyond the weapon's long range of {self.ends_of_bands[-1]:,g} m"
        return ""

    @property
    def spaces(self) -> list[int]:
        """The space that each target stands in."""
        return [space for space, mark in enumerate(self.layout) if mark == "X"]

    def with_damage_bonus(self, pips: int) -> tuple[str, str]:
        """The `damage` key raised by so many of the game's smallest steps, and that bonus as a player says it."""
        raise NotImplementedError
