"""The keys that both games share: those of the whole fight, of one who fires, and of the flat form."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

from balance.errors import InputError
from balance.keys import Keys, key
from balance.kinds import Kind, Name, Number, Rising, Slashed, Text, Whole, compact

MOST_TARGETS = 100
MOST_SPACES = 300
MOST_SHOTS = 100_000
POINT_BLANK_METRES = 3
TARGETING = ("first", "random", "spread", "most-hurt")


@dataclass(frozen=True)
class Layout(Kind):
    accepts = f"a row such as X.XX that starts and ends with X, of up to {MOST_TARGETS} targets in {MOST_SPACES} spaces"

    def read(self, value: Any) -> str:
        row = str(value).strip().upper().replace("…", "...")
        if len(row) > MOST_SPACES or not re.fullmatch(r"X([X.]*X)?", row) or row.count("X") > MOST_TARGETS:
            raise self.refusal()
        return row


@dataclass(frozen=True)
class Bands(Rising):
    def read(self, value: Any) -> Slashed:
        """Books print where a band starts too, as in 3-10/30/50."""
        return super().read(re.sub(r"(^|/)[\d.]+-(?=\d)", r"\1", compact(value)))


@dataclass(frozen=True)
class Targeting(Text):
    @property
    def accepts(self) -> str:
        return f"one of {', '.join(TARGETING)}, or an enemy fighter's name"

    def options(self) -> tuple[Any, ...]:
        return TARGETING


class FightSettings(Keys):
    """The keys of the whole fight. Each game adds its `range` and its rulings."""

    range: str

    distance: float | None = key(None, "Metres to the targets; picks `range` from `bands`.", kind=Number(0, 1_000_000))
    rounds: int = key(1, "The most rounds that a fight lasts.", low=1, high=200)
    initiative: str = key(
        "random", "Who acts first in each round of a two-sided fight.", choices=("random", "shooter", "targets")
    )


class Gunner(Keys):
    """The keys of one who fires. Each game adds its skill and damage."""

    bands: Slashed | None = key(
        None, "Where short, medium and long range end, in metres.", kind=Bands(Number(0.1, 1_000_000), 3, 3, False)
    )
    magazine: int | None = key(None, "Shots in a full gun.", kind=Whole(1, MOST_SHOTS), unset="bottomless")
    loaded: int | None = key(None, "Shots in the gun at the start.", kind=Whole(0, MOST_SHOTS), unset="full")
    spare_magazines: int | None = key(
        None, "Reloads that each shooter carries.", kind=Whole(0, 1000), unset="unlimited"
    )
    reach: int | None = key(None, "Engage only the first so many standing.", kind=Whole(1, MOST_TARGETS), unset="all")
    targeting: Any = key("first", "Whom to shoot, picked afresh for each attack.", kind=Targeting())
    tactics: str | None = key(None, "A list of tactics, by name.", kind=Name())
    play: str = key("listed", "Follow `tactics` as listed, or search for the best.", choices=("listed", "best"))
    play_for: str | None = key(None, "The metric that best play is for.", kind=Text(), unset="winning")
    actions: int  # each game declares its own

    def _settle(self) -> dict[str, Any]:
        if self.loaded is not None and self.magazine is None:
            raise InputError(f"loaded = {self.loaded}: the gun is bottomless; give `magazine` too")
        if self.loaded and self.magazine and self.loaded > self.magazine:
            raise InputError(f"loaded = {self.loaded}: above magazine = {self.magazine}; expected 0 to {self.magazine}")
        return super()._settle()

    @property
    def ends_of_bands(self) -> tuple[float, ...]:
        return tuple(self.bands or ())

    @property
    def farthest(self) -> float:
        return self.ends_of_bands[-1]

    def range_at(self, distance: float) -> str:
        if distance < POINT_BLANK_METRES:
            return "point-blank"
        short, medium, *_ = self.ends_of_bands
        return "short" if distance <= short else "medium" if distance <= medium else "long"


def no_bands(distance: float) -> InputError:
    return InputError(f'distance = {distance}: no range bands to read it by; give `weapon` or bands = "10/30/60"')


class Scenario(Gunner, FightSettings):
    """One shooter's fire at a row of equals: the keys of the flat form, and what a rule sees of any fight."""

    # Which keys describe the one who fires, and which his targets. The rest are the whole fight's.
    SHOOTERS_KEYS: ClassVar[tuple[str, ...]]
    TARGETS_KEYS: ClassVar[tuple[str, ...]]

    targets: int = key(1, "How many targets stand side by side.", low=1, high=MOST_TARGETS)
    layout: str = key(None, "Where the targets stand: X is a target and a dot an empty space.", kind=Layout())

    def _settle(self) -> dict[str, Any]:
        if self.distance is not None and self.bands is None:
            raise no_bands(self.distance)
        layout = self.layout or "X" * self.targets
        at = self.range if self.distance is None else self.range_at(self.distance)
        return {**super()._settle(), "layout": layout, "targets": layout.count("X"), "range": at}

    @classmethod
    def between(
        cls, shooter: Gunner, target: Keys, settings: FightSettings, layout: str, distance: float | None
    ) -> Self:
        """Made up from a shooter, his first target and the ground that they stand on."""
        scenario = cls.made_of(
            {name: value for name, value in vars(target).items() if name in cls.TARGETS_KEYS},
            {name: vars(shooter)[name] for name in cls.SHOOTERS_KEYS},
            vars(settings),
            {"layout": layout, "targets": layout.count("X"), "distance": distance},
        )
        if distance is not None and shooter.bands:
            vars(scenario)["range"] = shooter.range_at(distance)
        return scenario

    @property
    def out_of_range(self) -> str:
        """Why the targets can't be reached, or nothing."""
        if self.distance is not None and self.distance > self.farthest:
            band = self.range_at(self.farthest)
            return f"{self.distance:,} m is beyond the weapon's {band} range of {self.farthest:,g} m"
        return ""

    @cached_property
    def spaces(self) -> list[int]:
        """The space that each target stands in."""
        return [space for space, mark in enumerate(self.layout) if mark == "X"]

    def with_damage_bonus(self, pips: int) -> tuple[str, str]:
        """The `damage` key raised by so many of the game's smallest steps, and that bonus as a player says it."""
        raise NotImplementedError
