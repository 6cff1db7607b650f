"""Seeded random fights with traits, each as a variant's keys, its lists of tactics and its `[traits]` table."""

import random

from . import d6_keys, traits

# What a trait may do at each step: a formula, and two values for its key, `{by}`.
D6_EFFECTS = {
    "attack": [("usual + {by}", "2D", "3D+2"), ("dice(usual) // 2 * 1D + {by}", 0, 4)],
    "number": [("usual + {by}", 8, -8), ("usual + {by} + 3 * wounds", 5, -12)],
    "hindrance": [("2 * usual + {by}", "1D", "2D+1"), ("-usual - {by}", "1D", "2D")],
    "dodge": [("usual + {by}", "3D", "4D+2"), ("usual - {by}", "2D", "3D")],
    "damage": [("usual + rolled({by}) + margin // 2", "1D", "2D+1"), ("2 * (usual - {by})", "1D", "+2")],
    "resistance": [("usual + strength + {by} * armour", 1, 2), ("2 * usual + rolled(2D) // {by}", 1, 2)],
    "net": [("usual // {by}", 3, 4), ("abs(usual) + rolled({by})", "2D", "3D")],
    "result": [("usual + {by}", 2, 3), ("min(usual, {by}) - (rolled(1D) > 4)", 1, 2)],
}
SAVAGE_EFFECTS = {
    "attack": [("usual + {by}", 4, -3), ("max(usual, -1) + {by}", 2, 3)],
    "recoil": [("2 * usual + {by}", 2, 3), ("usual - {by}", 3, 5)],
    "range_penalty": [("usual + {by}", 3, 4), ("usual // 2 - {by}", 2, 4)],
    "damage": [("usual + {by} * (1 + raises)", 3, 5), ("usual - rolled({by} * 1D)", 2, 3)],
    "cover": [("2 * usual + {by} + foe_wild_card", 2, 3), ("usual - {by} + 2 * foe_wild_card", 4, 6)],
    "toughness": [("usual + rolled({by} * 1D)", 2, 3), ("usual // {by} - raises * rolled(1D)", 2, 3)],
    "wounds_taken": [("usual + {by} - over // 3", 3, 4), ("over // 4 - {by}", 2, 3)],
    "hindrance": [("2 * usual + {by}", 2, 3), ("-usual - {by}", 2, 3)],
    "recovery": [("usual - {by}", 8, 12)],
    "soak": [("usual + {by}", 8, -8)],
    "falls_at": [("usual + {by}", 3, 12), ("usual - {by}", 2, 5)],
}
# When it does so. Each holds often, so that the effect is seen, and fails often, so that its names are.
HEAD_COUNTS = ["allies >= enemies", "enemies > 1 or allies == 1"]
ALWAYS = ["round != 2 and not in_melee", "wounds == 0", "not (stunned or shaken)", "moved or round > 1"]
IN_AN_ATTACK = ["action == 1 and not melee", "blast or foe_wounds == 0"]
D6_ALWAYS = [*ALWAYS, "pips(strength + armour) >= 9"]
D6_ATTACK = [*IN_AN_ATTACK, "pips(foe_strength) >= pips(strength)", "pips(foe_armour) < 3"]
D6_HIT = ["0 <= margin < 8"]
SAVAGE_ALWAYS = [*ALWAYS, *HEAD_COUNTS, "wild_card or round == 1"]
SAVAGE_ATTACK = [*IN_AN_ATTACK, "rof >= 2", "foe_wild_card or round == 1", "foe_cover == 0"]
SAVAGE_HIT = ["raises == 0"]
# For each step, the tests in groups. A group is picked first, which gives the rarer names their turn.
D6_TESTS = {
    # A dodge stands for a round in which heads may fall, and hindrance is part of it.
    **dict.fromkeys(["dodge", "hindrance"], (D6_ALWAYS,)),
    **dict.fromkeys(["attack", "number"], (D6_ALWAYS + HEAD_COUNTS, D6_ATTACK)),
    **dict.fromkeys(["damage", "resistance", "net", "result"], (D6_ALWAYS + HEAD_COUNTS, D6_ATTACK + D6_HIT)),
}
SAVAGE_TESTS = {
    **dict.fromkeys(["hindrance", "soak"], (SAVAGE_ALWAYS,)),
    "recovery": (["shaken and round != 3", "wounds < 2"],),
    **dict.fromkeys(["recoil", "range_penalty", "cover"], (SAVAGE_ALWAYS, SAVAGE_ATTACK)),
    **dict.fromkeys(["damage", "toughness"], (SAVAGE_ALWAYS, SAVAGE_ATTACK, SAVAGE_HIT)),
    "attack": (SAVAGE_ATTACK, ["range_penalty > 0 or round == 1"]),
    "wounds_taken": (SAVAGE_ATTACK + SAVAGE_HIT, ["over < 8"]),
    "falls_at": (["wild_card"],),
}

NAMES = {"party": ["Ace", "Old Tom"], "enemy": ["Chief", "Guard"]}
D6_FIGHTER = {
    "skill": ["5D", "5D+2", "6D+1", "7D"],
    "damage": ["3D+2", "4D", "5D"],
    "strength": ["2D+2", "3D", "4D+1"],
    "armour": ["0D", "0D", "1D"],
    "dodge": ["3D+1", "4D", "5D+2", None],
    "cover": ["1D", None, None, None],
    "actions": [1, 2],
}
D6_POINTS = {
    "character_points": [3, 8],
    "spend_on": ["attack", "dodge", "resistance", "attack/dodge/resistance"],
    "force_points": [1, None],
}
SAVAGE_FIGHTER = {
    "skill": ["d8", "d10", "d12+1"],
    "damage": ["2d6", "2d8"],
    "toughness": [6, 7, "9 (2)"],
    "ap": [2, None],
    "cover": [2, None, None],
    "rof": [1, 1, 2, 3],
    "mounted": [False, False, True],
    "spirit": ["d8", "d12+1"],
    "gunnery": [True, True, False],
    "actions": [1, 1, 2],
}
SAVAGE_POINTS = {"bennies": [2, 3], "spend_on": ["soak", "soak", "soak/shaken"], "vigor": ["d6", "d10"]}
D6_LINES = [{"if": "round == 1", "do": "aim"}, {"if": "wounds", "do": "full-dodge"}, {"if": "first", "actions": 3}]
SAVAGE_LINES = [{"if": "round == 1", "do": "aim"}, {"if": "wounds", "rof": 1}, {"if": "first", "actions": 2}]
WILD_DIE_KEYS = ["wild_die", "damage_wild_die", "resistance_wild_die"]
WILD_DICE = ["once", "subtract", "drop", "once", "subtract", "off", "add"]


def in_turn(choices, seed, count):
    """Successive seeds work through the choices."""
    choices = list(choices)
    return [choices[(seed * count + each) % len(choices)] for each in range(count)]


def some_keys(rng, choices):
    return {key: value for key, values in choices.items() if (value := rng.choice(values)) is not None}


def written_trait(rng, step, effects, tests):
    """Its definition, and another value for its key."""
    key = f"{step}_by"
    effect, *values = rng.choice(effects[step])
    effect, test = effect.format(by=key), rng.choice(rng.choice(tests[step]))
    rng.shuffle(values)
    if rng.random() < 0.5:
        formulas = {step: f"{effect} if {test} else usual"}
    else:
        formulas = {"let": {"applies": test, "changed": effect}, step: "changed if applies else usual"}
    return {"keys": {key: values[0]}} | formulas, {key: values[1]}


def named_fight(rng, keys, choices, points, lines):
    """Adds two sides to the keys, and returns the lists of tactics."""
    closing = rng.random() < 0.4
    keys |= {"distance": 40, "bands": "25/50/100"} if closing else {"range": rng.choice(["short", "medium"])}
    for side, names in NAMES.items():
        keys[side] = {name: some_keys(rng, choices) for name in names}
        keys[side][names[0]] |= some_keys(rng, points) if rng.random() < 0.6 else {}
        keys[side][names[1]]["count"] = rng.choice([1, 2])
        keys[side]["targeting"] = rng.choice(["first", "random", "spread", "most-hurt"])
    if closing:
        keys[rng.choice(list(NAMES))]["advance"] = 8
    if rng.random() < 0.6:
        return {}
    keys["party"]["Ace"]["tactics"] = "sly"
    return {"sly": [rng.choice(lines), {"do": "fire"}]}


def flat_fight(rng, keys, choices):
    keys |= some_keys(rng, choices) | {"range": "short", "targets": 2}
    keys["return_fire"] = some_keys(rng, choices) | {"rule": keys["rule"], "targets": 2}


def any_place(rng, keys):
    """The table of everybody, a side or a fighter, and then the tables of some who are within it."""
    if "party" not in keys:
        return rng.choice([[keys, keys["return_fire"]], [keys["return_fire"]]])
    side = rng.choice(list(NAMES))
    return [keys, keys[side], keys[side][rng.choice(NAMES[side])]][rng.choice([0, 0, 1, 1, 2]) :]


def give(table, name):
    table["traits"] = f"{table['traits']}, {name}" if "traits" in table else name


def give_written(rng, keys, steps, effects, tests):
    """Gives out a new trait for each step, and returns their definitions."""
    definitions = {}
    for step in steps:
        name = f"odd-{step.replace('_', '-')}"
        definitions[name], other_value = written_trait(rng, step, effects, tests)
        tables = any_place(rng, keys)
        give(tables[0], name)
        if rng.random() < 0.3:
            give(tables[-1], name.replace("-", " ").title())  # Named twice, it counts once.
        if rng.random() < 0.6:
            rng.choice(tables).update(other_value)
    return definitions


def d6_fight(seed):
    rng = random.Random(seed)
    edition = in_turn(d6_keys.EDITIONS, seed, 1)[0]
    keys = {"rule": rng.choice(["single", "single", "standard", "burst", "sweep", "concentrated"]), "rounds": 3}
    keys |= {"edition": edition, "pips_carry": rng.random() < 0.3}
    keys |= {"use": rng.choice(["damage", "strafe", "suppress"])} if keys["rule"] in ("standard", "burst") else {}

    lacking = {"star-wars-1e": ["net"], "open-d6-body-points": ["result", "Mook"]}.get(edition, [])
    # Here `when-it-pays` weighs the book's attack, number and Wild Die, so its fights leave them as they are.
    weighs = seed % 4 == 1
    lacking += ["attack", "number", "hindrance", "Combined fire"] if weighs else []
    modes = ["when-it-pays"] if weighs else ["reaction", "higher", "when-it-helps"]

    tactics = {}
    if seed % 4 == 2:
        flat_fight(rng, keys, D6_FIGHTER)
    else:
        tactics = named_fight(rng, keys, D6_FIGHTER, D6_POINTS, D6_LINES)
        keys["dodge_mode"] = rng.choice(modes)
    for key, value in zip(WILD_DIE_KEYS, in_turn(WILD_DICE, seed, 3), strict=True):
        if rng.random() < 0.6 and not weighs:
            (any_place(rng, keys)[0] if "party" in keys else keys)[key] = value

    steps = rng.sample([step for step in D6_EFFECTS if step not in lacking], 3)
    definitions = give_written(rng, keys, steps, D6_EFFECTS, D6_TESTS)
    if (built_in := in_turn(traits.D6, seed, 1)[0]) not in lacking:
        give(any_place(rng, keys)[0], built_in)
    return keys, tactics, definitions


def savage_fight(seed):
    rng = random.Random(seed)
    keys = {"rule": "rapid-fire", "rounds": 4, "suppression": rng.random() < 0.3}
    steps, built_ins = in_turn(SAVAGE_EFFECTS, seed, 3), in_turn(traits.SAVAGE, seed, 2)

    tactics = {}
    if seed % 4 == 2 and "soak" not in steps:  # The flat form has no Bennies.
        flat_fight(rng, keys, SAVAGE_FIGHTER)
        for table in (keys, keys["return_fire"]):
            table |= {"wild_card": True, "target_wild_card": True, "target_spirit": table["spirit"]}
        heroes = [keys]
    else:
        tactics = named_fight(rng, keys, SAVAGE_FIGHTER, SAVAGE_POINTS, SAVAGE_LINES)
        keys["enemy"]["Chief"]["wild_card"] = True
        keys["enemy"]["Guard"]["resilient"] = rng.choice([0, 1])
        keys |= {"bennies": 3} if "soak" in steps else {}
        heroes = [keys["party"], keys["enemy"]["Chief"]]

    # These come first, and the Nails go to Wild Cards: the book doesn't say what they do to any other value.
    for name in built_ins:
        give(keys if "Nails" not in name else rng.choice(heroes), name)
    steps = [step for step in steps if step != "falls_at" or not any("Nails" in name for name in built_ins)]
    definitions = give_written(rng, keys, steps, SAVAGE_EFFECTS, SAVAGE_TESTS)
    return keys, tactics, {name: {"game": "savage"} | definition for name, definition in definitions.items()}
