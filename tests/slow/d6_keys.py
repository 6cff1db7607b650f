"""The D6 keys and their defaults, read into codes and numbers."""

import math
from types import SimpleNamespace

from . import armoury, fighter
from .d6_dice import Code, code, settled

RANGES = ["point-blank", "short", "medium", "long"]
SCALES = {"character": 0, "speeder": 2, "walker": 4, "starfighter": 6, "capital": 12, "death-star": 24}
MODS = {"none": "0D", "easy": "+1", "moderate": "+2", "difficult": "1D", "very-difficult": "1D+1", "heroic": "1D+2"}

DEFAULTS = fighter.DEFAULTS | {
    "skill": "4D",
    "range": "medium",
    "range_step": 0,
    "difficulty": None,
    "ladder": "5/10/15/20/30/35",
    "damage": "5D",
    "automatic": True,
    "firearm": False,
    "single_action": False,
    "drawn": True,
    "damage_mod": "none",
    "accuracy_mod": "none",
    "range_mod": "none",
    "weapon_scale": None,
    "separate_gunner": False,
    "dodge": None,
    "dodge_mode": "when-it-pays",
    "cover": "0D",
    "strength": "2D",
    "armour": "0D",
    "hightech_armour": False,
    "scale": "character",
    "willpower": "2D",
    "body_points": None,
    "character_points": 0,
    "force_points": 0,
    "spend_on": "resistance",
    "spend_below": 4,
    "wild_die": "add",
    "pips_carry": False,
    "band_number": "top",
    "tie_stuns": True,
    "wound_costs_attacks": True,
    "firearm_penalty": "armour",
    "dodge_costs_action": True,
    "penalty_lasts": "round",
    "edition": "star-wars-2e",
    "harm": "chart",
    "stacking": "star-wars",
    "resistance": "rolled",
    "defence": "star-wars",
    "damage_chart": "0/4/9/13/16",
    "damage_wild_die": None,
    "resistance_wild_die": None,
    "move": 10,
    "parry": None,
    "parries_shots": False,
    "perception": "2D",
    "physical_armour": None,
    "most_damage": None,
    "strength_damage": "full",
    "stun": False,
}
OPEN_D6 = {"stacking": "next-level", "defence": "open-d6", "tie_stuns": False, "wound_costs_attacks": False}
EDITIONS = {
    "star-wars-2e": {},
    "star-wars-1e": {"harm": "multiples", "stacking": "first-edition", "defence": "added", "wild_die": "off"},
    "open-d6": OPEN_D6 | {"strength_damage": "half"},
    "open-d6-body-points": OPEN_D6 | {"strength_damage": "half", "harm": "body-points"},
    "mini-six": OPEN_D6 | {"resistance": "fixed", "defence": "static"},
}
STEPS = {
    "use": "damage",
    "intimidation": "3D",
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
    *("edition", "harm", "stacking", "resistance", "defence", "damage_chart", "damage_wild_die", "wound_costs_attacks"),
    "resistance_wild_die",
]
CODES = [
    *("skill", "dodge", "cover", "strength", "armour", "intimidation", "willpower", "autofire_dice"),
    *("step_bonus", "step_penalty", "step_ammo", "burst_bonus", "level_damage", "extra_damage"),
    *("parry", "perception", "physical_armour", "most_damage"),
]
ARMOURY = armoury.D6
WEAPON_KEYS = [
    *("automatic", "fire", "firearm", "single_action", "drawn", "damage_mod", "accuracy_mod", "range_mod"),
    *("range_step", "difficulty", "weapon_scale", "most_damage", "physical", "stun", "stun_setting", "blast"),
]
RULE_KEYS = {"rule"}.union(*RULES.values()) - {"intimidation"}
# The defaults of each kind of weapon.
KINDS = {"gun": {"physical": False}, "melee": {"physical": True, "difficulty": 5}, "blast": {"physical": True}}

# The flat form's keys that describe the targets, each with its name on a fighter, and each form's own defaults.
BODY = {key: key for key in ("dodge", "dodge_mode", "cover", "strength", "armour", "hightech_armour", "willpower")}
BODY |= {"body_points": "body_points", "target_scale": "scale"}
FLAT = {"targeting": "first", "dodge_mode": "reaction", "weapon_scale": "character"}
NAMED = {"party": {}, "enemy": {}}


def level_of(total, ladder):
    for level, top in enumerate(ladder):
        if total <= top:
            return level
    return len(ladder) - 1 + math.ceil((total - ladder[-1]) / (ladder[-1] - ladder[-2]))


def read(given):
    kind = given.get("kind", "gun")
    given = given if kind == "gun" else given | {"rule": "single"}
    keys = DEFAULTS | KINDS[kind] | EDITIONS.get(given.get("edition"), {}) | RULES[given["rule"]]
    keys |= LEVELS.get(given.get("level"), {}) | given
    keys |= {key: code(keys[key]) for key in CODES if keys.get(key) is not None}
    keys |= {key: [int(each) for each in keys[key].split("/")] for key in ("ladder", "damage_chart")}
    keys |= {key: code(MODS[keys[key]]) for key in ("damage_mod", "accuracy_mod")}
    for key, otherwise in (("use", None), ("selector_action", False)):
        if key not in RULES[keys["rule"]]:
            keys[key] = otherwise

    keys["physical_armour"] = keys["physical_armour"] or keys["armour"]
    keys["adds_strength"] = keys["damage"].upper().startswith("STR")
    damage = [code(each) for each in keys["damage"].upper().removeprefix("STR").split("/")]
    if kind == "blast":  # One for each ring.
        keys["damage"], keys["blast"] = damage, fighter.bands_of(keys["blast"])
    else:  # Point-blank, short, medium and long. `6D/5D/4D` begins at short, and point-blank is as short.
        keys["damage"] = damage * 4 if len(damage) == 1 else damage[:1] + damage
    if keys["bands"]:
        percent = 100 + 5 * list(MODS).index(keys["range_mod"])
        keys["bands"] = [end * percent / 100 for end in fighter.bands_of(keys["bands"])]
    keys["weapon_scale"] = SCALES[keys["weapon_scale"] or keys["scale"]]
    keys["scale"] = SCALES[keys["scale"]]
    keys["spend_on"] = keys["spend_on"].split("/")
    keys["body_points"] = keys["body_points"] or 20 + 4 * keys["strength"].dice + keys["strength"].pips
    return SimpleNamespace(**keys)


def melee_damage(keys, forceful):
    strength = keys.strength if keys.adds_strength else Code()
    if keys.strength_damage == "half":
        strength = Code(math.ceil(settled(strength, keys).dice / 2))
    damage = strength + keys.damage[0]
    if keys.most_damage and damage.in_pips() > keys.most_damage.in_pips():
        damage = keys.most_damage
    return damage + strength if forceful else damage


def band_at(distance, keys):
    """0 for point-blank to 3 for long, and None beyond."""
    if keys.kind == "melee":
        return 0
    if distance is None:
        return RANGES.index(keys.range)
    if distance > keys.bands[-1]:
        return None
    return 0 if distance < 3 else 1 + sum(distance > end for end in keys.bands)


def level_and_number(band, keys):
    if keys.difficulty is not None:
        return level_of(keys.difficulty, keys.ladder), keys.difficulty
    level = max(band + keys.range_step, 0)
    bottom, top = keys.ladder[level - 1] + 1 if level else 1, keys.ladder[level]
    ruling = "top" if keys.defence in ("open-d6", "static") else keys.band_number
    return level, {"top": top, "middle": (bottom + top) // 2, "bottom": bottom}[ruling]
