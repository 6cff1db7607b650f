"""Which traits a fighter has, and what each makes of a step."""

import re

from .d6_dice import Code, code
from .formulas import as_code, names_in, value_of

D6 = {
    "Combined fire": {"attack": "usual + allies if allies >= 2 and not (melee or blast) else usual"},
    "Mook": {"result": "max(usual, 3) if usual >= 2 else usual"},
    "Half soak": {"resistance": "usual - (dice(strength) // 2) * 1D"},
}
SAVAGE = {
    "Dodge": {"cover": "max(usual, 2)"},
    "Marksman": {
        "let": {
            "steady": "not moved and action == 1 and rof == 1",
            "hard": "range_penalty + foe_cover >= 2 and not in_melee",
        },
        "attack": "usual + (2 if hard else 1) if steady else usual",
    },
    "Rock and Roll!": {"recoil": "usual if moved else 0"},
    "Trademark Weapon": {"attack": "usual + 1"},
    "Improved Trademark Weapon": {"attack": "usual + 2"},
    "Combat Reflexes": {"recovery": "usual + 2"},
    "Nerves of Steel": {"hindrance": "max(usual - 1, 0)"},
    "Improved Nerves of Steel": {"hindrance": "max(usual - 2, 0)"},
    "Tough as Nails": {"falls_at": "5"},
    "Tougher than Nails": {"falls_at": "6"},
    "Hardy": {"wounds_taken": "0 if shaken and over < 4 else usual"},
    "Unstoppable": {"wounds_taken": "min(usual, 1)"},
    "Wound Cap": {"wounds_taken": "min(usual, 4)"},
}
# Those that need close combat.
CLOSE_D6 = {
    "Lightsaber combat": {
        "keys": {"control": "3D", "sense": "3D"},
        "attack": "usual + sense - 2D if melee else usual",
        "parry": "usual + sense - 2D",
        "damage": "usual + control if melee else usual",
    },
    "Wookiee rage": {
        "damage": "usual + 2D if melee else usual",
        "attack": "usual if melee else usual - 2D",
        "dodge": "usual - 2D",
        "parry": "usual - 2D",
    },
}
CLOSE_SAVAGE = {
    "Block": {"gang_up": "max(usual - 1, 0)"},
    "Improved Block": {"gang_up": "max(usual - 2, 0)"},
    "Frenzy": {"melee_dice": "usual + (action == 1)"},
    "Improved Frenzy": {"melee_dice": "usual + (action <= 2)"},
    "Level Headed": {"cards": "usual + 1"},
    "Improved Level Headed": {"cards": "usual + 2"},
}


def bare(name):
    return re.sub(r"[\W_]", "", name.casefold())


def named_in(*tables):
    """The traits that these tables name, in order and each once."""
    names = (bare(name) for table in tables for name in re.split("[/,]", table.get("traits", "none")))
    return [name for name in dict.fromkeys(names) if name != "none"]


def added_up(*tables):
    return {"traits": "/".join(named_in(*tables)) or "none"}


class Trait:
    def __init__(self, definition, given):
        self.keys = {}
        for key, default in definition.get("keys", {}).items():
            value = given.get(key, default)
            self.keys[key] = code(value) if isinstance(default, str) else value
        self.steps = {
            step: working(formula, definition.get("let", {}))
            for step, formula in definition.items()
            if step not in ("about", "game", "keys", "let")
        }

    def change(self, step, usual, names):
        names = names | {"usual": usual} | self.keys
        lets, formula = self.steps[step]
        for name, let in lets:
            names[name] = value_of(let, names)
        value = value_of(formula, names)
        return as_code(value) if isinstance(usual, Code) else int(value)


def working(formula, lets):
    """The `let`s that a formula comes to use, and the formula. The others may need names that its step lacks."""
    needed, used = names_in(formula), []
    for name, let in reversed(lets.items()):
        if name in needed:
            needed |= names_in(let)
            used.insert(0, (name, let))
    return used, formula


def traits_of(given, definitions):
    tables = (D6, SAVAGE, CLOSE_D6, CLOSE_SAVAGE, definitions)
    known = {bare(name): definition for table in tables for name, definition in table.items()}
    return [Trait(known[name], given) for name in named_in(given)]
