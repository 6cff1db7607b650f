"""D6 die codes, rolled one die at a time."""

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
    if wild == 6 and wild_die != "off":
        total += exploding_die(rng)
    return max(total, 0)
