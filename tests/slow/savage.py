"""A Savage Worlds fighter at a crank gun."""

from . import fighter
from .savage_keys import BODY, FLAT, NAMED, RANGES, RULINGS, read, within_his_means

__all__ = ["BODY", "FLAT", "NAMED", "RULINGS", "Fighter", "read", "within_his_means"]

RANGE_STEPS = [0, 1, 2, 4]


def ace(rng, sides):
    """Roll an acing die. Its total is 1 exactly when it first shows a 1."""
    face = int(rng.random() * sides) + 1
    return face + ace(rng, sides) if face == sides else face


def roll_trait(rng, trait, wild_card):
    """The total, and what the dice came to, the trait's own first."""
    _, sides, modifier = trait
    dice = [ace(rng, sides), ace(rng, 6)] if wild_card else [ace(rng, sides)]
    return max(dice) + modifier, dice


class Fighter(fighter.Fighter):
    METRICS = ("p_pour_on", "p_dud", "p_scatter", "shots_wasted", "dice_rolled")
    dud = jammed = False

    def is_wild_card(self):
        """The flat form says it twice, of a shooter and of a target. Under sustained fire he is only one of them."""
        return self.own.wild_card if self.own.fires and self.fight.sustained else self.own.target_wild_card

    def own_names(self):
        return {"wild_card": self.is_wild_card()}

    def as_a_foe(self):
        return super().as_a_foe() | {"foe_wild_card": self.is_wild_card(), "foe_cover": self.own.cover}

    def hindrance(self):
        return self.step("hindrance", min(self.wounds, 3))

    def falls_at(self):
        return min(max(self.step("falls_at", 4 if self.own.target_wild_card else 1 + self.own.resilient), 1), 10)

    def read_range(self):
        if self.fight.distance is None:
            self.band = RANGES.index(self.own.range)
            return True
        self.band = sum(self.fight.distance > end for end in self.own.bands)
        return self.band < len(self.own.bands)

    def least_shots(self):
        return 1

    def can_fire_now(self, keys):
        return self.loaded > 0 and keys.rof <= keys.max_rof

    def turns(self):
        return 1

    def take_turn(self, turn):
        if self.shaken:
            self.recover()
        if self.shaken:
            return
        if self.do == "reload":
            self.reload()
        elif self.do == "aim":
            self.aiming = True
        elif self.do == "fire":
            for action in range(self.keys.actions):
                self.action = action + 1
                if self.enemy.standing() and not self.dry:
                    self.fire()

    def spends_benny(self, use):
        able = use in self.own.spend_on and self.points["bennies"] > 0
        if able:
            self.spend_point("bennies")
        return able

    def recover(self):
        total, _ = roll_trait(self.rng, self.own.target_spirit, self.own.target_wild_card)
        total += self.step("recovery", 0) - self.hindrance()
        self.shaken = total < 4 and not self.spends_benny("shaken")

    def reload(self):
        super().reload()
        self.dud = self.jammed = False

    def fire(self):
        if self.loaded == 0:
            self.reload()
        elif self.jammed:
            self.jammed = False
        elif self.cowed:
            self.lose_attack()
        else:
            self.attack()

    def attack(self):
        fire, tally = self.keys, self.side.tally
        targets = self.enemy.standing()[: fire.reach]
        start = targets.index(self.pick(targets))
        rof, targets, new_dud = fire.rof, targets[start:] + targets[:start], False
        if rof < fire.max_rof and fire.restraint and not fire.gunnery:
            total, dice = roll_trait(self.rng, fire.spirit, fire.wild_card)
            new_dud = fire.duds and dice[0] == 1
            if total - self.hindrance() < fire.restraint_number:
                rof, targets = fire.max_rof, targets[:1]
                tally["p_pour_on"] = 1

        shots = self.spend(fire.rof_shots[rof])
        tally["shots_wasted"] += max(shots - fire.rof_shots[fire.rof], 0)
        if shots < fire.rof_shots[rof]:
            affordable = [each for each, cost in fire.rof_shots.items() if cost <= shots]
            rof = max(rof - 1, 1) if fire.shorting == "one-class" else max(affordable, default=1)

        if self.dud:
            self.jammed = not fire.self_clearing
            if shots == 1:
                rof = 0
            elif fire.dud_volley == "rof-1":
                rof = 1
            else:
                rof = max(rof - 1, 1)
        self.dud = new_dud and self.loaded > 0
        if self.dud:
            tally["p_dud"] = 1

        if rof:
            tally["dice_rolled"] += rof
            self.shoot(targets[:rof], rof)
        if fire.suppression and rof >= fire.suppress_from:
            self.suppress(self.enemy.standing())

    def shoot(self, targets, rof):
        fire, first = self.keys, targets[0]
        names = {"action": self.action, "rof": rof}
        recoil = self.step("recoil", fire.recoil if rof >= 2 and not fire.mounted else 0, first, **names)
        for_range = self.step("range_penalty", fire.range_penalty * RANGE_STEPS[self.band], first, **names)
        usual = -self.hindrance() - for_range - recoil - 2 * (fire.actions - 1)
        aimed, self.aim_left = self.aim_left, False
        modifiers = {}  # All before any hit.
        for target in targets:
            cover = target.step("cover", target.own.cover, self, **names)
            aim = max(2, min(for_range + cover, 4)) if aimed else 0
            modifiers[target] = self.step("attack", usual + aim, first, range_penalty=for_range, **names) - cover
        for dealt, total in enumerate(self.roll_shooting(rof)):
            target = targets[dealt % len(targets)]
            if (margin := total + modifiers[target] - 4) >= 0:
                self.hit(target, names | {"raises": margin // 4})

    def roll_shooting(self, rof):
        """The totals with the skill's own modifier, in the order dealt."""
        fire = self.keys
        _, sides, modifier = fire.skill
        rolled = [ace(self.rng, sides) for _ in range(rof)]
        if fire.wild_card:
            wild = ace(self.rng, 6)
            if wild == 1 and rolled.count(1) + 1 > (rof + 1) / 2:
                return []
            rolled[rolled.index(min(rolled))] = max(wild, min(rolled))
        if fire.deal == "best-first":
            rolled.sort(reverse=True)
        return [total + modifier for total in rolled]

    def hit(self, target, names):
        count, sides, modifier = self.keys.damage[self.band]
        damage = sum(ace(self.rng, sides) for _ in range(count)) + modifier
        damage += ace(self.rng, 6) if names["raises"] else 0
        damage = max(damage + self.step("damage", 0, target, **names), 0)
        self.side.tally["hits"] += 1
        self.side.tally["damage"] += damage
        toughness = target.own.toughness - min(self.keys.ap, target.own.armour)
        over = damage - target.step("toughness", toughness, self, **names)
        if over >= 0 and not target.down:
            target.suffer(
                max(target.step("wounds_taken", over // 4 or int(target.shaken), self, over=over, **names), 0)
            )
            if target.wounds >= target.falls_at():
                self.put_down(target)

    def suffer(self, wounds):
        if wounds and self.spends_benny("soak"):
            total, dice = roll_trait(self.rng, self.own.vigor, self.own.target_wild_card)
            total += self.step("soak", 0) - self.hindrance()
            soaked = 0 if dice == [1, 1] else max(total, 0) // 4
            wounds = max(wounds - soaked, 0)
            self.shaken = wounds > 0
        else:
            self.shaken = True
        self.wounds += wounds

    def suppress(self, survivors):
        if not survivors:
            return
        leader = next((each for each in survivors if each.own.leads), survivors[0])
        if roll_trait(self.rng, leader.own.target_spirit, wild_card=True)[0] < 4:
            self.side.tally["p_scatter"] = 1
            for survivor in survivors:
                survivor.cow()
