import numpy as np

from balance.dice.sampler import EVEN_ODDS
from balance.engine.actions import AttackAction
from balance.engine.fighter import Fighter
from balance.engine.keys import Weapon
from balance.engine.per_trial import both, no, where
from balance.engine.rule import BuiltInRule
from balance.engine.state import Column
from balance.engine.stats import Stat
from balance.engine.targeting import pick_rank
from balance.games.common.game import Game, RuleSpec
from balance.keys import Keys, key


class ToyWeapon(Weapon):
    to_hit: int = key(3, "Added to the d20.", high=20)
    damage_die: int = key(8, "The sides of the damage die.", low=2, high=20)


class ToyBody(Keys):
    guard: int = key(12, "The number to hit him.", high=40)
    hit_points: int = key(8, "He is down when none is left.", low=1)


class ToyFighter(Fighter):
    to_hit = Stat(lambda his: his.weapon.to_hit)
    damage_die = Stat(lambda his: his.weapon.damage_die)
    guard = Stat(lambda his: his.body.guard)
    hit_points = Column(np.int16, lambda his: his.body.hit_points)

    def roll(self, purpose, sides):
        return self.trials.roll((purpose,), EVEN_ODDS, sides - 1) + 1

    def describe_harm(self):
        return f"{np.asarray(self.hit_points).item()} hit points"

    @classmethod
    def take_census(cls, side, foes, down):
        return {"standing": int((~down).sum()), "down": int(down.sum())}


class Swing(BuiltInRule):
    power: int = key(0, "Taken off the attack roll, and added to the damage.", high=10)

    def describe(self):
        return f"One blow, with {self.power} moved from the roll to the damage."


class Strike(AttackAction):
    def apply(self, fighter):
        target, power = fighter.find_foe(pick_rank(fighter, self.plan.targeting)), self.plan.rule.power
        hit = fighter.roll("attack", 20) + fighter.to_hit - power >= target.guard
        damage = where(hit, fighter.roll("damage", fighter.damage_die) + power)
        target.hit_points = left = target.hit_points - damage
        target.fall(both(left <= 0, no(target.down)), fighter)
        fighter.score("hits", hit)
        fighter.score("damage", damage)
        fighter.record(tell_blow, fighter, target, damage)


def tell_blow(fighter, target, damage):
    return f"{fighter} hits {target} for {damage}." if damage else f"{fighter} misses {target}."


class ToyGame(Game):
    name = "Toy"
    weapon, body, fighter = ToyWeapon, ToyBody, ToyFighter
    numbers = Game.numbers | {"to_hit", "damage_die", "guard", "hit_points"}
    actions = {"fire": Strike}
    rules = (
        RuleSpec("swing", Swing, "One ordinary blow."),
        RuleSpec("power-swing", Swing, "A wild blow that hurts more.", {"power": 4}),
    )
    terms = "A fighter is down when he has no hit points left."
