"""One D6 attack: the rolls, the Character Points spent on them, and the damage."""

from functools import partial

from .d6_dice import NOTHING, Code, roll, roll_plain, settled
from .d6_harm import suffer, suffer_stun, usual_result
from .d6_keys import melee_damage


def smaller_by(shooter, target):
    return Code(max(target.own.scale - shooter.keys.weapon_scale, 0))


def larger_by(shooter, target):
    return Code(max(shooter.keys.weapon_scale - target.own.scale, 0))


class Attack:
    def __init__(self, shooter, targets, bonus=NOTHING, harder=0, first_needs=0):
        self.shooter = shooter
        self.rng = shooter.rng
        self.tally = shooter.side.tally
        code = shooter.use_skill(bonus + min(smaller_by(shooter, target) for target in targets))
        self.code = shooter.step("attack", code, targets[0], **shooter.of_the_attack())
        # One roll meets all its numbers at once, so nobody's is changed by a hit on his neighbour.
        self.before = {target: target.names() for target in targets if target.traits}
        self.total = roll(self.rng, self.code, shooter.own)
        self.added = {}
        self.harder = harder
        self.total += sum(shooter.add_dice("attack", first_needs - self.margin(targets[0]), most=2))

    def usual_number(self, target):
        defence = target.defence_against(self.shooter)
        if target not in self.added:  # A dodge is rolled when it is first needed.
            defence.meet(self, larger_by(self.shooter, target))
            cover = target.own.cover if self.shooter.keys.kind == "gun" else NOTHING
            self.added[target] = self.harder + roll_plain(self.rng, cover)
        return defence.number(self.shooter) + self.added[target]

    def number(self, target):
        names = self.before.get(target, {}) | self.shooter.of_the_attack()
        return target.step("number", self.usual_number(target), self.shooter, **names)

    def margin(self, target):
        return self.total - max(self.number(target), 3 if target.own.defence == "open-d6" else 1)

    def of_the_hit(self, target):
        return self.shooter.of_the_attack() | {"margin": self.margin(target)}

    def hits(self, target, needs=0):
        """Whether the attack hits, once a target that it would have hit has spent what he will on his dodge."""
        if self.margin(target) >= needs:
            added = self.added[target] + self.number(target) - self.usual_number(target)
            target.defence_against(self.shooter).reach_for(self.total - needs - added + 1, self.shooter)
        return self.margin(target) >= needs

    def weapon_damage(self, target):
        shooter, keys = self.shooter, self.shooter.keys
        return melee_damage(keys, shooter.forceful) if keys.kind == "melee" else keys.damage[shooter.band]

    def roll_damage(self, target, bonus):
        gun = self.shooter.keys
        blunted = {"armour": target.own.hightech_armour, "always": True, "never": False}[gun.firearm_penalty]
        code = self.weapon_damage(target) + gun.damage_mod + larger_by(self.shooter, target) + bonus
        code = self.shooter.step("damage", code - Code(gun.firearm and blunted), target, **self.of_the_hit(target))
        return roll(self.rng, code, gun, gun.damage_wild_die)

    def resist(self, target, damage):
        body = target.own
        armour = body.physical_armour if self.shooter.keys.physical else body.armour
        if body.scale:
            code = body.strength + armour + smaller_by(self.shooter, target)
        elif body.harm == "body-points":
            code = armour
        else:
            code = target.doubled(body.strength) + armour
        code = settled(target.step("resistance", code, self.shooter, **self.of_the_hit(target)), body)
        if body.resistance == "fixed":
            return max(code.in_pips(), 0)
        total = roll(self.rng, code, body, body.resistance_wild_die or body.damage_wild_die)
        if body.scale:
            return total
        if body.harm == "body-points" and code.dice < 1:  # Armour's pips count even with no dice.
            total = max(code.pips, 0)
        return total + sum(target.add_dice("resistance", damage - total - body.spend_below + 1, most=5))

    def strike(self, target, bonus=NOTHING, damage=None):
        if damage is None:
            damage = self.roll_damage(target, bonus)
        resistance = self.resist(target, damage)
        step = partial(target.step, foe=self.shooter, **self.of_the_hit(target))
        net = step("net", damage - resistance)
        self.shooter.score(target, hits=1, damage=damage, net_damage=max(net, 0))
        result = step("result", usual_result(target.own, damage, resistance, net))
        harm = suffer_stun if self.shooter.keys.stun else suffer
        if harm(target, net, min(max(result, 0), 5)):
            self.shooter.put_down(target)

    def intimidate(self, targets, bonus):
        shooter = self.shooter
        total = roll(self.rng, shooter.keys.intimidation + bonus - shooter.hurt() - shooter.busy(), shooter.own)
        for target in targets:
            margin = total - roll(self.rng, target.own.willpower - target.hurt(), target.own)
            if margin >= 4:
                target.cow()
                self.tally["pinned"] += 1
            elif margin >= 1:
                target.rattled_next_round = True
                self.tally["rattled"] += 1
