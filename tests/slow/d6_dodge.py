"""One round's dodge or parry, under each `dodge_mode` and each edition's `defence`."""

from .d6_dice import Code, chance_of_margin, roll, settled


class Dodge:
    def __init__(self, fighter, skill):
        """The `skill` is "dodge" or "parry"."""
        self.fighter, self.skill = fighter, skill
        self.body = fighter.own
        self.static = self.body.defence == "static"
        self.base = getattr(self.body, skill) or (Code(2) if self.static else None)
        self.forget()

    @property
    def mode(self):
        return self.fighter.dodge_mode if self.base else "never"

    def forget(self):
        self.rolled_with = None

    def code(self):
        """Before any dice for scale."""
        fighter = self.fighter
        code = fighter.doubled(self.base) - fighter.defence_penalty
        if not self.static:
            code -= fighter.hurt() + fighter.busy() * (fighter.acts and not self.body.separate_gunner)
        return fighter.step(self.skill, code) if getattr(self.body, self.skill) else code

    def has_dice(self):
        return settled(self.code(), self.body).dice >= 1

    def gives(self, total, range_number):
        """The number to hit that a dodge of this total makes."""
        if self.mode == "full" or self.body.defence == "added":
            return range_number + total
        return total if self.body.defence == "star-wars" else range_number - 10 + total

    def for_arms(self, attacker):
        """What a parry gains or loses when only one of the two has a weapon."""
        if attacker.keys.kind != "melee" or self.body.defence != "star-wars":
            return 0
        if self.fighter.is_armed():
            return 5 if attacker.keys.unarmed else 0
        return 0 if attacker.keys.unarmed else -10

    def helps(self, attacker, range_number, scale):
        if not self.base or not self.has_dice():
            return False
        dice, pips = settled(self.code() + scale, self.body)
        return self.gives(3.5 * dice + pips + self.for_arms(attacker), range_number) > range_number

    def costs_an_action(self):
        fighter, body = self.fighter, self.body
        free = fighter.fight.sustained or self.static or body.separate_gunner or not body.dodge_costs_action
        return self.mode != "never" and body.fires and not free

    def is_undecided(self):
        return self.mode == "when-it-pays" and self.costs_an_action()

    def is_safer(self, attack, scale):
        code, number = settled(attack.code, self.body), attack.shooter.range_number
        dodge = settled(self.code(), self.body) + scale
        dodged = chance_of_margin(code, self.gives(0, number) + attack.harder, self.body.wild_die, dodge)
        return dodged < chance_of_margin(code, number + attack.harder, self.body.wild_die) - 1e-6

    def meet(self, attack, scale):
        """Settles whether he is `using` his dodge against this attack, and its `total`."""
        if self.static:
            self.using = True
        elif self.mode == "when-it-helps":
            self.using = self.helps(attack.shooter, attack.shooter.range_number, scale)
        elif self.mode == "when-it-pays":
            self.using = self.is_safer(attack, scale)
        else:
            self.using = self.mode != "never"
        self.using = self.using and self.roll(scale) is not None

    def beats(self, throw, scale):
        """Against a blast, the bare roll counts."""
        total = self.roll(scale) if self.mode != "never" else None
        return total is not None and total > throw

    def roll(self, scale):
        """The `total` that stands for the round, or None with no dice."""
        if self.static:
            self.total = max((self.code() + scale).in_pips(), 0)
            return self.total
        # Under sustained fire a dodge is rolled once a round, whatever harm comes.
        hurt = 0 if self.fighter.fight.sustained else self.fighter.dice_lost()
        if self.rolled_with is None or scale != self.rolled_with[0] or hurt > self.rolled_with[1]:
            self.rolled_with, self.dice_added = (scale, hurt), 0
            self.total = roll(self.fighter.rng, self.code() + scale, self.body) if self.has_dice() else None
        return self.total

    def number(self, attacker):
        range_number = attacker.range_number
        if not self.using:
            return range_number
        number = self.gives(max(self.total + self.for_arms(attacker), 0), range_number)
        return max(number, range_number) if self.mode == "higher" else number

    def reach_for(self, number, attacker):
        """Spends Character Points to make the dodge give this number."""
        if self.using and not self.static:
            short = number - self.gives(self.total + self.for_arms(attacker), attacker.range_number)
            dice = self.fighter.add_dice("dodge", short, most=5 - self.dice_added)
            self.total += sum(dice)
            self.dice_added += len(dice)
