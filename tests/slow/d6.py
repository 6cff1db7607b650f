"""A D6 fighter: what it does with an action, how it dodges, and what harm does to it."""

from . import fight
from .d6_dice import Code, roll, roll_plain, settled
from .d6_keys import RULINGS, read
from .d6_rules import ATTACKS, declared

NOTHING = Code()


class Fighter(fight.Fighter):
    METRICS = ("p_kill", "kills", "net_damage", "defence_penalty", "rattled", "pinned")

    def __init__(self, side, space):
        super().__init__(side, space)
        self.down = False
        self.wounds = 0
        self.stuns = 0
        self.heavily_damaged = False
        self.stunned_rounds = 0
        self.rattled_next_round = False
        self.pinned = False
        self.defence_penalty = NOTHING
        self.cocked = False
        if self.fire:
            self.drawn = self.fire.drawn
            self.selected = not self.fire.selector_action
        self.dodges = bool(self.body and self.body.dodge)
        only_dodges = self.dodges and self.body.dodge_mode == "full"
        self.fires = bool(self.fire) and (self.fire.separate_gunner or not only_dodges)

    def start_round(self):
        self.dodge = None
        self.freshly_wounded = False
        self.stunned_rounds = max(self.stunned_rounds - 1, 0)
        self.rattled, self.rattled_next_round = self.rattled_next_round, False
        if self.fire and self.fire.penalty_lasts == "round":
            self.defence_penalty = NOTHING

    def start_turn(self):
        self.defence_penalty = NOTHING

    def act(self, enemy):
        if not self.fires or self.dry:
            return
        targets = enemy.standing()[: self.fire.reach]
        if not self.drawn:
            self.drawn = True
        elif not self.selected:
            self.selected = True
        elif self.loaded < declared(self.fire, targets):
            self.reload()
        elif self.fire.single_action and not self.cocked:
            self.cocked = True
        elif self.freshly_wounded or self.pinned:
            self.pinned = False
            self.tally["attacks_lost"] += 1
        else:
            self.cocked = False
            shots = ATTACKS[self.fire.rule](self, targets)
            self.spend(shots, least=declared(self.fire, targets[:1]))

    def hurt(self):
        """Dice off every skill roll."""
        return Code(self.wounds + (self.stunned_rounds > 0) + self.rattled)

    def busy(self):
        """Dice off for doing several things in one round."""
        dodging = self.dodges and self.fire.dodge_costs_action and not self.fire.separate_gunner
        return Code(self.fire.actions - 1 + dodging)

    def roll_skill(self, bonus=NOTHING):
        return roll(self.rng, self.fire.skill + bonus - self.hurt() - self.busy(), self.fire)

    def roll_damage(self, bonus=NOTHING):
        return roll(self.rng, self.fire.damage + bonus, self.fire)

    def intimidate(self, targets, bonus):
        total = roll(self.rng, self.fire.intimidation + bonus - self.hurt() - self.busy(), self.fire)
        for target in targets:
            margin = total - roll(self.rng, self.fire.willpower - target.hurt(), self.fire)
            if margin >= 4:
                target.pinned = True
                self.tally["pinned"] += 1
            elif margin >= 1:
                target.rattled_next_round = True
                self.tally["rattled"] += 1

    def give_up_defence(self, penalty):
        if penalty != NOTHING and not self.fire.separate_gunner:
            self.defence_penalty += penalty
            self.tally["defence_penalty"] += penalty.in_pips()
            self.dodge_again()

    def dodge_again(self):
        if self.fire:  # Targets that never fire back keep one dodge all round.
            self.dodge = None

    def roll_dodge(self):
        """The number to hit this fighter, before cover."""
        body = self.body
        if not self.dodges:
            return body.difficulty
        code = body.dodge - self.hurt() - self.defence_penalty
        if self.fires and not self.dry and not self.fire.separate_gunner:
            code -= self.busy()
        if settled(code, body).dice < 1:
            return body.difficulty
        total = roll(self.rng, code + body.dodge_scale, body)
        return body.difficulty + total if body.dodge_mode == "full" else total

    def number(self, harder=0):
        if self.dodge is None:
            self.dodge = self.roll_dodge()
        cover = roll_plain(self.rng, self.body.cover) if self.body.cover.dice else 0
        return max(self.dodge + cover + harder, 1)

    def hit(self, target, damage):
        difference = damage - roll(self.rng, self.fire.resistance, self.fire)
        self.tally["hits"] += 1
        self.tally["damage"] += damage
        self.tally["net_damage"] += max(difference, 0)
        if difference >= 16:
            self.tally["kills"] += 1
            self.tally["p_kill"] = 1
        if self.fire.target_scale == "character":
            target.suffer_as_character(difference)
        else:
            target.suffer_as_vehicle(difference)

    def suffer_as_character(self, difference):
        if difference >= 9:
            self.down = True
        elif difference >= 4:
            self.wounds += 1
            self.freshly_wounded = True
            self.down = self.wounds == 3
            self.dodge_again()
        elif difference > 0 or (difference == 0 and self.body.tie_stuns):
            if not self.stunned_rounds:
                self.dodge_again()
            self.stuns += 1
            self.stunned_rounds = 2
            self.down = self.stuns >= settled(self.body.strength, self.body).dice

    def suffer_as_vehicle(self, difference):
        if difference >= 13 or (difference >= 4 and self.heavily_damaged):
            self.down = True
        elif difference >= 9:
            self.heavily_damaged = True


def simulate(keys, trials, seed):
    return fight.fights(Fighter, read, ["range", *RULINGS], keys, trials, seed)
