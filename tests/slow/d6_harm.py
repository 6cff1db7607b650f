"""What a hit does, in each edition."""

from .d6_dice import settled

UNHURT, STUNNED, WOUNDED, WOUNDED_TWICE, INCAPACITATED, MORTALLY_WOUNDED, KILLED = range(7)
CHART = [UNHURT, STUNNED, WOUNDED, INCAPACITATED, MORTALLY_WOUNDED, KILLED]
HULL_CHART = [0, 4, 9, 13, 16]


def usual_result(body, damage, resistance, net):
    """A place in the `CHART`."""
    if body.scale:
        return sum(net >= start for start in HULL_CHART)
    if body.harm == "multiples":
        return 1 + min(damage // max(resistance, 1), 3)
    return sum(net >= start for start in body.damage_chart) if net or body.tie_stuns else 0


def suffer_stun(target, net, result):
    """Applies a hit from a stun weapon, and tells whether it puts the target down."""
    body = target.own
    if body.scale:
        return False
    if body.harm != "body-points":
        return CHART[result] >= WOUNDED or suffer(target, net, result)
    level = by_body_points(100 * (target.body_left - net), body.body_points) if net > 0 else UNHURT
    if level == STUNNED:
        reach_level(target, level)
    return level >= WOUNDED


def suffer(target, net, result):
    """Applies a hit, and tells whether it puts the target down."""
    body = target.own
    if body.scale:
        return damage_vehicle(target, result)
    if body.harm == "body-points":
        target.body_left -= max(net, 0)
        reach_level(target, by_body_points(100 * target.body_left, body.body_points))
    else:
        STACKINGS[body.stacking](target, CHART[result])
    target.wounds = {WOUNDED: 1, WOUNDED_TWICE: 2}.get(target.level, 0)
    target.killed = target.level == KILLED
    target.dying = target.level >= MORTALLY_WOUNDED
    return target.level >= INCAPACITATED


def damage_vehicle(target, result):
    heavily_damaged = target.wounds == 2
    target.wounds = max(target.wounds, (result >= 2) + (result >= 3))
    target.killed = target.dying = result == 5
    return result >= 4 or (result >= 2 and heavily_damaged)


def by_body_points(hundredths_left, full):
    """Counts the levels' thresholds that have been passed."""
    under = sum(hundredths_left < percent * full for percent in (60, 40, 20, 10))
    return (hundredths_left <= 80 * full) + under + (hundredths_left <= 0)


def reach_level(target, level):
    if level > target.level:
        target.level = level
        target.stunned_rounds = 2 if level == STUNNED else 0
        target.reeling = target.reeling or (level >= WOUNDED and target.own.wound_costs_attacks)


def star_wars(target, result):
    if result == STUNNED:
        target.stuns += 1
        target.stunned_rounds = 2
        if target.stuns >= settled(target.own.strength, target.own).dice:
            target.level = INCAPACITATED
    elif result >= WOUNDED:
        target.level = max(result, target.level + 1)
        target.reeling = target.own.wound_costs_attacks


def first_edition(target, result):
    target.reeling = target.reeling or result == STUNNED or (result >= WOUNDED and target.own.wound_costs_attacks)
    if result >= WOUNDED:
        target.level = max(result, INCAPACITATED if target.level == WOUNDED else WOUNDED)


def next_level(target, result):
    if result >= STUNNED:
        reach_level(target, max(result, target.level + 1))


STACKINGS = {"star-wars": star_wars, "first-edition": first_edition, "next-level": next_level}
