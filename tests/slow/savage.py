"""A Savage Worlds fighter at a crank gun."""

import re

from . import fight

RANGES = ["short", "medium", "long"]
DEFAULTS = fight.DEFAULTS | {
    "skill": "d6",
    "spirit": "d6",
    "wild_card": True,
    "range": "short",
    "range_penalty": 2,
    "mounted": True,
    "recoil": 2,
    "damage": "2d8",
    "ap": 0,
    "toughness": 5,
    "armour": 0,
    "target_wild_card": False,
    "target_spirit": "d6",
    "leader": None,
    "max_rof": 3,
    "rof": None,
    "rof_shots": "1/5/10/20/40/50",
    "gunnery": False,
    "restraint": True,
    "restraint_number": 4,
    "self_clearing": True,
    "suppress_from": 2,
    "shorting": "one-class",
    "duds": True,
    "dud_volley": "rof-1",
    "suppression": True,
}
RULINGS = ["shorting", "duds", "dud_volley", "suppression"]


def dice(text):
    """Read `d12+1` or `2d8` as how many dice, their sides, and the modifier."""
    count, sides, modifier = re.fullmatch(r"(\d*)d(\d+)([+-]\d+)?", text).groups()
    return int(count or 1), int(sides), int(modifier or 0)


def read(given):
    keys = DEFAULTS | given
    keys |= {key: dice(keys[key]) for key in ("skill", "spirit", "target_spirit", "leader", "damage") if keys[key]}
    keys["rof"] = keys["rof"] or keys["max_rof"]
    keys["rof_shots"] = {rof: int(shots) for rof, shots in enumerate(keys["rof_shots"].split("/"), 1)}
    return keys


def ace(rng, sides):
    """Roll an acing die. Its total is 1 exactly when it first shows a 1."""
    face = rng.randint(1, sides)
    return face + ace(rng, sides) if face == sides else face


def roll_trait(rng, trait, wild_card):
    """The total, and what the trait's own die came to."""
    _, sides, modifier = trait
    own = ace(rng, sides)
    return (max(own, ace(rng, 6)) if wild_card else own) + modifier, own


class Fighter(fight.Fighter):
    METRICS = ("p_pour_on", "p_dud", "p_scatter", "shots_wasted", "dice_rolled")

    def __init__(self, side, space):
        super().__init__(side, space)
        self.down = False
        self.wounds = 0
        self.shaken = False
        self.scattered = False
        self.dud = False
        self.jammed = False

    def act(self, enemy):
        if self.shaken:
            self.recover()
        if self.shaken or self.dry or not self.fire:
            return
        if self.loaded == 0:
            self.reload()
            self.dud = self.jammed = False
        elif self.jammed:
            self.jammed = False
        elif self.scattered:
            self.scattered = False
            self.tally["attacks_lost"] += 1
        else:
            self.attack(enemy)

    def spirit(self):
        return self.body.leader if self.body.leader and self.space == 0 else self.body.target_spirit

    def recover(self):
        total, _ = roll_trait(self.rng, self.spirit(), self.body.target_wild_card)
        self.shaken = total - self.wounds < 4

    def attack(self, enemy):
        fire = self.fire
        rof, targets, new_dud = fire.rof, enemy.standing(), False
        if rof < fire.max_rof and fire.restraint and not fire.gunnery:
            total, own = roll_trait(self.rng, fire.spirit, fire.wild_card)
            new_dud = fire.duds and own == 1
            if total - self.wounds < fire.restraint_number:
                rof, targets = fire.max_rof, targets[:1]
                self.tally["p_pour_on"] = 1

        shots = self.spend(fire.rof_shots[rof], least=1)
        self.tally["shots_wasted"] += max(shots - fire.rof_shots[fire.rof], 0)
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
            self.tally["p_dud"] = 1

        if rof:
            self.tally["dice_rolled"] += rof
            for dealt, total in enumerate(self.roll_shooting(rof)):
                if total >= 4:
                    self.hit(targets[dealt % len(targets)], raised=total >= 8)
        if fire.suppression and rof >= fire.suppress_from:
            self.suppress(enemy.standing())

    def roll_shooting(self, rof):
        """The totals to deal out, best first."""
        fire = self.fire
        _, sides, modifier = fire.skill
        modifier -= self.wounds + fire.range_penalty * RANGES.index(fire.range)
        if rof >= 2 and not fire.mounted:
            modifier -= fire.recoil
        rolled = [ace(self.rng, sides) for _ in range(rof)]
        if fire.wild_card:
            rolled.append(ace(self.rng, 6))
            if rolled[-1] == 1 and rolled.count(1) > len(rolled) / 2:
                return []
        return [total + modifier for total in sorted(rolled, reverse=True)[:rof]]

    def hit(self, target, raised):
        fire = self.fire
        count, sides, modifier = fire.damage
        damage = sum(ace(self.rng, sides) for _ in range(count)) + modifier
        if raised:
            damage += ace(self.rng, 6)
        damage = max(damage, 0)
        self.tally["hits"] += 1
        self.tally["damage"] += damage
        target.suffer(damage - (fire.toughness - min(fire.ap, fire.armour)))

    def suffer(self, excess):
        if excess < 0:
            return
        if excess >= 4:
            self.wounds += excess // 4
        elif self.shaken:
            self.wounds += 1
        self.shaken = True
        self.down = self.wounds >= (4 if self.body.target_wild_card else 1)

    def suppress(self, survivors):
        if survivors and roll_trait(self.rng, survivors[0].spirit(), wild_card=True)[0] < 4:
            self.tally["p_scatter"] = 1
            for survivor in survivors:
                survivor.scattered = True


def simulate(keys, trials, seed):
    return fight.fights(Fighter, read, ["range", *RULINGS], keys, trials, seed)
