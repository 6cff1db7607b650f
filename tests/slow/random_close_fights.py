"""Seeded random fights at close quarters, each as a variant's keys, its lists of tactics and its `[traits]` table."""

import copy
import random

from . import d6_keys, traits
from .random_traits import give, in_turn, some_keys

NAMES = {"party": ["Ace", "Old Tom"], "enemy": ["Chief", "Guard"]}
# A main weapon, what he carries, and perhaps his tactics. Each fight takes the next four.
D6_KITS = [
    {"weapon": "vibro-ax"},
    {"weapon": "blaster pistol", "carries": {"blade": {"weapon": "vibroblade"}}},
    {"weapon": "fragmentation grenade", "uses": 2, "carries": {"fists": {"weapon": "fists"}}},
    {"weapon": "SMG", "rule": "standard", "use": "strafe", "carries": {"blade": {"weapon": "knife", "skill": "3D"}}},
    {"weapon": "lightsaber", "parry": "5D", "parries_shots": True},
    {"weapon": "blaster rifle", "carries": {"bomb": {"weapon": "stun grenade", "uses": 2}}, "tactics": "bomber"},
    {"weapon": "fists"},
    {"weapon": "bowcaster", "loaded": 1, "spare_magazines": 0, "carries": {"blade": {"weapon": "club"}}},
    {"kind": "melee", "damage": "STR+2D+2", "most_damage": "5D", "difficulty": 10, "physical": False},
    {"weapon": "heavy blaster pistol", "stun": True, "stun_setting": True},
    {"weapon": "blaster pistol", "carries": {"blade": {"weapon": "force pike", "stun": True}}, "with": "blade"},
    {"kind": "blast", "blast": "1/3/5", "damage": "6D/4D/3D+1", "bands": "5/15/40", "uses": 3},
    {"kind": "melee", "damage": "4D+1", "unarmed": True},
    {"weapon": "club", "carries": {"gun": {"weapon": "carbine", "rule": "sweep"}}, "tactics": "skirmisher"},
    {"weapon": "revolver", "physical": True, "carries": {"bomb": {"weapon": "thermal detonator"}}, "tactics": "bomber"},
    {"like": "stormtrooper", "carries": {"blade": {"weapon": "knife", "skill": "7D"}}, "tactics": "guard"},
    {"weapon": "assault rifle", "rule": "standard", "use": "suppress", "intimidation": "4D"},
]
PISTOL = {"damage": "2d6", "bands": "10/20/40"}
SAVAGE_KITS = [
    {"weapon": "sword", "wild_attack": True},
    PISTOL | {"rof": 1, "carries": {"blade": {"weapon": "knife"}}},
    {"weapon": "fragmentation grenade", "uses": 2, "carries": {"fists": {"weapon": "fists"}}},
    {"weapon": "spear"},
    {"weapon": "Gatling gun", "rof": 2, "carries": {"blade": {"weapon": "hand axe", "skill": "d4"}}},
    {"kind": "melee", "damage": "Str+d6+1", "ap": 2, "tactics": "rash"},
    PISTOL | {"carries": {"bomb": {"weapon": "fragmentation grenade", "catches": 1, "uses": 2}}, "tactics": "bomber"},
    {"kind": "melee", "unarmed": True},
    PISTOL | {"magazine": 1, "spare_magazines": 0, "rof": 1, "carries": {"gun": PISTOL | {"ap": 1, "rof": 2}}},
    {"weapon": "hand axe", "carries": {"gun": PISTOL | {"mounted": False}}, "tactics": "skirmisher"},
    {"kind": "blast", "damage": "2d8+1", "bands": "5/10/30", "catches": 2, "uses": 3},
    PISTOL | {"carries": {"blade": {"weapon": "sword", "skill": "d8"}}, "with": "blade"},
    {"weapon": "knife"},
]
TACTICS = {
    "bomber": [{"if": "uses > 1 or round == 2", "with": "bomb"}, {"with": "main"}],
    "skirmisher": [{"if": "distance > 6 and not in_melee and loaded > 0", "with": "gun"}],
    "guard": [{"if": "wounds", "do": "full-dodge"}, {"if": "in_melee", "with": "blade"}, {"if": "first", "stun": True}],
    "rash": [{"if": "first or round == 2", "wild_attack": True}, {"actions": 2}],
}

ANYBODY = {"actions": [1, 1, 2], "ahead": [None, None, 2, -3.5], "surprised": [True, *[None] * 7]}
D6_FIGHTER = ANYBODY | {
    "skill": ["4D+2", "5D+1", "6D", "7D"],
    "strength": ["2D+2", "3D", "4D+1"],
    "armour": [None, "1D"],
    "physical_armour": [None, None, "2D"],
    "dodge": ["3D+1", "5D", None],
    "parry": ["3D+2", "5D", None],
    "cover": ["1D", None, None],
    "move": [None, None, 4, 7],
}
D6_POINTS = {"character_points": [3, 6], "spend_on": ["dodge", "attack/dodge/resistance"], "force_points": [1, None]}
SAVAGE_FIGHTER = ANYBODY | {
    "skill": ["d6", "d8", "d10+1"],
    "strength": [None, "d8", "d12+1"],
    "agility": [None, "d10"],
    "parry": [None, 5, 6, 7],
    "toughness": [6, 7, "9 (2)"],
    "cover": [2, None, None],
    "pace": [None, None, 3],
}
SAVAGE_POINTS = {"wild_card": [True], "bennies": [None, 2], "spend_on": ["soak", "soak/shaken"]}

D6_TRAITS = [
    {"parry": "usual + 2D if in_melee and not moved else usual - 1D"},
    {"attack": "usual + 2D * melee - 2D * blast - 1D * moved"},
    {"resistance": "usual + 3D if blast or melee else usual"},
    {"number": "usual + 6 if melee or in_melee else usual"},
]
QUICK = {"initiative": "usual + 3D if round != 2 else usual - 1D"}
SAVAGE_TRAITS = [
    {"melee_dice": "usual + (1 if moved else 2)"},
    {"parry": "usual + 3 if melee else usual - 2"},
    {"gang_up": "2 * usual + 1"},
    {"damage": "usual + 4 * blast + 3 * in_melee"},
]
LUCKY = {"cards": "usual + 7 if round != 2 else usual"}


def two_sides(rng, kits, choices, points, counts):
    keys = {"rounds": 3, "distance": rng.choice([0, 6, 9, 14, 22])}
    kits = copy.deepcopy(kits)
    rng.shuffle(kits)
    for side, (leader, others) in NAMES.items():
        keys[side] = {
            leader: some_keys(rng, choices | points) | kits.pop(),
            others: some_keys(rng, choices | {"count": counts}) | kits.pop(),
            "targeting": rng.choice(["nearest", "nearest", "first", "random", "spread", "most-hurt"]),
        }
        keys[side] |= some_keys(rng, {"spacing": [None, 1], "surprised": [True, *[None] * 7]})
    if not keys["distance"]:  # The sides may not start past each other.
        for fighter in fighters(keys):
            if fighter.get("ahead", 0) > 0:
                del fighter["ahead"]
    return keys


def fighters(keys):
    return [keys[side][name] for side, names in NAMES.items() for name in names]


def tactics_of(keys):
    return {each["tactics"]: TACTICS[each["tactics"]] for each in fighters(keys) if "tactics" in each}


def d6_fight(seed):
    rng = random.Random(seed)
    keys = two_sides(rng, in_turn(D6_KITS, seed, 4), D6_FIGHTER, D6_POINTS, [1, 2])
    keys["rule"] = rng.choice(["single", "single", "concentrated"])
    keys["edition"] = in_turn([*d6_keys.EDITIONS, *["star-wars-2e"] * 4], seed, 1)[0]
    keys["dodge_mode"] = in_turn(["reaction", "higher", "when-it-helps", "reaction", "higher"], seed, 1)[0]
    if seed % 4 == 3:
        keys["strength_damage"] = "full" if keys["edition"].startswith("open-d6") else "half"

    written = {"odd": in_turn(D6_TRAITS, seed, 1)[0]}
    give(keys[rng.choice(list(NAMES))], "odd")
    if seed % 3 == 0:
        keys["initiative"], written["quick"] = "perception", QUICK
        for fighter in fighters(keys):
            fighter |= some_keys(rng, {"perception": [None, "3D", "4D+1"]})
        give(rng.choice(fighters(keys)), "quick")
    for fighter in fighters(keys):
        if fighter.get("weapon") == "lightsaber":
            fighter |= {"control": "2D", "sense": "4D+1"}
            give(fighter, "Lightsaber combat")
        elif rng.random() < 0.2:
            give(fighter, rng.choice(["Wookiee rage", "Combined fire"]))
    return keys, tactics_of(keys), written


def savage_fight(seed):
    rng = random.Random(seed)
    keys = two_sides(rng, in_turn(SAVAGE_KITS, seed, 4), SAVAGE_FIGHTER, SAVAGE_POINTS, [1, 2, 4])
    keys |= {"rule": "rapid-fire", "suppression": rng.random() < 0.5}
    keys["party"]["Old Tom"]["wild_card"] = rng.random() < 0.3

    written = {"odd": in_turn(SAVAGE_TRAITS, seed, 1)[0]}
    give(keys[rng.choice(list(NAMES))], "odd")
    edge = in_turn(traits.CLOSE_SAVAGE, seed, 1)[0]
    give(keys[rng.choice(list(NAMES))], edge)
    give(rng.choice(fighters(keys)), rng.choice(["Marksman", "Dodge", "Rock and Roll!"]))
    if "Level Headed" in edge:
        keys["initiative"] = "cards"
    elif seed % 3 == 0:
        keys["initiative"], written["lucky"] = "cards", LUCKY
        give(rng.choice(fighters(keys)), "lucky")
    return keys, tactics_of(keys), {name: {"game": "savage"} | trait for name, trait in written.items()}
