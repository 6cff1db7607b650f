"""Seeded random fights, as keys for `balance.compare` and the slow simulators alike."""

import random

from . import d6_keys, savage_keys
from .d6_rules import declared

YES_NO = [False, True]
SHARED = {
    "targets": [1, 2, 3],
    "layout": ["X.X", "XX.X", "X..XX"],
    "spare_magazines": [0, 0, 1, 2],
    "initiative": ["random", "shooter", "targets"],
}
D6 = SHARED | {
    "skill": ["3D+2", "5D", "6D+1", "7D", "8D+2"],
    "range": d6_keys.RANGES,
    "range_step": [-1, 1],
    "difficulty": [3, 12, 22],
    "ladder": ["3/6/9/12/15/18", "5/10/13/16/21/24"],
    "actions": [1, 2, 2, 3],
    "reach": [1, 2],
    "damage": ["2D+2", "3D", "3D+1", "4D", "5D/4D/3D"],
    "automatic": [False],
    "firearm": YES_NO,
    "single_action": YES_NO,
    "drawn": YES_NO,
    "damage_mod": ["easy", "very-difficult"],
    "accuracy_mod": ["moderate", "difficult", "heroic"],
    "weapon_scale": ["character", "speeder", "walker"],
    "target_scale": ["character", "speeder", "walker"],
    "separate_gunner": YES_NO,
    "dodge": ["2D", "3D+1", "4D", "5D+2"],
    "dodge_mode": ["reaction", "full"],
    "cover": ["1D", "2D"],
    "strength": ["1D+2", "2D", "3D", "3D+1", "4D"],
    "armour": ["+2", "1D"],
    "hightech_armour": YES_NO,
    "wild_die": ["add", "drop", "off"],
    "pips_carry": YES_NO,
    "band_number": ["top", "middle", "bottom"],
    "tie_stuns": YES_NO,
    "wound_costs_attacks": YES_NO,
    "firearm_penalty": ["armour", "always", "never"],
    "dodge_costs_action": YES_NO,
    "penalty_lasts": ["round", "next-turn"],
    "edition": list(d6_keys.EDITIONS),
    "harm": ["chart", "multiples", "body-points"],
    "stacking": ["star-wars", "first-edition", "next-level"],
    "resistance": ["rolled", "fixed"],
    "defence": ["star-wars", "added", "open-d6", "static"],
    "damage_chart": ["1/3/7/10/14", "0/6/12/15/20"],
    "damage_wild_die": ["add", "drop", "off"],
    "body_points": [15, 40],
    "use": ["damage", "strafe", "suppress"],
    "intimidation": ["2D", "4D+1"],
    "willpower": ["3D", "4D+2"],
    "strafe_width": ["paid", "free"],
    "strafe_damage": ["separate", "shared"],
    "selector_action": YES_NO,
    "counted_from": ["range", "very-easy"],
    "step_bonus": ["+2", "1D+1"],
    "step_penalty": ["0D", "+2", "1D"],
    "step_ammo": ["2D", 2],
    "max_steps": [0, 1, 2],
    "autofire_dice": ["+2", "1D", "2D+1"],
    "miss_burns_ammo": YES_NO,
    "last_shots": ["full-bonus", "capped"],
    "burst_size": [2, 5],
    "burst_steps": [1, 3],
    "burst_bonus": ["+2", "1D"],
    "burst_harder": [0, 3],
    "burst_penalty": YES_NO,
    "recoil_gear": [2, 7],
    "shots": [2, 6, 13],
    "shots_per_step": [2, 4],
    "margin_step": [0, 3],
    "semi_auto_factor": [1, 3],
    "shots_per_space": [1, 4],
    "level": list(d6_keys.LEVELS),
    "min_spaces": [1, 3],
    "level_shots": [2, 4],
    "level_margin": [2, 7],
    "level_damage": ["-1D", "+2"],
    "extra_damage": ["+2", "2D"],
    "extra_margin": [4, 8],
}
SAVAGE = SHARED | {
    "skill": ["d4-2", "d4", "d8", "d10", "d12+3"],
    "spirit": ["d4", "d8", "d12+1"],
    "wild_card": YES_NO,
    "range": savage_keys.RANGES,
    "range_penalty": [1, 3],
    "mounted": YES_NO,
    "recoil": [1, 4],
    "damage": ["1d4-2", "2d4", "2d6", "1d10+1", "3d6/2d6/1d6"],
    "ap": [1, 4],
    "toughness": [4, 7, 9, 11, "10 (3)"],
    "armour": [2, 3],
    "target_wild_card": YES_NO,
    "target_spirit": ["d4-2", "d4", "d8"],
    "leader": ["d4", "d12"],
    "cover": [2, 4],
    "resilient": [1, 2],
    "reach": [1, 2],
    "actions": [2, 3],
    "deal": ["best-first", "declared"],
    "max_rof": [1, 2, 3, 4, 5, 6],
    "rof_shots": ["2/3/4/6/8/12"],
    "gunnery": YES_NO,
    "restraint": YES_NO,
    "restraint_number": [2, 6],
    "self_clearing": YES_NO,
    "suppress_from": [1, 3],
    "shorting": ["one-class", "affordable"],
    "duds": YES_NO,
    "dud_volley": ["rof-1", "one-class"],
    "suppression": YES_NO,
}
# Most keys are set now and then. These make the fight, or leave others idle unless set.
USUAL = {"skill", "damage", "strength", "dodge", "use", "level", "toughness", "target_wild_card", "spare_magazines"}


def some_keys(rng, choices, allowed):
    keys = {
        key: rng.choice(values)
        for key, values in choices.items()
        if key in allowed and rng.random() < (0.8 if key in USUAL else 0.3)
    }
    if "layout" in keys:
        keys.pop("targets", None)
    return keys


def with_magazine(rng, keys, least):
    if rng.random() < 0.3:
        keys.pop("spare_magazines", None)
        return keys
    keys["magazine"] = least + rng.choice([0, 1, 4, least, 2 * least + 11])
    if rng.random() < 0.4:
        keys["loaded"] = rng.randint(0, keys["magazine"])
    return keys


def d6_side(rng, rule):
    keys = {"rule": rule} | some_keys(rng, D6, {*SHARED, *d6_keys.BODY, *d6_keys.DEFAULTS, *d6_keys.RULES[rule]})
    if "use" not in d6_keys.RULES[rule]:
        keys.pop("willpower", None)
    if rule not in ("single", "burst", "concentrated"):
        keys.pop("automatic", None)
    # Enough for any attack on the whole row, so that none is unavailable.
    spaces = range(len(keys.get("layout") or "X" * keys.get("targets", 1)))
    return with_magazine(rng, keys, declared(d6_keys.read(keys), spaces))


def savage_side(rng, rule):
    keys = {"rule": rule} | some_keys(rng, SAVAGE, SAVAGE)
    if isinstance(keys.get("toughness"), str):
        keys.pop("armour", None)
    if rng.random() < 0.8:
        keys["rof"] = rng.randint(1, keys.get("max_rof", 3))
    return with_magazine(rng, keys, rng.choice([2, 5, 12]))


def random_fight(side, rules, rulings, seed):
    """Successive seeds take our rule in turn. Every fourth lap of the rules is one-sided."""
    rng = random.Random(seed)
    lap, turn = divmod(seed, len(rules))
    keys = side(rng, rules[turn]) | {"rounds": rng.randint(2, 5)}
    if lap % 4 != 1:
        theirs = side(rng, rng.choice(rules))
        ours_alone = {"range", "initiative", *rulings}
        keys["return_fire"] = {key: value for key, value in theirs.items() if key not in ours_alone}
    else:
        keys.pop("initiative", None)
    return keys


def covering(fights, settings):
    """A few of the fights that between them have every setting that any has."""
    left = [(fight, settings(fight)) for fight in fights]
    while left := [(fight, new) for fight, new in left if new]:
        chosen, covered = max(left, key=lambda each: len(each[1]))
        left = [(fight, new - covered) for fight, new in left]
        yield chosen


def d6_fight(seed):
    return random_fight(d6_side, list(d6_keys.RULES), d6_keys.RULINGS, seed)


def savage_fight(seed):
    return random_fight(savage_side, ["rapid-fire"], savage_keys.RULINGS, seed)
