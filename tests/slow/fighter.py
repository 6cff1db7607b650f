"""What a fighter is in both games: a gun, some points, a choice each round, and a target."""

import math
from collections import Counter

from . import tactics
from .d6_dice import roll_plain
from .formulas import as_code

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
}


def bands_of(bands):
    return [float(end) for end in bands.split("/")] if isinstance(bands, str) else bands


class Fighter:
    """`own` are his own keys, and `keys` those in force this round, which a line of tactics may change.

    A game adds `read_range`, `least_shots`, `can_fire_now`, `take_turn` and `own_names`.
    """

    stunned = shaken = False

    def __init__(self, person, side):
        self.name, self.space, self.own, self.lines, self.traits = person
        self.keys = self.own
        self.side = side
        self.fight = side.fight
        self.rng = side.fight.rng
        self.tally = Counter()
        self.points = {kind: getattr(self.own, kind, 0) for kind in POINTS}
        self.loaded = self.own.magazine if self.own.loaded is None else self.own.loaded
        self.spares = self.own.spare_magazines
        self.wounds = 0
        self.down = self.killed = self.dry = self.aiming = self.cowed = False

    @property
    def enemy(self):
        return self.side.enemy

    def names(self):
        """What a trait of his may use in any step, as it is now."""
        return self.own_names() | {
            "round": self.fight.round,
            "allies": len(self.side.standing()),
            "enemies": len(self.enemy.standing()),
            "wounds": self.wounds,
            "stunned": self.stunned,
            "shaken": self.shaken,
            "in_melee": False,
            "moved": self.own.advance > 0,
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
        return {"melee": False, "blast": False, "foe_wounds": self.wounds}

    def start_round(self):
        self.aimed, self.aiming = self.aiming, False
        self.aim_left = self.aimed
        self.cowed_this_round = False
        self.in_range = not self.own.fires or self.read_range()
        self.check_ammunition()

    def declare(self):
        """Settles what he will `do` this round, if anything."""
        self.line = tactics.choose(self) if self.lines is not None else None
        self.keys = self.line.keys if self.line else self.own
        self.do = self.line.do if self.line else self.own_choice()

    def own_choice(self):
        """Without tactics he keeps his turn even when he is stuck, for the row may be shorter by then."""
        able = self.own.fires and self.in_range and not self.dry
        return "fire" if able and (self.lines is None or not self.stuck()) else None

    def stuck(self):
        """He can neither pay for his attack nor reload."""
        return not self.spares and not self.can_fire_now(self.keys)

    def settle_dodge(self):
        pass

    def declines_to_dodge(self):
        return False

    def check_ammunition(self):
        least = self.least_shots() if self.lines is None else 1
        if self.own.fires and self.loaded < least and not self.spares:
            self.dry = True

    def reload(self):
        self.spares -= 1
        self.loaded = self.own.magazine
        self.side.tally["reloads"] += 1

    def spend(self, shots):
        """Fires `shots`, or all that is left."""
        shots = min(shots, self.loaded)
        self.loaded -= shots
        self.tally["ammo"] += shots
        self.check_ammunition()
        return shots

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

    def put_down(self, target):
        target.down = True
        target.side.fallen.append(target)
        self.tally["downs"] += 1

    def pick(self, targets):
        match self.keys.targeting:
            case "first":
                return targets[0]
            case "spread":
                firing = [each for each in self.side.standing() if each.own.fires]
                return targets[firing.index(self) % len(targets)]
            case "most-hurt":
                return max(targets, key=lambda each: (each.wounds, each.stunned or each.shaken))
            case name:
                return next((each for each in targets if each.name == name), None) or self.rng.choice(targets)
