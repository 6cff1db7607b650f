"""D6 die codes, rolled one die at a time."""

from collections import Counter
from functools import cache
from typing import NamedTuple


class Code(NamedTuple):
    dice: int = 0
    pips: int = 0

    def __add__(self, other):
        return Code(self.dice + other.dice, self.pips + other.pips)

    def __sub__(self, other):
        return Code(self.dice - other.dice, self.pips - other.pips)

    def __mul__(self, times):
        return Code(self.dice * times, self.pips * times)

    def in_pips(self):
        return 3 * self.dice + self.pips


NOTHING = Code()


def code(text):
    """Read `4D`, `4D+2` or `+1`."""
    dice, _, pips = str(text).rpartition("D")
    return Code(int(dice or 0), int(pips or 0))


def settled(code, rulings):
    return Code(*divmod(code.in_pips(), 3)) if rulings.pips_carry else code


def die(rng):
    return int(rng.random() * 6) + 1


def exploding_die(rng):
    face = die(rng)
    return face + exploding_die(rng) if face == 6 else face


def roll_plain(rng, code):
    return sum(die(rng) for _ in range(code.dice)) + code.pips


def roll(rng, code, rulings, wild_die=None):
    """Roll a code whose first die is the Wild Die."""
    wild_die = wild_die or rulings.wild_die
    dice, pips = settled(code, rulings)
    if dice < 1:
        return 0
    wild, *others = [die(rng) for _ in range(dice)]
    total = wild + sum(others) + pips
    if wild == 1 and wild_die == "drop":
        total -= wild + max(others, default=0)
    if wild == 1 and wild_die == "subtract":
        total -= die(rng)
    if wild == 6 and wild_die != "off":
        total += die(rng) if wild_die == "once" else exploding_die(rng)
    return max(total, 0)


@cache
def totals(dice, wild_die):
    """The chance of each total, by following the dice one at a time. A Wild Die is followed through 12 sixes."""
    others = {(0, 0): 1.0}  # by their sum and their highest
    for _ in range(dice - 1):
        after = Counter()
        for (total, highest), chance in others.items():
            for face in range(1, 7):
                after[total + face, max(highest, face)] += chance / 6
        others = after
    wild = {6 * sixes + face: 6.0 ** -(sixes + 1) for sixes in range(12) for face in range(1, 6)}
    found = Counter()
    for face, likely in (dict.fromkeys(range(1, 7), 1 / 6) if wild_die == "off" else wild).items():
        for (total, highest), chance in others.items():
            found[total - highest if face == 1 and wild_die == "drop" else total + face] += likely * chance
    return found if dice > 0 else {0: 1.0}


@cache
def leads(attack, dodge, cover, wild_die):
    """The chance of each lead of some dice of attack over dice of dodge and of cover."""
    found = totals(attack, wild_die)
    for taken in (totals(dodge, wild_die), totals(cover, "off")):
        before, found = found, Counter()
        for lead, chance in before.items():
            for total, likely in taken.items():
                found[lead - total] += chance * likely
    return found


@cache
def chance_of_margin(attack, number, wild_die, dodge=NOTHING, cover=NOTHING):
    """That an attack meets a number with a dodge and cover added."""
    needed = number + dodge.pips + cover.pips - (attack.pips if attack.dice > 0 else 0)
    return sum(
        chance for lead, chance in leads(attack.dice, dodge.dice, cover.dice, wild_die).items() if lead >= needed
    )
