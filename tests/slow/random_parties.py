"""Seeded random fights between named fighters, each as a variant's keys and its lists of tactics."""

import random

from . import d6_keys, savage_keys
from .line_up import WEAPONS, Unavailable, with_gear
from .random_fights import D6, SAVAGE
from .simulator import simulate

NAMES = {"party": ["Ace", "Old Tom", "Рядовой"], "enemy": ["Chief", "Guard", "兵士"]}
TARGETING = ["first", "random", "spread", "most-hurt"]
DODGE_MODES = ["when-it-pays", "reaction", "full", "never", "higher", "when-it-helps"]
CONDITIONS = [
    *("round == 1", "rounds_left <= 2", "first", "not first and enemies > 1", "enemies >= allies", "allies == 1"),
    *("wounds >= 1", "stunned or shaken", "target_wounds", "loaded < 9", "spares == 1", "aimed", "not aimed"),
    *("character_points + force_points + bennies > 1", "round // 2 * 2 == round"),
]
D6_FIGHT = {key: D6[key] for key in d6_keys.RULINGS if key in d6_keys.DEFAULTS and key in D6}
NOT_A_FIGHTERS = {"targets", "layout", "initiative", "range", "spare_magazines", "leader"}
D6_FIGHTER = {key: D6[key] for key in D6 if key not in {*D6_FIGHT, *NOT_A_FIGHTERS, "target_scale"}} | {
    "scale": ["speeder", "walker"],
    "dodge": ["2D", "3D+1", "4D", "5D+2", "7D"],
    "dodge_mode": DODGE_MODES,
    "character_points": [1, 3, 8],
    "spend_on": ["attack", "dodge", "resistance", "attack/dodge/resistance"],
    "spend_below": [0, 9],
    "force_points": [1, 2],
    "like": ["stormtrooper", "rookie", "veteran", "hero"],
    "weapon": [
        "blaster pistol",
        "light repeating blaster",
        "SMG",
        "hunting rifle",
        "shotgun",
        "single-action revolver",
    ],
}
SAVAGE_FIGHT = {key: SAVAGE[key] for key in savage_keys.RULINGS}
SAVAGE_FIGHTER = {
    key: SAVAGE[key]
    for key in SAVAGE
    if key not in {*SAVAGE_FIGHT, *NOT_A_FIGHTERS, "target_spirit", "target_wild_card"}
} | {
    "leads": [True],
    "bennies": [1, 3],
    "vigor": ["d4+3", "d10"],
    "spend_on": ["soak", "shaken", "soak/shaken"],
    "like": ["extra", "wild card"],
    "weapon": ["Gatling gun"],
}
# How often a key is set, when that is not now and then.
OFTEN = {"skill": 0.7, "damage": 0.7, "strength": 0.8, "dodge": 0.7, "use": 0.7, "toughness": 0.7, "edition": 0.5}
OFTEN |= {"character_points": 0.4, "bennies": 0.5, "spend_on": 0.6, "dodge_mode": 0.4, "weapon_scale": 0.1}
SHAREABLE = ["skill", "damage", "strength", "dodge", "use", "actions", "targeting", "tactics", "rof"]


def some_keys(rng, choices, allowed):
    wanted = [key for key in choices if key in allowed and rng.random() < OFTEN.get(key, 0.2)]
    return {key: rng.choice(choices[key]) for key in wanted}


def gun(rng, keys, fight):
    """Ammunition that may run out, and bands that may fall short."""
    if rng.random() < 0.5:
        keys["magazine"] = rng.choice([2, 6, 10, 18, 32])
        if rng.random() < 0.3:
            keys["loaded"] = rng.randint(0, keys["magazine"])
    if "magazine" in with_gear(keys) and rng.random() < 0.6:
        keys["spare_magazines"] = rng.choice([0, 0, 1])
    if "distance" in fight and "bands" not in with_gear(keys):
        keys["bands"] = rng.choice(["8/20/35", "20/50/100", "50/100/200"])


def fighter(rng, fight, rule, foes):
    if rule == "rapid-fire":
        keys = some_keys(rng, SAVAGE_FIGHTER, SAVAGE_FIGHTER)
        if isinstance(keys.get("toughness"), str):
            keys.pop("armour", None)
        if rng.random() < 0.5:
            keys["rof"] = rng.randint(1, with_gear(keys).get("max_rof", 3))
        if "distance" in fight and rng.random() < 0.3:
            keys["extreme_range"] = True
    else:
        own_rule = {"rule": rng.choice(list(d6_keys.RULES))} if rng.random() < 0.4 else {}
        allowed = {"like", "weapon", *d6_keys.DEFAULTS, *d6_keys.RULES[own_rule.get("rule", rule)]}
        keys = own_rule | some_keys(rng, D6_FIGHTER, allowed)
        if with_gear(keys).get("weapon") in WEAPONS:
            keys.pop("automatic", None)
        if "distance" in fight and rng.random() < 0.2:
            keys["range_mod"] = rng.choice(["easy", "heroic"])
    gun(rng, keys, fight)
    extras = {"count": [0, 2, 2, 3], "targeting": [*TARGETING, *foes], "fires": [False]}
    return keys | {key: rng.choice(extras[key]) for key in extras if rng.random() < (0.1 if key == "fires" else 0.35)}


def line(rng, fight):
    conditions = CONDITIONS + ["distance > 30"] * ("distance" in fight)
    keys = {"if": rng.choice(conditions)} if rng.random() < 0.8 else {}
    savage = fight["rule"] == "rapid-fire"
    if not savage and rng.random() < 0.25:
        keys["force_point"] = True
    if rng.random() < 0.45:
        return keys | {"do": rng.choice(["reload", "aim"] + ["full-dodge"] * (not savage))}
    choices = {"actions": [1, 2, 3], "targeting": TARGETING}
    if savage:
        choices |= {"rof": [1, 2, 3, 4]}
    else:
        keys |= {"rule": rng.choice(list(d6_keys.RULES))} if rng.random() < 0.7 else {}
        choices |= {"dodge_mode": DODGE_MODES}
        choices |= {
            key: D6[key]
            for key in ("use", "max_steps", "shots", "level")
            if key in d6_keys.RULES[keys.get("rule", fight["rule"])]
        }
    return keys | {key: rng.choice(values) for key, values in choices.items() if rng.random() < 0.5}


def share_some(rng, fighters, table):
    """Moves a few of the fighters' keys up to their side, or to everybody."""
    for own in fighters:
        for key in SHAREABLE:
            if (
                key in own
                and key not in table
                and own[key] not in NAMES["party"] + NAMES["enemy"]
                and rng.random() < 0.1
            ):
                table[key] = own.pop(key)


def any_party(rng, rule):
    savage = rule == "rapid-fire"
    choices = SAVAGE_FIGHT if savage else D6_FIGHT
    fight = {"rule": rule, "rounds": rng.randint(2, 5)} | some_keys(rng, choices, choices)
    fight |= some_keys(rng, {"initiative": D6["initiative"]}, ["initiative"])
    if rng.random() < 0.4:
        fight["distance"] = rng.choice([12, 45, 70])
    else:
        fight["range"] = rng.choice((SAVAGE if savage else D6)["range"] + ["short"] * 3)

    lists = {name: [line(rng, fight) for _ in range(rng.randint(1, 4))] for name in ("bold", "sly")}
    names = {side: NAMES[side][: rng.randint(1, 3)] for side in NAMES}
    for side, other in (("party", "enemy"), ("enemy", "party")):
        shared = {"rule": rng.choice(list(d6_keys.RULES))} if not savage and rng.random() < 0.3 else {}
        fighters = {name: fighter(rng, fight, shared.get("rule", rule), names[other]) for name in names[side]}
        fighters[names[side][0]]["count"] = rng.choice([1, 1, 2])
        for own in fighters.values():
            if rng.random() < 0.35:
                own["tactics"] = rng.choice(list(lists))
        if "distance" in fight and rng.random() < 0.6:
            shared["advance"] = rng.choice([5, 12.5, 20])
        if not savage and rng.random() < 0.3:
            shared["spacing"] = rng.choice([1, 2])
        share_some(rng, fighters.values(), shared)
        share_some(rng, fighters.values(), fight)
        fight[side] = shared | fighters
    fight["party"][names["party"][0]].pop("fires", None)
    if rng.random() < 0.1:
        fight["enemy"]["fires"] = False
    return fight, lists


def random_party(rules, seed):
    """Successive seeds take the study's rule in turn. No fighter's own rule is unavailable."""
    rng = random.Random(seed)
    while True:
        keys, lists = any_party(rng, rules[seed % len(rules)])
        try:
            simulate(keys, 0, 0, lists)
        except Unavailable:
            continue
        return keys, lists


def d6_party(seed):
    return random_party(list(d6_keys.RULES), seed)


def savage_party(seed):
    return random_party(["rapid-fire"], seed)
