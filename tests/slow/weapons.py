"""A weapon in a fight, and which one a fighter takes when no line of tactics says."""

import math

# What describes a weapon in both games. Each game adds its own, and its rules' keys.
KEYS = [
    *("weapon", "gun", "kind", "skill", "damage", "bands", "unarmed", "uses"),
    *("magazine", "loaded", "spare_magazines"),
]


class Weapon:
    dry = dud = jammed = cocked = selected = False

    def __init__(self, name, keys):
        self.name, self.keys, self.kind = name, keys, keys.kind
        self.loaded = keys.magazine if keys.loaded is None else keys.loaded
        self.spares = keys.spare_magazines
        self.uses = keys.uses if self.kind == "blast" else 0
        self.drawn = getattr(keys, "drawn", True)
        if self.kind != "gun":
            self.loaded = self.spares = math.inf


def is_spent(fighter, weapon):
    return weapon.dry or (weapon.kind == "blast" and fighter.in_melee())


def could_take(fighter):
    """All but a carried blast that nothing names."""
    named = {"main", getattr(fighter.own, "with"), *(line.weapon for line in fighter.lines or [])}
    return [weapon for weapon in fighter.weapons.values() if weapon.kind != "blast" or weapon.name in named]


def usual_weapon(fighter):
    weapons = list(fighter.weapons.values())
    main = weapons[0]
    favourite = fighter.weapons.get(getattr(fighter.own, "with"))
    if favourite and not is_spent(fighter, favourite) and fighter.has_range(favourite):
        return favourite
    blade = next((weapon for weapon in weapons if weapon.kind == "melee"), None)
    if blade and fighter.in_melee() and fighter.skill_with(blade) >= fighter.skill_with(main):
        return blade
    if is_spent(fighter, main):
        return next((weapon for weapon in weapons if weapon.kind != "blast" and not weapon.dry), main)
    return main
