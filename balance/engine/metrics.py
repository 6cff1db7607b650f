"""Every figure that a study reports, with its words."""

from dataclasses import dataclass, replace
from functools import lru_cache

THEIRS = "return_fire."
PARTY, ENEMY = "party", "enemy"


@dataclass(frozen=True)
class Metric:
    label: str
    meaning: str
    more_is_better: bool = True  # for the shooter
    probability: bool = False


def _chance(label: str, meaning: str, more_is_better: bool = True) -> Metric:
    return Metric(label, meaning, more_is_better, probability=True)


METRICS = {
    "p_hit": _chance("Chance of a hit", "At least one target was hit."),
    "p_down": _chance("Chance of a down", "At least one target is down."),
    "p_kill": _chance("Chance of a kill", "At least one target was killed (D6)."),
    "p_wipe": _chance("Chance all are down", "Every target is down."),
    "hits": Metric("Hits", "Each hit of each attack counts."),
    "downs": Metric("Targets down", "How many targets are down at the end."),
    "kills": Metric("Targets killed", "How many targets were killed (D6)."),
    "damage": Metric("Expected damage", "The damage totals of all hits, before resistance."),
    "net_damage": Metric("Damage past resistance", "Damage less resistance, each hit at least 0 (D6)."),
    "ammo": Metric("Shots fired", "Rounds of ammunition spent.", False),
    "reloads": Metric("Reloads", "Actions spent reloading.", False),
    "ammo_per_down": Metric("Shots per down", "Mean `ammo` over mean `downs`; empty when nobody went down.", False),
    "defence_penalty": Metric("Dodge given up (pips)", "Over all attacks, with 1D counted as 3 (D6).", False),
    "rattled": Metric("Times rattled", "How many times covering fire rattled a target (D6)."),
    "pinned": Metric("Times pinned", "How many times covering fire pinned a target (D6)."),
    "p_pour_on": _chance("Chance of pouring it on", "Restraint failed at least once (Savage Worlds).", False),
    "p_dud": _chance("Chance of a dud", "A dud was left in the gun (Savage Worlds).", False),
    "p_scatter": _chance("Chance they scatter", "The targets scattered at least once (Savage Worlds)."),
    "shots_wasted": Metric("Shots wasted", "Shots fired beyond those that the shooter wanted (Savage Worlds).", False),
    "dice_rolled": Metric("Shooting dice rolled", "The ROF actually rolled, over all attacks (Savage Worlds)."),
    "p_win": _chance("Chance we win", "They are all down (two-sided fights)."),
    "p_loss": _chance("Chance we lose", "We are all down (two-sided fights).", False),
    "p_draw": _chance("Chance unfinished", "Both sides still stand after `rounds` (two-sided fights).", False),
    "rounds_fought": Metric("Rounds fought", "An unfinished fight counts all of its `rounds`.", False),
    "p_dry": _chance("Chance we run dry", "One of ours ran out of ammunition for good.", False),
    "attacks_denied": Metric("Enemy attacks lost", "Their attacks lost to wounds, pinning or scattering."),
    "p_jam": _chance("Chance of a jam", "A gun jammed at least once, under a rule that can jam.", False),
    "p_contact": _chance("Chance of contact", "The sides met, with `advance`, before either was down.", False),
    "arrivals": Metric("Enemies who arrive", "The enemies standing at contact; 0 without it.", False),
}
OF_EVERY_GAME = ("p_hit", "p_down", "p_wipe", "hits", "downs", "damage", "ammo", "reloads", "ammo_per_down")
# Of each named fighter, as `party.NAME.p_fallen`.
FIGHTERS_METRICS = {
    "p_fallen": _chance("chance of falling", "He ends down; for a group, the mean over its members.", False),
    "p_killed": _chance("chance of being killed", "He ends killed (D6); for a group, the mean.", False),
    "p_first_fallen": _chance("chance of falling first", "He, or one of the group, is the side's first down.", False),
    "downs": Metric("enemies put down", "For a group, its total."),
    "ammo": Metric("shots fired", "For a group, its total.", False),
    "points_spent": Metric("points spent", "Character Points, Force Points and Bennies together.", False),
}
# Under their fire, "we" and "they" change places.
_THEIR_LABELS = {
    "downs": "Our side's downs",
    "p_wipe": "Chance we are all down",
    "p_scatter": "Chance we scatter",
    "p_dry": "Chance they run dry",
    "attacks_denied": "Our attacks lost",
}
# Only ever a curve.
EMPTY = _chance("Chance the first magazine is empty", "A shooter's first load can't pay for another attack.", False)


@lru_cache(maxsize=4096)
def of_a_fighter(name: str) -> tuple[str, str, str]:
    """The side, the fighter and the last word of a path such as `party.Han.ammo`. With no fighter, nothing for him."""
    side, _, rest = name.partition(".")
    fighter, _, word = rest.rpartition(".")
    return (side, fighter, word) if side in (PARTY, ENEMY) and fighter else ("", "", name)


def metric(name: str) -> Metric:
    side, fighter, word = of_a_fighter(name)
    if side:
        his = FIGHTERS_METRICS[word]
        return replace(his, label=f"{fighter}: {his.label}", more_is_better=his.more_is_better == (side == PARTY))
    if name.startswith(THEIRS):
        ours = METRICS[name.removeprefix(THEIRS)]
        label = _THEIR_LABELS.get(name.removeprefix(THEIRS), f"Their fire: {ours.label.lower()}")
        return replace(ours, label=label, more_is_better=not ours.more_is_better)
    return EMPTY if name == "p_empty" else METRICS[name]
