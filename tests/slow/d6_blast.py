"""A D6 grenade: where it lands, and who is in which ring."""

import math

from .d6_attack import Attack, larger_by
from .d6_dice import Code, roll_plain

SPACE = 200  # centimetres across the line


class Throw(Attack):
    def number(self, target):
        return self.shooter.range_number

    def of_the_hit(self, target):
        return self.shooter.of_the_attack() | {"margin": 0}

    def weapon_damage(self, target):
        return self.shooter.keys.damage[self.rings[target]]

    def land(self, target):
        thrower, spot = self.shooter, target.position
        if self.margin(target) < 0:
            spot += 100 * roll_plain(self.rng, Code(max(thrower.band, 1))) * self.rng.choice([-1, 1])
        self.rings = {}
        for each in target.side.standing() + thrower.side.standing():
            across = SPACE * (each.space - target.space) if each.side is target.side else 0
            ring = sum(math.hypot(each.position - spot, across) / 100 > edge for edge in thrower.keys.blast)
            if ring < len(thrower.keys.blast) and each.dodge.beats(self.total, larger_by(thrower, each)):
                ring += 1
            if ring < len(thrower.keys.blast):
                self.rings[each] = ring
        for each in self.rings:
            self.strike(each)


def throw(thrower, target):
    thrower.use_blast()
    Throw(thrower, [target]).land(target)
