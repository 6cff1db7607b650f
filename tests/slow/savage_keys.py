"""The Savage Worlds keys and their defaults, read into dice and numbers."""

import re
from types import SimpleNamespace

from . import armoury, fighter

RANGES = ["short", "medium", "long", "extreme"]
DEFAULTS = fighter.DEFAULTS | {
    "skill": "d6",
    "spirit": "d6",
    "wild_card": True,
    "range": "short",
    "range_penalty": 2,
    "mounted": True,
    "recoil": 2,
    "damage": "2d8",
    "ap": 0,
    "toughness": 5,
    "armour": 0,
    "cover": 0,
    "resilient": 0,
    "leads": False,
    "vigor": "d6",
    "bennies": 0,
    "spend_on": "soak",
    "extreme_range": False,
    "max_rof": 3,
    "rof": None,
    "rof_shots": "1/5/10/20/40/50",
    "gunnery": False,
    "restraint": True,
    "restraint_number": 4,
    "self_clearing": True,
    "suppress_from": 2,
    "shorting": "one-class",
    "duds": True,
    "dud_volley": "rof-1",
    "suppression": True,
    "deal": "best-first",
    "pace": 6,
    "parry": 2,
    "strength": "d6",
    "agility": "d6",
    "wild_attack": False,
    "catches": 3,
}
RULINGS = ["shorting", "duds", "dud_volley", "suppression", "deal"]
ARMOURY = armoury.SAVAGE
WEAPON_KEYS = ["ap", "mounted", "max_rof", "self_clearing", "extreme_range", "catches"]
RULE_KEYS = ["rule", "rof", "gunnery", "restraint", "restraint_number", "suppress_from", *RULINGS]

# The flat form's keys that describe the targets, and each form's own defaults.
BODY = {key: key for key in ("toughness", "armour", "cover", "resilient", "target_wild_card", "target_spirit")}
FLAT = {"targeting": "first", "target_wild_card": False, "target_spirit": "d6"}
NAMED = {"party": {"wild_card": True}, "enemy": {"wild_card": False}}


def dice(text):
    """Read `d12+1` or `2d8` as how many dice, their sides, and the modifier."""
    count, sides, modifier = re.fullmatch(r"(\d*)d(\d+)([+-]\d+)?", text).groups()
    return int(count or 1), int(sides), int(modifier or 0)


def damage_dice(text, strength):
    """Read `2d8+1` or `Str+d6+1` as a list of what `dice` reads."""
    return [dice(part) for part in re.split(r"\+(?=\d*d)", text.lower().replace("str", strength))]


def read(given):
    keys = DEFAULTS | ({"damage": "Str"} if given.get("kind") == "melee" else {}) | given
    keys = {"target_wild_card": keys["wild_card"], "target_spirit": keys["spirit"]} | keys
    keys |= {key: dice(keys[key]) for key in ("skill", "spirit", "target_spirit", "vigor", "agility")}
    # One for each range. Extreme is as long.
    damage = [damage_dice(each, keys["strength"]) for each in keys["damage"].split("/")]
    keys["damage"] = damage + damage[-1:] * (len(RANGES) - len(damage))
    if isinstance(keys["toughness"], str):
        keys["toughness"], keys["armour"] = map(int, re.findall(r"\d+", keys["toughness"]))
    if keys["bands"]:
        bands = fighter.bands_of(keys["bands"])
        keys["bands"] = [*bands, 4 * bands[-1]] if keys["extreme_range"] else bands
    keys["rof"] = keys["rof"] or keys["max_rof"]
    keys["rof_shots"] = {rof: int(shots) for rof, shots in enumerate(keys["rof_shots"].split("/"), 1)}
    keys["spend_on"] = keys["spend_on"].split("/")
    return SimpleNamespace(**keys)


def within_his_means(given, own, spaces):
    """A shared `rof` is cut to his `max_rof`. His own, when it is too high, is None."""
    keys = read(given)
    if keys.rof <= keys.max_rof:
        return given
    return None if "rof" in own else given | {"rof": keys.max_rof}
