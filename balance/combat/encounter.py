"""Everything that decides how a fight goes, apart from the dice."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from balance.combat.metrics import THEIRS
from balance.combat.scenario import Scenario
from balance.keys import Keys

if TYPE_CHECKING:
    from balance.combat.side import Side


@dataclass(frozen=True)
class Game:
    name: str
    scenario: type[Scenario]
    side: "type[Side]"
    metrics: tuple[str, ...]
    plain_rule: str  # return fire's rule, unless it names another
    single_shot: dict[str, Any]  # the keys of one ordinary shot, which rules are measured against
    terms: str  # what "down" and "killed" mean


class BaseRule(Keys):
    """A way to fire, with its own keys."""

    name: ClassVar[str]

    def unavailable(self, scenario: Any) -> str:
        """Why this attack can't be made at all, or nothing."""
        return ""


@dataclass(frozen=True)
class Orders:
    """How one side fires."""

    scenario: Scenario
    rule: BaseRule


@dataclass(frozen=True)
class Encounter:
    game: Game
    ours: Orders
    theirs: Orders | None = None

    def __hash__(self) -> int:
        return hash((self.ours, self.theirs))

    @property
    def rounds(self) -> int:
        return self.ours.scenario.rounds

    @property
    def two_sided(self) -> bool:
        return self.theirs is not None

    @property
    def targets(self) -> int:
        """How many enemies there are."""
        return self.ours.scenario.targets

    @property
    def fighters(self) -> int:
        """How many there are on both sides."""
        return self.targets + (self.theirs.scenario.targets if self.theirs else 1)

    @property
    def scenario(self) -> Scenario:
        """The keys as our first shooter's rule sees them."""
        return self.ours.scenario

    @property
    def rule(self) -> BaseRule:
        """Our first shooter's rule."""
        return self.ours.rule

    @property
    def metrics(self) -> tuple[str, ...]:
        own = self.game.metrics
        if self.theirs:
            theirs = (THEIRS + name for name in (*own, "p_dry", "attacks_denied"))
            return (*own, "p_win", "p_loss", "p_draw", "rounds_fought", "p_dry", "attacks_denied", *theirs)
        return (*own, "rounds_fought", "p_dry") if self.rounds > 1 else own

    @property
    def unavailable(self) -> str:
        for prefix, orders in (("", self.ours), ("return fire: ", self.theirs)):
            if orders and (reason := orders.scenario.out_of_range or orders.rule.unavailable(orders.scenario)):
                return prefix + reason
        return ""
