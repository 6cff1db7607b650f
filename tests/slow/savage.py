"""A Savage Worlds fighter: his turn, his gun, and what a hit does."""

from . import fighter, savage_close
from .savage_dice import ace, roll_damage, roll_trait
from .savage_keys import ARMOURY, BODY, FLAT, NAMED, RANGES, RULE_KEYS, RULINGS, WEAPON_KEYS, read, within_his_means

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

RANGE_STEPS = [0, 1, 2, 4]


class Fighter(fighter.Fighter):
    METRICS = ("p_pour_on", "p_dud", "p_scatter", "shots_wasted", "dice_rolled")
    joker = 0  # What his card adds to his rolls.
    exposed = 0  # What his Wild Attack adds to attacks on him.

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

    def skill_with(self, weapon):
        _, sides, modifier = weapon.keys.skill
        return sides + 2 * modifier

    def band_of(self, target, keys):
        if self.fight.distance is None:
            return RANGES.index(keys.range)
        if keys.kind == "melee":
            return 0
        band = sum(self.metres_to(target) > end for end in keys.bands)
        return band if band < len(keys.bands) else None

    def least_shots(self, keys):
        return 1

    def can_fire_now(self, weapon, keys):
        return weapon.kind != "gun" or (weapon.loaded > 0 and keys.rof <= keys.max_rof)

    def turns(self):
        return 1

    def take_turn(self, turn):
        self.exposed, self.ran = 0, False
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
                if self.enemy.standing() and self.has_an_attack():
                    self.fire()

    def spends_benny(self, use):
        able = use in self.own.spend_on and self.points["bennies"] > 0
        if able:
            self.spend_point("bennies")
        return able

    def recover(self):
        total, _ = roll_trait(self.rng, self.own.target_spirit, self.own.target_wild_card)
        total += self.step("recovery", 0) + self.joker - self.hindrance()
        self.shaken = total < 4 and not self.spends_benny("shaken")

    def reload(self):
        super().reload()
        self.weapon.dud = self.weapon.jammed = False

    def fire(self):
        if self.weapon.loaded == 0:
            self.reload()
        elif self.weapon.jammed:
            self.weapon.jammed = False
        elif self.cowed:
            self.lose_attack()
        else:
            if self.must_close():
                savage_close.close_in(self)
            if targets := self.targets(self.keys):
                self.attack(self.pick(targets), targets)

    def attack(self, target, targets):
        self.band = self.band_of(target, self.keys)
        if self.weapon.kind == "melee":
            savage_close.strike(self, target)
        elif self.weapon.kind == "blast":
            savage_close.throw(self, target)
        elif self.in_melee():
            savage_close.shoot_in_melee(self, target)
        else:
            self.volley(target, target.beside(targets))

    def volley(self, first, targets):
        fire, tally = self.keys, self.side.tally
        start = targets.index(first)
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

        if self.weapon.dud:
            self.weapon.jammed = not fire.self_clearing
            if shots == 1:
                rof = 0
            elif fire.dud_volley == "rof-1":
                rof = 1
            else:
                rof = max(rof - 1, 1)
        self.weapon.dud = new_dud and self.weapon.loaded > 0
        if self.weapon.dud:
            tally["p_dud"] = 1

        if rof:
            tally["dice_rolled"] += rof
            self.shoot(targets[:rof], rof)
        if fire.suppression and rof >= fire.suppress_from:
            self.suppress(self.enemy.standing())

    def modifier(self):
        """What is on each die of any attack."""
        return self.joker - self.hindrance() - 2 * (self.keys.actions - 1)

    def range_penalty(self, target, names):
        return self.step("range_penalty", self.keys.range_penalty * RANGE_STEPS[self.band], target, **names)

    def shoot(self, targets, rof):
        fire, first = self.keys, targets[0]
        names = self.of_the_attack() | {"rof": rof}
        recoil = self.step("recoil", fire.recoil if rof >= 2 and not fire.mounted else 0, first, **names)
        for_range = self.range_penalty(first, names)
        usual = self.modifier() - for_range - recoil
        aimed, self.aim_left = self.aim_left, False
        modifiers = {}  # All before any hit.
        for target in targets:
            cover = target.step("cover", target.own.cover, self, **names)
            aim = max(2, min(for_range + cover, 4)) if aimed else 0
            modifiers[target] = self.step("attack", usual + aim, first, range_penalty=for_range, **names) - cover
        for dealt, total in enumerate(self.roll_attack(rof)):
            target = targets[dealt % len(targets)]
            if (margin := total + modifiers[target] + target.exposed - 4) >= 0:
                self.hit(target, names | {"raises": margin // 4})

    def roll_attack(self, rof):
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

    def hit(self, target, names, bonus=0):
        damage = roll_damage(self.rng, self.keys.damage[self.band])
        damage += ace(self.rng, 6) if names["raises"] else 0
        damage = max(damage + self.step("damage", bonus + self.joker, target, **names), 0)
        self.score(target, hits=1, damage=damage)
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
            total += self.step("soak", 0) + self.joker - self.hindrance()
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
