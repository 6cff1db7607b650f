"""What a trait's formulas may ask in both games."""

from balance.engine.conditions import OF_EVERY_FIGHT
from balance.engine.per_trial import one_of
from balance.engine.traits import StepName
from balance.formula import Sort

NUMBER, FLAG = Sort.NUMBER, Sort.FLAG
OF_ANY_STEP = {
    "round": StepName(NUMBER, "The round, from 1", OF_EVERY_FIGHT["round"].read),
    "allies": StepName(NUMBER, "How many of his side stand, himself included", OF_EVERY_FIGHT["allies"].read),
    "enemies": StepName(NUMBER, "How many of the other side stand", OF_EVERY_FIGHT["enemies"].read),
    "wounds": StepName(NUMBER, "His wounds", lambda he: he.wounds),
    "moved": StepName(
        FLAG,
        "He has moved in this round, or his side has an `advance`",
        lambda he: one_of(he.has_moved, he.advance > 0),
    ),
    "in_melee": StepName(FLAG, "He is in melee", lambda he: he.in_melee),
}
OF_AN_ATTACK = {
    "action": StepName(NUMBER, "1 for the attacker's first action of the round", lambda he: he.trials.action + 1),
    "melee": StepName(FLAG, "The attack is a blow", lambda he: he.holds_a_blade, of_attacker=True),
    "blast": StepName(FLAG, "The attack is a blast", lambda he: he.holds_a_blast, of_attacker=True),
    "foe_wounds": StepName(NUMBER, "The wounds of the other one in the attack", lambda he: he.wounds, of_foe=True),
}
