"""What a fighter is in both games: a place, weapons, some points, a choice each round, and a target."""

import math
from collections import Counter

from . import tactics
from .d6_dice import roll_plain
from .formulas import as_code
from .weapons import Weapon, could_take, is_spent, usual_weapon

POINTS = ("character_points", "force_points", "bennies")
DEFAULTS = {
    "rounds": 1,
    "initiative": "random",
    "distance": None,
    "advance": 0,
    "fires": True,
    "targeting": "random",
    "actions": 1,
    "reach": None,
    "bands": None,
    "magazine": math.inf,
    "loaded": None,
    "spare_magazines": math.inf,
    "kind": "gun",
    "with": None,
    "unarmed": False,
    "uses": 1,
    "ahead": 0,
    "surprised": False,
}


def bands_of(bands):
    return [float(end) for end in bands.split("/")] if isinstance(bands, str) else bands


class Fighter:
    """`own` are his own keys, and `keys` those in force this round, which his weapon and his line may change.

    A game adds `band_of`, `skill_with`, `least_shots`, `can_fire_now`, `take_turn` and `own_names`.
    """

    stunned = shaken = False

    def __init__(self, person, side):
        self.name, self.space, self.own, weapons, self.lines, self.traits = person
        self.keys = self.own
        self.side = side
        self.fight = side.fight
        self.rng = side.fight.rng
        self.tally = Counter()
        self.points = {kind: getattr(self.own, kind, 0) for kind in POINTS}
        self.weapons = {name: Weapon(name, keys) for name, keys in weapons.items()}
        self.wounds = 0
        self.down = self.killed = self.dying = self.aiming = self.cowed = False

    @property
    def enemy(self):
        return self.side.enemy

    @property
    def dry(self):
        return all(weapon.dry for weapon in could_take(self))

    def is_armed(self):
        return any(weapon.kind == "melee" and not weapon.keys.unarmed for weapon in self.weapons.values())

    def is_surprised(self):
        return self.own.surprised and self.fight.round == 1

    def beside(self, fighters):
        return [each for each in fighters if each.position == self.position]

    def in_melee(self):
        return "melee" in self.fight.kinds_of_weapon and bool(self.beside(self.enemy.standing()))

    def centimetres_to(self, other):
        return abs(other.position - self.position)

    def metres_to(self, other):
        return None if self.fight.distance is None else self.centimetres_to(other) / 100

    def gap(self):
        """Centimetres to the nearest standing enemy."""
        return min(map(self.centimetres_to, self.enemy.standing()))

    def move(self, most):
        """Toward the nearest standing enemy, and no farther."""
        nearest = min(self.enemy.standing(), key=self.centimetres_to)
        self.position += min(max(nearest.position - self.position, -most), most)
        self.moved = True
        self.fight.any_melee |= self.in_melee()

    def must_close(self):
        return self.weapon.kind == "melee" and self.action == 1 and not self.in_melee()

    def targets(self, keys):
        """Those whom he can attack from where he stands."""
        enemies = self.enemy.standing()
        if keys.kind == "melee" or self.in_melee():
            return self.beside(enemies)[: keys.reach]
        return [each for each in enemies if self.band_of(each, keys) is not None][: keys.reach]

    def has_range(self, weapon):
        return not self.own.fires or weapon.kind == "melee" or bool(self.targets(weapon.keys))

    def has_an_attack(self):
        """Whether his action is of any use, now that it has come."""
        return not is_spent(self, self.weapon) and (self.must_close() or bool(self.targets(self.keys)))

    def names(self):
        """What a trait of his may use in any step, as it is now."""
        return self.own_names() | {
            "round": self.fight.round,
            "allies": len(self.side.standing()),
            "enemies": len(self.enemy.standing()),
            "wounds": self.wounds,
            "stunned": self.stunned,
            "shaken": self.shaken,
            "in_melee": self.in_melee(),
            "moved": self.moved or self.own.advance > 0,
            "rolled": self.rolled,
        }

    def rolled(self, code):
        code = as_code(code)
        return max(roll_plain(self.rng, code), 0) if code.dice > 0 else 0

    def step(self, step, usual, foe=None, **more):
        """The book's value as his traits change it, in turn. A step of an attack has a `foe`."""
        for trait in self.traits:
            if step in trait.steps:
                usual = trait.change(step, usual, self.names() | (foe.as_a_foe() if foe else {}) | more)
        return usual

    def as_a_foe(self):
        return {"foe_wounds": self.wounds}

    def of_the_attack(self):
        return {"action": self.action, "melee": self.weapon.kind == "melee", "blast": self.weapon.kind == "blast"}

    def start_round(self):
        self.aimed, self.aiming = self.aiming, False
        self.aim_left = self.aimed
        self.cowed_this_round = self.moved = False
        for weapon in self.weapons.values():
            self.check_ammunition(weapon)

    def declare(self):
        """Settles his weapon, and what he will `do` this round, if anything."""
        self.line, self.weapon = tactics.choose(self, usual_weapon(self))
        self.keys = self.line.keys[self.weapon.name] if self.line else self.weapon.keys
        self.in_range = self.has_range(self.weapon)
        self.do = self.line.do if self.line else self.own_choice()
        if self.is_surprised():
            self.do = None

    def own_choice(self):
        """Without tactics he keeps his turn even when he is stuck, for the row may be shorter by then."""
        able = self.own.fires and self.in_range and not is_spent(self, self.weapon)
        return "fire" if able and (self.lines is None or not self.stuck()) else None

    def stuck(self):
        """He can neither pay for his attack nor reload."""
        return not self.weapon.spares and not self.can_fire_now(self.weapon, self.keys)

    def settle_dodge(self):
        pass

    def declines_to_dodge(self):
        return False

    def check_ammunition(self, weapon):
        least = self.least_shots(weapon.keys) if self.lines is None else 1
        empty = not weapon.uses if weapon.kind == "blast" else weapon.loaded < least and not weapon.spares
        if self.own.fires and empty:
            weapon.dry = True

    def reload(self):
        self.weapon.spares -= 1
        self.weapon.loaded = self.keys.magazine
        self.side.tally["reloads"] += 1

    def spend(self, shots):
        """Fires `shots`, or all that is left."""
        shots = min(shots, self.weapon.loaded)
        self.weapon.loaded -= shots
        self.tally["ammo"] += shots
        self.check_ammunition(self.weapon)
        return shots

    def use_blast(self):
        self.weapon.uses -= 1
        self.tally["thrown"] += 1
        self.check_ammunition(self.weapon)

    def spend_point(self, kind):
        self.points[kind] -= 1
        self.tally["points_spent"] += 1

    def cow(self):
        """Pinned or scattered: he stays put, and loses his next attack unless he is out of range."""
        self.cowed_this_round = True
        self.cowed = self.cowed or self.in_range

    def lose_attack(self):
        self.cowed = False
        self.enemy.tally["attacks_denied"] += 1

    def score(self, target, **totals):
        """What he does to a friend counts for nothing."""
        if target.side is self.enemy:
            self.side.tally.update(totals)

    def put_down(self, target):
        target.down = True
        target.side.fallen.append(target)
        if target.side is self.enemy:
            self.tally.update(downs=1, kills=int(target.killed))

    def pick(self, targets):
        match self.keys.targeting:
            case "first":
                return targets[0]
            case "nearest":
                least = min(map(self.centimetres_to, targets))
                return self.rng.choice([each for each in targets if self.centimetres_to(each) == least])
            case "spread":
                firing = [each for each in self.side.standing() if each.own.fires]
                return targets[firing.index(self) % len(targets)]
            case "most-hurt":
                return max(targets, key=lambda each: (each.wounds, each.stunned or each.shaken))
            case name:
                return next((each for each in targets if each.name == name), None) or self.rng.choice(targets)
