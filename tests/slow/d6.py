"""A D6 fighter: what he does with a round, and with each action of it."""

from . import fighter
from .d6_attack import larger_by
from .d6_dice import NOTHING, Code, exploding_die
from .d6_dodge import Dodge
from .d6_harm import UNHURT
from .d6_keys import BODY, FLAT, NAMED, RULINGS, band_at, level_and_number, read
from .d6_pays import pays
from .d6_rules import ATTACKS, begins_at_the_first, declared, suits_the_gun

__all__ = ["BODY", "FLAT", "NAMED", "RULINGS", "Fighter", "read", "within_his_means"]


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
        self.rattled_next_round = self.cocked = self.selected = False
        self.drawn = self.own.drawn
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

    def read_range(self):
        self.band = band_at(self.fight.distance, self.own)
        if self.band is not None:
            self.range_level, self.range_number = level_and_number(self.band, self.own)
        return self.band is not None

    def declare(self):
        super().declare()
        wants_force = self.in_range if self.lines is None else bool(self.line and self.line.force_point)
        self.forceful = wants_force and self.points["force_points"] > 0
        if self.forceful:
            self.spend_point("force_points")

        self.dodge = Dodge(self)
        if self.do == "full-dodge":
            self.dodge.mode, self.do = "full", self.own_choice() if self.own.separate_gunner else None
        elif self.do == "aim":
            self.dodge.mode = "never"
        elif self.do == "reload" and self.dodge.mode == "full":
            self.dodge.mode = "reaction"
        elif self.dodge.mode == "full" and not self.own.separate_gunner and not self.fight.sustained:
            self.do = None
        self.acts = self.do is not None and not (self.do == "fire" and self.stuck())

    def settle_dodge(self):
        if self.dodge.mode == "when-it-helps":
            threats = [each for each in self.enemy.standing() if each.own.fires and each.in_range and not each.dry]
            if not any(self.dodge.helps(each.range_number, larger_by(each, self)) for each in threats):
                self.dodge.mode = "never"

    def declines_to_dodge(self):
        return self.dodge.is_undecided() and not pays(self)

    def chore_is_due(self):
        keys = self.keys
        unready = not self.drawn or (keys.selector_action and not self.selected)
        short = self.loaded < declared(keys, spaces_of(self.within_reach(keys)))
        return unready or short or (keys.single_action and not self.cocked) or self.cowed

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
        elif self.do == "fire" and not self.dry:
            self.fire()

    def fire(self):
        keys = self.keys
        targets = self.within_reach(keys)
        if not self.drawn:
            self.drawn = True
        elif keys.selector_action and not self.selected:
            self.selected = True
        elif self.loaded < declared(keys, spaces_of(targets)):
            if self.spares:
                self.reload()
            elif self.lines is None:
                self.dry = True
        elif keys.single_action and not self.cocked:
            self.cocked = True
        elif self.reeling or self.cowed:
            self.lose_attack()
        else:
            self.cocked = False
            self.spend(ATTACKS[keys.rule](self, targets if begins_at_the_first(keys) else [self.pick(targets)]))

    def within_reach(self, keys):
        """When the span has grown past what a full gun pays for, as many as it does pay for."""
        targets = self.enemy.standing()[: keys.reach]
        while declared(keys, spaces_of(targets)) > keys.magazine and is_available(keys, spaces_of(self.enemy.fighters)):
            targets.pop()
        return targets

    def least_shots(self):
        return declared(self.own, [0])

    def can_fire_now(self, keys):
        return suits_the_gun(keys) and self.loaded >= declared(keys, spaces_of(self.within_reach(keys)))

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
        return Code(self.turns() - 1 + (self.dodge.mode != "never" and not free))

    def use_skill(self, bonus):
        aim, self.aim_left = Code(self.aim_left), False
        return self.doubled(self.own.skill) + self.own.accuracy_mod + bonus + aim - self.hurt() - self.busy()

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
