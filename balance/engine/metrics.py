"""The figures that every fight has, and how a metric's name says whose it is."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

PARTY, ENEMY = "party", "enemy"


@dataclass(frozen=True)
class Metric:
    label: str
    meaning: str
    more_is_better: bool = True  # for the side whose figure it is; a cost is one of which less is better
    probability: bool = False  # the chance that its total is above 0
    total: str = ""  # the score that it is read from, if not the one of its own name
    ratio: tuple[str, str] | None = None  # the two metrics whose means it divides, since no one trial has it
    their_label: str = ""  # as the enemy's figure, where "we" and "they" must change places
    per_member: bool = False  # for a group, it is the mean over its members


def define_chance(
    label: str, meaning: str, more_is_better: bool = True, *, total: str = "", their_label: str = ""
) -> Metric:
    return Metric(label, meaning, more_is_better, True, total, their_label=their_label)


# A game's attack adds to the scores "hits" and "damage". The engine keeps "downs" and the rest.
OF_ATTACKS = {
    "p_hit": define_chance("Chance of a hit", "At least one target was hit.", total="hits"),
    "p_down": define_chance("Chance of a down", "At least one target is down.", total="downs"),
    "p_wipe": define_chance(
        "Chance all are down", "Every target is down.", total="downs", their_label="Chance we are all down"
    ),
    "hits": Metric("Hits", "Each hit of each attack counts."),
    "downs": Metric("Targets down", "How many targets are down at the end.", their_label="Our side's downs"),
    "damage": Metric("Expected damage", "The damage totals of all hits, before resistance."),
}
OF_OUTCOMES = {
    "p_win": define_chance("Chance we win", "They are all down (two-sided fights).", total="downs"),
    "p_loss": define_chance("Chance we lose", "We are all down (two-sided fights).", False, total="downs"),
    "p_draw": define_chance(
        "Chance unfinished", "Both sides still stand after `rounds` (two-sided fights).", False, total="downs"
    ),
    "rounds_fought": Metric("Rounds fought", "An unfinished fight counts all of its `rounds`.", False),
}
OF_CLOSING = {
    "p_contact": define_chance("Chance of contact", "The sides met, with `advance`, before either was down.", False),
    "arrivals": Metric("Enemies who arrive", "The enemies standing at contact; 0 without it.", False),
}
OF_EVERY_GAME = OF_ATTACKS | OF_OUTCOMES | OF_CLOSING
# Of each named fighter, as in `party.NAME.p_fallen`.
OF_EVERY_FIGHTER = {
    "p_fallen": Metric(
        "chance of falling", "He ends down; for a group, the mean over its members.", False, True, per_member=True
    ),
    "p_first_fallen": define_chance(
        "chance of falling first", "He, or one of the group, is the side's first down.", False
    ),
    "downs": Metric("enemies put down", "For a group, its total."),
}


class Measure(NamedTuple):
    """A metric's name, taken apart."""

    side: str
    fighter: str  # nothing, for a figure of the whole side
    word: str

    def describe(self, own: Metric) -> Metric:
        """The metric of its word, as the party sees it."""
        if self.fighter:
            own = replace(own, label=f"{self.fighter}: {own.label}")
        elif self.side == ENEMY:
            own = replace(own, label=own.their_label or f"Their fire: {own.label.lower()}")
        return own if self.side == PARTY else replace(own, more_is_better=not own.more_is_better)


@lru_cache(maxsize=4096)
def parse_metric(name: str, enemy_prefix: str) -> Measure:
    side, _, rest = name.partition(".")
    fighter, _, word = rest.rpartition(".")
    if side in (PARTY, ENEMY) and fighter:
        return Measure(side, fighter, word)
    return Measure(ENEMY if name.startswith(enemy_prefix) else PARTY, "", name.removeprefix(enemy_prefix))
