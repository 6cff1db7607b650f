"""Savage Worlds dice, rolled one at a time."""


def ace(rng, sides):
    """Roll an acing die. Its total is 1 exactly when it first shows a 1."""
    face = int(rng.random() * sides) + 1
    return face + ace(rng, sides) if face == sides else face


def roll_trait(rng, trait, wild_card):
    """The total, and what the dice came to, the trait's own first."""
    _, sides, modifier = trait
    dice = [ace(rng, sides), ace(rng, 6)] if wild_card else [ace(rng, sides)]
    return max(dice) + modifier, dice


def roll_damage(rng, parts):
    return sum(sum(ace(rng, sides) for _ in range(count)) + modifier for count, sides, modifier in parts)
