"""Every figure that a study reports, with its words."""

from dataclasses import dataclass, replace

THEIRS = "return_fire."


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
}
# Only ever a curve.
EMPTY = _chance("Chance the first magazine is empty", "A shooter's first load can't pay for another attack.", False)


def metric(name: str) -> Metric:
    if name.startswith(THEIRS):
        ours = METRICS[name.removeprefix(THEIRS)]
        label = {"downs": "Our side's downs"}.get(name.removeprefix(THEIRS), f"Their fire: {ours.label.lower()}")
        return replace(ours, label=label, more_is_better=not ours.more_is_better)
    return EMPTY if name == "p_empty" else METRICS[name]
