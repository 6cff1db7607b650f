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


def code(text):
    """Read `4D`, `4D+2` or `+1`."""
    dice, _, pips = str(text).rpartition("D")
    return Code(int(dice or 0), int(pips or 0))


def settled(code, rulings):
    return Code(*divmod(code.in_pips(), 3)) if rulings.pips_carry else code


def roll_plain(rng, code):
    return sum(rng.randint(1, 6) for _ in range(code.dice)) + code.pips


def roll(rng, code, rulings):
    """Roll a code whose first die is the Wild Die."""
    dice, pips = settled(code, rulings)
    if dice < 1:
        return 0
    wild, *others = [rng.randint(1, 6) for _ in range(dice)]
    total = wild + sum(others) + pips
    if wild == 1 and rulings.wild_die == "drop":
        total -= wild + max(others, default=0)
    while wild == 6 and rulings.wild_die != "off":
        wild = rng.randint(1, 6)
        total += wild
    return max(total, 0)
