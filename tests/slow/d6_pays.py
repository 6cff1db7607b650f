"""Whether a dodge pays: the share of the enemy's hits that it prevents, against the share of his own that it costs."""

from .d6_attack import larger_by, smaller_by
from .d6_dice import NOTHING, Code, chance_of_margin, settled
from .d6_keys import level_of
from .d6_rules import needed

STALEMATE = 0.1
MARGINS = range(31)


def pays(fighter):
    def taken(dodging):
        fired = sum(hits(enemy, fighter, dodging, pays_for_a_dodge(enemy)) for enemy in fighter.enemy.standing())
        return fired + STALEMATE * len(fighter.side.standing())

    def made(dodging):
        first = fighter.enemy.standing()[0]
        return 1e-6 + hits(fighter, first, first.dodge.mode != "never" and not first.dodge.is_undecided(), dodging)

    return 1 - taken(True) / taken(False) > 1 - made(True) / made(False) + 1e-9


def pays_for_a_dodge(fighter):
    return fighter.dodge.costs_an_action() and not fighter.dodge.is_undecided()


def hits(shooter, target, target_dodges, shooter_dodges):
    """In the round that is starting."""
    if shooter.do != "fire" or shooter.dry or not shooter.in_range:
        return 0
    keys, own = shooter.keys, shooter.own
    bonus = keys.step_bonus * (keys.shots // keys.shots_per_step) if keys.rule == "spray" else NOTHING
    harder = keys.burst_harder if keys.rule == "burst" and keys.use != "damage" else 0
    lost = (0 if own.scale else shooter.wounds) + keys.actions - 1 + shooter_dodges - shooter.aim_left
    code = settled(
        shooter.doubled(own.skill) + own.accuracy_mod + bonus + smaller_by(shooter, target) - Code(lost), own
    )

    def against(number, dodge):
        cover = settled(target.own.cover, own)
        margins = margins_needed(shooter, shooter.range_number + harder)
        return sum(chance_of_margin(code, number + harder + each, own.wild_die, dodge, cover) for each in margins)

    found = against(shooter.range_number, NOTHING)
    if target_dodges and target.dodge.has_dice():
        dodge = settled(target.dodge.code(), own) + larger_by(shooter, target)
        dodged = against(target.dodge.gives(0, shooter.range_number), dodge)
        found = dodged if target.dodge.mode == "reaction" else min(dodged, found)
    return found * (keys.actions - shooter.chore_is_due())


def margins_needed(shooter, number):
    """For each target, with as many as now stand taken from the front of the row as it first stood."""
    keys = shooter.keys
    spaces = [each.space for each in shooter.enemy.fighters][: keys.reach][: len(shooter.enemy.standing())]
    if keys.rule == "sweep":
        margins = [needed(keys.margin_step * rank, keys) for rank in range(1, len(spaces) + 1)]
        return [each for each in margins if each in MARGINS]
    if keys.rule == "saturation":
        return [needed(keys.level_margin, keys)] * len(spaces)
    if keys.use != "strafe":
        return [0]
    spaces = spaces[: keys.burst_size] if keys.rule == "burst" else spaces
    reaching = ([each for each in MARGINS if reaches(shooter, number + each, space)] for space in spaces)
    return [each[0] for each in reaching if each]


def reaches(shooter, total, space):
    keys = shooter.keys
    if keys.strafe_width == "free":
        return True
    if keys.rule == "burst":
        return space <= keys.burst_steps
    level = level_of(total + 7 * keys.autofire_dice.dice // 2 + keys.autofire_dice.pips, keys.ladder)
    steps = min(max(level - (shooter.range_level if keys.counted_from == "range" else 0), 0), keys.max_steps)
    return space <= (min(steps, keys.magazine) if keys.last_shots == "capped" else steps)
