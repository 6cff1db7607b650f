"""The D6 keys and their defaults, read into codes and numbers."""

import math

from . import fight
from .d6_dice import Code, code

RANGES = ["point-blank", "short", "medium", "long"]
SCALES = {"character": 0, "speeder": 2, "walker": 4, "starfighter": 6, "capital": 12}
MODS = {"none": "0D", "easy": "+1", "moderate": "+2", "difficult": "1D", "very-difficult": "1D+1", "heroic": "1D+2"}

DEFAULTS = fight.DEFAULTS | {
    "skill": "4D",
    "range": "medium",
    "range_step": 0,
    "difficulty": None,
    "ladder": "5/10/15/20/30/35",
    "actions": 1,
    "reach": None,
    "damage": "5D",
    "automatic": True,
    "firearm": False,
    "single_action": False,
    "drawn": True,
    "damage_mod": "none",
    "accuracy_mod": "none",
    "weapon_scale": "character",
    "separate_gunner": False,
    "dodge": None,
    "dodge_mode": "reaction",
    "cover": "0D",
    "strength": "2D",
    "armour": "0D",
    "hightech_armour": False,
    "target_scale": "character",
    "wild_die": "add",
    "pips_carry": False,
    "band_number": "top",
    "tie_stuns": True,
    "firearm_penalty": "armour",
    "dodge_costs_action": True,
    "penalty_lasts": "round",
}
STEPS = {
    "use": "damage",
    "intimidation": "3D",
    "willpower": "2D",
    "strafe_width": "paid",
    "strafe_damage": "separate",
    "selector_action": False,
}
CHART = STEPS | {
    "step_penalty": None,
    "step_ammo": "1D",
    "max_steps": math.inf,
    "autofire_dice": "0D",
    "miss_burns_ammo": True,
    "last_shots": "full-bonus",
}
BURST = STEPS | {"burst_size": 3, "burst_steps": 2, "burst_bonus": "+1", "burst_harder": 5, "burst_penalty": False}
SPRAY = {"recoil_gear": 0, "shots": 9, "shots_per_step": 3, "step_bonus": "1D"}
LEVELS = {
    "light": {"level_shots": 3, "level_margin": 10, "level_damage": "-1D", "extra_damage": "0D"},
    "moderate": {"level_shots": 6, "level_margin": 5, "level_damage": "0D", "extra_damage": "0D"},
    "heavy": {"level_shots": 9, "level_margin": 0, "level_damage": "0D", "extra_damage": "1D"},
}
RULES = {
    "single": {},
    "standard": CHART | {"counted_from": "range", "step_bonus": "+1"},
    "high-damage-pips": CHART | {"counted_from": "very-easy", "step_bonus": "+1"},
    "high-damage-dice": CHART | {"counted_from": "range", "step_bonus": "1D"},
    "high-damage-dice-flat": CHART | {"counted_from": "very-easy", "step_bonus": "1D"},
    "burst": BURST,
    "concentrated": SPRAY | {"margin_step": 5, "semi_auto_factor": 2},
    "spray": SPRAY,
    "sweep": {"recoil_gear": 0, "margin_step": 5, "shots_per_space": 3},
    "saturation": {"recoil_gear": 0, "level": "moderate", "min_spaces": 5, "extra_margin": 10} | LEVELS["moderate"],
}
RULINGS = [
    *("wild_die", "pips_carry", "band_number", "tie_stuns", "firearm_penalty", "dodge_costs_action", "penalty_lasts"),
    *("strafe_width", "strafe_damage", "selector_action", "miss_burns_ammo", "last_shots", "burst_penalty"),
]
CODES = [
    *("skill", "dodge", "cover", "strength", "armour", "intimidation", "willpower", "autofire_dice"),
    *("step_bonus", "step_penalty", "step_ammo", "burst_bonus", "level_damage", "extra_damage"),
]


def level_of(total, ladder):
    for level, top in enumerate(ladder):
        if total <= top:
            return level
    return len(ladder) - 1 + math.ceil((total - ladder[-1]) / (ladder[-1] - ladder[-2]))


def band_number(level, ladder, ruling):
    bottom, top = ladder[level - 1] + 1 if level else 1, ladder[level]
    return {"top": top, "middle": (bottom + top) // 2, "bottom": bottom}[ruling]


def damage_at(band, text):
    """`6D/5D/4D` is short, medium and long; point-blank is as short."""
    codes = text.split("/")
    return code(codes[max(band - 1, 0)] if len(codes) > 1 else text)


def read(given):
    keys = DEFAULTS | RULES[given["rule"]] | LEVELS.get(given.get("level"), {}) | given
    keys |= {key: code(keys[key]) for key in CODES if keys.get(key) is not None}
    keys["selector_action"] = "selector_action" in RULES[keys["rule"]] and keys["selector_action"]

    band = RANGES.index(keys["range"])
    keys["ladder"] = [int(top) for top in keys["ladder"].split("/")]
    if keys["difficulty"] is None:
        keys["range_level"] = max(band + keys["range_step"], 0)
        keys["difficulty"] = band_number(keys["range_level"], keys["ladder"], keys["band_number"])
    else:
        keys["range_level"] = level_of(keys["difficulty"], keys["ladder"])

    smaller = Code(max(SCALES[keys["target_scale"]] - SCALES[keys["weapon_scale"]], 0))
    larger = Code(max(SCALES[keys["weapon_scale"]] - SCALES[keys["target_scale"]], 0))
    blunted = {"armour": keys["hightech_armour"], "always": True, "never": False}[keys["firearm_penalty"]]
    keys["skill"] += code(MODS[keys["accuracy_mod"]]) + smaller
    keys["damage"] = damage_at(band, keys["damage"]) + code(MODS[keys["damage_mod"]]) + larger
    if keys["firearm"] and blunted:
        keys["damage"] -= Code(1)
    keys["resistance"] = keys["strength"] + keys["armour"] + smaller
    keys["dodge_scale"] = larger
    return keys
