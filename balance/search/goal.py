"""What a fighter plays for."""

from dataclasses import dataclass

from balance.engine.encounter import Encounter
from balance.engine.metrics import PARTY, THEIRS, metric
from balance.errors import InputError, named, quoted, within

_FROM_THE_OTHER_SIDE = {"p_win": "p_loss", "p_loss": "p_win"}
_NOBODY_WANTS = ("p_draw", "rounds_fought")


@dataclass(frozen=True)
class Goal:
    metric: str  # as the results name it
    sign: int  # 1 where he wants more of it, and -1 for less

    @classmethod
    def of(cls, encounter: Encounter, side: str, wanted: str | None) -> "Goal":
        """A plain name is read from his own side, so an enemy who plays for `downs` wants to put ours down."""
        with within(f"play_for = {quoted(wanted)}"):
            name = named(wanted or ("p_win" if encounter.two_sided else "downs"), encounter.metrics, "metric")
            if name.endswith("ammo_per_down"):
                raise InputError("no one fight has such a figure, as it is a ratio of means; play for downs or ammo")
        if side != PARTY and encounter.two_sided:
            name = THEIRS + name if THEIRS + name in encounter.metrics else _FROM_THE_OTHER_SIDE.get(name, name)
        more = metric(name).more_is_better == (side == PARTY) and name not in _NOBODY_WANTS
        return cls(name, 1 if more else -1)
