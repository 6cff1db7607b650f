"""One D6 attack: the rolls, the Character Points spent on them, and the damage."""

from .d6_dice import NOTHING, Code, roll, roll_plain, settled
from .d6_harm import suffer


def smaller_by(shooter, target):
    return Code(max(target.own.scale - shooter.own.weapon_scale, 0))


def larger_by(shooter, target):
    return Code(max(shooter.own.weapon_scale - target.own.scale, 0))


class Attack:
    def __init__(self, shooter, targets, bonus=NOTHING, harder=0, first_needs=0):
        self.shooter = shooter
        self.rng = shooter.rng
        self.tally = shooter.side.tally
        self.code = shooter.use_skill(bonus + min(smaller_by(shooter, target) for target in targets))
        self.total = roll(self.rng, self.code, shooter.own)
        self.added = {}
        self.harder = harder
        self.total += sum(shooter.add_dice("attack", first_needs - self.margin(targets[0]), most=2))

    def margin(self, target):
        if target not in self.added:  # A dodge is rolled when it is first needed.
            target.dodge.meet(self, larger_by(self.shooter, target))
            self.added[target] = self.harder + roll_plain(self.rng, target.own.cover)
        least = 3 if target.own.defence == "open-d6" else 1
        return self.total - max(target.dodge.number(self.shooter.range_number) + self.added[target], least)

    def hits(self, target, needs=0):
        """Whether the attack hits, once a target that it would have hit has spent what he will on his dodge."""
        if self.margin(target) >= needs:
            target.dodge.reach_for(self.total - needs - self.added[target] + 1, self.shooter.range_number)
        return self.margin(target) >= needs

    def roll_damage(self, target, bonus):
        gun = self.shooter.keys
        blunted = {"armour": target.own.hightech_armour, "always": True, "never": False}[gun.firearm_penalty]
        code = gun.damage[self.shooter.band] + gun.damage_mod + larger_by(self.shooter, target) + bonus
        return roll(self.rng, code - Code(gun.firearm and blunted), gun, gun.damage_wild_die)

    def resist(self, target, damage):
        body = target.own
        if body.scale:
            code = body.strength + body.armour + smaller_by(self.shooter, target)
        elif body.harm == "body-points":
            code = body.armour
        else:
            code = target.doubled(body.strength) + body.armour
        code = settled(code, body)
        if body.resistance == "fixed":
            return code.in_pips()
        total = roll(self.rng, code, body, body.damage_wild_die) if code.dice else code.pips
        if body.scale:
            return total
        return total + sum(target.add_dice("resistance", damage - total - body.spend_below + 1, most=5))

    def strike(self, target, bonus=NOTHING, damage=None):
        if damage is None:
            damage = self.roll_damage(target, bonus)
        resistance = self.resist(target, damage)
        self.tally["hits"] += 1
        self.tally["damage"] += damage
        self.tally["net_damage"] += max(damage - resistance, 0)
        if suffer(target, damage, resistance):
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
