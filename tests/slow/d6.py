"""A D6 fighter: what he does with a round, and with each action of it."""

from . import fighter
from .d6_attack import larger_by
from .d6_blast import throw
from .d6_dice import NOTHING, Code, exploding_die
from .d6_dodge import Dodge
from .d6_harm import UNHURT
from .d6_keys import ARMOURY, BODY, FLAT, NAMED, RULE_KEYS, RULINGS, WEAPON_KEYS, band_at, level_and_number, read
from .d6_pays import pays
from .d6_rules import ATTACKS, begins_at_the_first, declared, suits_the_gun

__all__ = [
    "ARMOURY",
    "BODY",
    "FLAT",
    "NAMED",
    "RULE_KEYS",
    "RULINGS",
    "WEAPON_KEYS",
    "Fighter",
    "read",
    "within_his_means",
]


def is_available(fire, spaces):
    return suits_the_gun(fire) and declared(fire, spaces[: fire.reach]) <= fire.magazine


def within_his_means(given, own, spaces):
    """A shared rule that his gun can't fire at the opening layout becomes `single`. His own is None."""
    keys = read(given)
    if not keys.fires or is_available(keys, spaces):
        return given
    return None if "rule" in own else given | {"rule": "single"}


def spaces_of(targets):
    return [target.space for target in targets]


class Fighter(fighter.Fighter):
    METRICS = ("net_damage", "defence_penalty", "rattled", "pinned")

    def __init__(self, person, side):
        super().__init__(person, side)
        self.level = UNHURT
        self.body_left = self.own.body_points
        self.stuns = self.stunned_rounds = 0
        self.rattled_next_round = False
        self.defence_penalty = NOTHING

    @property
    def stunned(self):
        return self.stunned_rounds > 0

    def own_names(self):
        return {"strength": self.own.strength, "armour": self.own.armour}

    def as_a_foe(self):
        return super().as_a_foe() | {"foe_strength": self.own.strength, "foe_armour": self.own.armour}

    def start_round(self):
        super().start_round()
        self.reeling = False
        self.stunned_rounds = max(self.stunned_rounds - 1, 0)
        self.rattled, self.rattled_next_round = self.rattled_next_round, False
        if self.own.penalty_lasts == "round":
            self.defence_penalty = NOTHING

    def skill_with(self, weapon):
        return weapon.keys.skill.in_pips()

    def band_of(self, target, keys):
        return band_at(self.metres_to(target), keys)

    def read_range(self, target):
        self.band = self.band_of(target, self.keys)
        self.range_level, self.range_number = level_and_number(self.band, self.keys)

    def declare(self):
        super().declare()
        if self.own.fires and (targets := self.targets(self.keys)):
            self.read_range(targets[0])
        self.declare_defence()
        self.declare_move()
        self.acts = self.do is not None and not (self.do == "fire" and self.stuck())

        if self.lines is None:
            wants_force = self.in_range and self.do != "run" and not self.is_surprised()
        else:
            wants_force = bool(self.line and self.line.force_point)
        self.forceful = wants_force and self.points["force_points"] > 0
        if self.forceful:
            self.spend_point("force_points")

    def declare_defence(self):
        self.dodge, self.parry = Dodge(self, "dodge"), Dodge(self, "parry")
        guns_only = self.fight.kinds_of_weapon == {"gun"}
        threats = {"gun"} if guns_only else self.enemy.kinds_of_weapon()
        defends = any(self.defence_for(kind).base for kind in threats) and not self.is_surprised()
        self.dodge_mode = self.keys.dodge_mode if defends else "never"
        if self.dodge_mode == "when-it-pays" and (self.own.parries_shots or not guns_only):
            raise NotImplementedError("when-it-pays is weighed only for a dodge against guns")

        if self.do == "full-dodge":
            self.dodge_mode, self.do = "full", self.own_choice() if self.own.separate_gunner else None
        elif self.do == "aim":
            self.dodge_mode = "never"
        elif self.do == "reload" and self.dodge_mode == "full":
            self.dodge_mode = "reaction"
        elif self.dodge_mode == "full" and not self.own.separate_gunner and not self.fight.sustained:
            self.do = None

    def declare_move(self):
        """Settles how far he may go, and whether that is free, one more action, or all that he does."""
        self.hurries = False
        if self.do == "fire" and self.weapon.kind == "melee":
            half, twice = round(50 * self.own.move), round(200 * self.own.move)
            self.may_go = half if self.gap() <= half else twice
            self.hurries = half < self.gap() <= twice
            self.do = "run" if self.gap() > twice else "fire"

    def defence_for(self, kind):
        return self.parry if kind == "melee" or (kind == "gun" and self.own.parries_shots) else self.dodge

    def defence_against(self, attacker):
        return self.defence_for(attacker.keys.kind)

    def defence_helps(self, enemy):
        if not enemy.own.fires or enemy.dry or (band := enemy.band_of(self, enemy.keys)) is None:
            return False
        if enemy.keys.kind == "blast":  # A dodge can only take him farther out.
            return self.dodge.base is not None
        _, number = level_and_number(band, enemy.keys)
        return self.defence_against(enemy).helps(enemy, number, larger_by(enemy, self))

    def settle_dodge(self):
        if self.dodge_mode == "when-it-helps" and not any(map(self.defence_helps, self.enemy.standing())):
            self.dodge_mode = "never"

    def declines_to_dodge(self):
        return self.dodge.is_undecided() and not pays(self)

    def chore_is_due(self):
        keys, gun = self.keys, self.weapon
        unready = not gun.drawn or (keys.selector_action and not gun.selected)
        short = gun.loaded < declared(keys, spaces_of(self.within_reach(keys)))
        return unready or short or (keys.single_action and not gun.cocked) or self.cowed

    def turns(self):
        return self.keys.actions if self.do == "fire" else 1

    def take_turn(self, turn):
        self.action = turn + 1
        if turn == 0:
            self.defence_penalty = NOTHING
        if turn >= self.turns():
            return
        if self.do == "reload":
            self.reload()
        elif self.do == "aim":
            self.aiming = True
        elif self.do == "run":
            self.run()
        elif self.do == "fire" and self.has_an_attack():
            self.fire()

    def run(self):
        if self.reeling or self.cowed:
            self.cowed = False
        elif not self.in_melee():
            self.move(self.may_go)

    def fire(self):
        keys, weapon = self.keys, self.weapon
        if not weapon.drawn:
            weapon.drawn = True
        elif keys.selector_action and not weapon.selected:
            weapon.selected = True
        elif not self.can_pay(weapon, keys):
            if weapon.spares:
                self.reload()
            elif self.lines is None:
                weapon.dry = True
        elif keys.single_action and not weapon.cocked:
            weapon.cocked = True
        elif self.reeling or self.cowed:
            self.lose_attack()
        else:
            weapon.cocked = False
            if self.must_close():
                self.move(self.may_go)
            if targets := self.within_reach(keys):
                self.attack(targets if begins_at_the_first(keys) else [self.pick(targets)])

    def attack(self, targets):
        self.read_range(targets[0])
        if self.weapon.kind == "gun":
            self.spend(ATTACKS[self.keys.rule](self, targets))
        elif self.weapon.kind == "melee":
            ATTACKS["single"](self, targets)
        else:
            throw(self, targets[0])

    def within_reach(self, keys):
        """When the span has grown past what a full gun pays for, as many as it does pay for."""
        targets = self.targets(keys)
        if keys.kind != "gun":
            return targets
        if begins_at_the_first(keys):
            targets = targets[0].beside(targets)
        while declared(keys, spaces_of(targets)) > keys.magazine and is_available(keys, spaces_of(self.enemy.fighters)):
            targets.pop()
        return targets

    def least_shots(self, keys):
        return declared(keys, [0])

    def can_pay(self, weapon, keys):
        return weapon.kind != "gun" or weapon.loaded >= declared(keys, spaces_of(self.within_reach(keys)))

    def can_fire_now(self, weapon, keys):
        return suits_the_gun(keys) and self.can_pay(weapon, keys)

    def doubled(self, code):
        return code * 2 if self.forceful else code

    def dice_lost(self):
        """By the book. A vehicle's damage costs none."""
        return (0 if self.own.scale else self.wounds) + self.stunned + self.rattled

    def hurt(self):
        """What comes off every skill roll."""
        return self.step("hindrance", Code(self.dice_lost()))

    def busy(self):
        """Dice off for doing several things in one round."""
        free = self.fight.sustained or self.dodge.static or self.own.separate_gunner or not self.own.dodge_costs_action
        return Code(self.turns() - 1 + self.hurries + (self.dodge_mode != "never" and not free))

    def use_skill(self, bonus):
        aim, self.aim_left = Code(self.aim_left and self.weapon.kind == "gun"), False
        return self.doubled(self.keys.skill) + self.keys.accuracy_mod + bonus + aim - self.hurt() - self.busy()

    def add_dice(self, use, short, most):
        """The dice that Character Points add to a roll that is `short` of his aim."""
        dice = []
        if use in self.own.spend_on and not self.forceful:
            while 1 <= short - sum(dice) <= 6 * min(most - len(dice), self.points["character_points"]):
                self.spend_point("character_points")
                dice.append(exploding_die(self.rng))
        return dice

    def give_up_defence(self, penalty):
        if penalty != NOTHING and not self.own.separate_gunner:
            self.defence_penalty += penalty
            self.side.tally["defence_penalty"] += penalty.in_pips()
            self.dodge.forget()
            self.parry.forget()
