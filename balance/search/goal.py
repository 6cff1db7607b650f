"""What a fighter plays for."""

from dataclasses import dataclass

from balance.engine.encounter import Encounter
from balance.engine.metrics import PARTY
from balance.errors import InputError, at_key, find_name, within

_FROM_THE_OTHER_SIDE = {"p_win": "p_loss", "p_loss": "p_win"}
_NOBODY_WANTS = ("p_draw", "rounds_fought")


@dataclass(frozen=True)
class Goal:
    metric: str  # as the results name it
    sign: int  # 1 where he wants more of it, and -1 for less

    @classmethod
    def of(cls, encounter: Encounter, side: str, wanted: str | None) -> "Goal":
        """A plain name is read from his own side, so an enemy who plays for `downs` wants to put ours down."""
        with within(at_key("play_for", wanted)):
            name = find_name(wanted or ("p_win" if encounter.two_sided else "downs"), encounter.metrics, "metric")
            if ratio := encounter.find_metric(name).ratio:
                raise InputError(
                    f"no one fight has such a figure, as it is a ratio of means; play for {ratio[1]} or {ratio[0]}"
                )
        if side != PARTY and encounter.two_sided:
            theirs = encounter.enemy_prefix + name
            name = theirs if theirs in encounter.metrics else _FROM_THE_OTHER_SIDE.get(name, name)
        is_his_own = encounter.parse_metric(name).side == side
        more = encounter.find_metric(name).more_is_better == is_his_own and name not in _NOBODY_WANTS
        return cls(name, 1 if more else -1)
