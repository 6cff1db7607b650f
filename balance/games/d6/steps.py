"""The steps of a D6 fight that a trait may change, and what its formulas may ask."""

from operator import attrgetter

from balance.dice.codes import DieCode
from balance.engine.traits import Step, StepName
from balance.formula import Sort
from balance.games.common import step_names
from balance.games.d6 import harm

NUMBER, FLAG, CODE = Sort.NUMBER, Sort.FLAG, Sort.CODE
# The level of harm for each value of the step `result`.
RESULTS = (harm.UNHURT, harm.STUNNED, harm.WOUNDED, harm.INCAPACITATED, harm.MORTALLY_WOUNDED, harm.KILLED)

_STRENGTH = StepName(CODE, "His Strength, as given", attrgetter("strength"), attrgetter("shooter_strength"))
_ARMOUR = StepName(CODE, "His armour, as given", attrgetter("armour"))
_ALWAYS = step_names.OF_ANY_STEP | {
    "stunned": StepName(FLAG, "He is stunned", attrgetter("stunned")),
    "shaken": StepName(FLAG, "False, as it belongs to Savage Worlds", lambda he: False),
    "strength": _STRENGTH,
    "armour": _ARMOUR,
}
_IN_AN_ATTACK = (
    _ALWAYS
    | step_names.OF_AN_ATTACK
    | {
        "foe_strength": _STRENGTH._replace(meaning="The other one's Strength", of_foe=True),
        "foe_armour": _ARMOUR._replace(meaning="The other one's armour", of_foe=True),
    }
)
NAMES = _IN_AN_ATTACK | {"margin": StepName(NUMBER, "The attack roll less the number to hit; 0 for a blast")}
ALWAYS, IN_AN_ATTACK, IN_A_HIT = tuple(_ALWAYS), tuple(_IN_AN_ATTACK), tuple(NAMES)

_CODES = tuple({"usual": DieCode(dice)} for dice in (2, 3, 4, 5, 6, 8))
STEPS = {
    "attack": Step(
        CODE, "The code of his attack roll, with every bonus and penalty", IN_AN_ATTACK, True, samples=_CODES
    ),
    "damage": Step(CODE, "The code of each of his hits, with its bonus and scale", IN_A_HIT, True, True, _CODES),
    "dodge": Step(CODE, "The code that he would roll, after penalties and before scale", ALWAYS, samples=_CODES),
    "parry": Step(CODE, "The same, for his parry", ALWAYS, samples=_CODES, caption="His parry"),
    "number": Step(
        NUMBER,
        "The number to hit him, after dodge or parry, cover and `harder`. A blast has none",
        IN_AN_ATTACK,
        samples=tuple({"usual": number} for number in range(5, 31, 5)),
    ),
    "resistance": Step(
        CODE,
        "The code that he resists with: Strength, armour and scale",
        IN_A_HIT,
        may_roll=True,
        samples=tuple({"usual": DieCode(dice), "strength": DieCode(dice), "armour": DieCode()} for dice in range(2, 7)),
        caption="The code that he resists with, if he has no armour",
    ),
    "net": Step(
        NUMBER,
        "Damage less his resistance, after any Character Points",
        IN_A_HIT,
        may_roll=True,
        samples=tuple({"usual": net} for net in (-8, -4, -1, 0, 4, 9, 13, 16)),
    ),
    "result": Step(
        NUMBER,
        "What one hit does to him: 0 nothing, 1 stunned, 2 wounded, 3 incapacitated, 4 mortally wounded, 5 killed",
        IN_A_HIT,
        may_roll=True,
        samples=tuple({"usual": result} for result in range(len(RESULTS))),
        words={result: harm.CHARACTER[level] for result, level in enumerate(RESULTS)},
        caption="What one hit does to him",
    ),
    "hindrance": Step(
        CODE,
        "What wounds, a stun and being rattled take off his rolls",
        ALWAYS,
        samples=tuple({"usual": DieCode(wounds), "wounds": wounds} for wounds in range(3)),
    ),
    "initiative": Step(CODE, "His `perception` less his hindrance", ALWAYS, samples=_CODES),
}
