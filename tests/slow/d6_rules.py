"""The ten D6 rules. Each takes the shooter and the targets that he engages, and returns the shots it calls for."""

from .d6_attack import Attack
from .d6_dice import NOTHING, roll_plain
from .d6_keys import level_of


def declared(fire, spaces):
    """The shots that the gun must hold for this attack on targets in these spaces."""
    span = spaces[-1] - spaces[0] + 1
    match fire.rule:
        case "burst":
            return fire.burst_size
        case "concentrated" | "spray":
            return fire.shots
        case "sweep":
            return fire.shots_per_space * span
        case "saturation":
            return fire.level_shots * max(span, fire.min_spaces)
    return 1


def suits_the_gun(fire):
    if fire.rule == "burst":
        return getattr(fire, "fire", None) not in ("semi", "bolt", "single")
    return fire.automatic or fire.rule in ("single", "concentrated")


def begins_at_the_first(fire):
    return fire.rule in ("sweep", "saturation") or fire.use in ("strafe", "suppress")


def needed(margin, fire):
    return max(margin - fire.recoil_gear, 0)


def single(shooter, targets):
    attack = Attack(shooter, targets)
    if attack.hits(targets[0]):
        attack.strike(targets[0])
    return 1


def chart(shooter, targets):
    fire = shooter.keys
    attack = Attack(shooter, targets)
    level = level_of(attack.total + roll_plain(shooter.rng, fire.autofire_dice), fire.ladder)
    start = shooter.range_level if fire.counted_from == "range" else 0
    steps = min(max(level - start, 0), fire.max_steps)
    if fire.last_shots == "capped":
        steps = min(steps, shooter.weapon.loaded)
    hit = spend_steps(attack, targets, steps, fire.step_bonus)
    if not (hit or fire.miss_burns_ammo or fire.use == "suppress"):
        return 1
    shooter.give_up_defence((fire.step_penalty or fire.step_bonus) * steps)
    return max(roll_plain(shooter.rng, fire.step_ammo * steps), 1)


def burst(shooter, targets):
    fire = shooter.keys
    if fire.use == "strafe":
        targets = targets[: fire.burst_size]
    harder = 0 if fire.use == "damage" else fire.burst_harder
    attack = Attack(shooter, targets, harder=harder)
    spend_steps(attack, targets, fire.burst_steps, fire.burst_bonus)
    if fire.burst_penalty:
        shooter.give_up_defence(fire.burst_bonus * fire.burst_steps)
    return fire.burst_size


def spend_steps(attack, targets, steps, bonus):
    """Spend the steps as `use` says, and tell whether anybody was hit."""
    fire = attack.shooter.keys
    first = targets[0]
    if fire.use == "strafe":
        if fire.strafe_width == "paid":
            targets = [target for target in targets if target.space - first.space <= steps]
        left = max(steps - (targets[-1].space - first.space), 0)
        struck = [target for target in targets if attack.hits(target)]
        shared = attack.roll_damage(struck[0], bonus * left) if struck and fire.strafe_damage == "shared" else None
        for target in struck:
            attack.strike(target, bonus * left, shared)
        return bool(struck)
    hit = attack.hits(first)
    if fire.use == "suppress":
        # Before the damage, because willpower ignores harm from this same attack.
        attack.intimidate(targets, bonus * steps)
        steps = 0
    if hit:
        attack.strike(first, bonus * steps)
    return hit


def concentrated(shooter, targets):
    fire = shooter.keys
    attack = Attack(shooter, targets)
    step = fire.margin_step * (1 if fire.automatic else fire.semi_auto_factor)
    if attack.hits(targets[0]):
        margin = attack.margin(targets[0])
        tier = max(k for k in range(fire.shots // fire.shots_per_step + 1) if margin >= needed(k * step, fire))
        attack.strike(targets[0], fire.step_bonus * tier)
    return fire.shots


def spray(shooter, targets):
    fire = shooter.keys
    attack = Attack(shooter, targets, bonus=fire.step_bonus * (fire.shots // fire.shots_per_step))
    if attack.hits(targets[0]):
        attack.strike(targets[0])
    return fire.shots


def sweep(shooter, targets):
    fire = shooter.keys
    attack = Attack(shooter, targets, first_needs=needed(fire.margin_step, fire))
    for k, target in enumerate(targets, 1):
        if attack.hits(target, needed(k * fire.margin_step, fire)):
            attack.strike(target)
    return declared(fire, [target.space for target in targets])


def saturation(shooter, targets):
    fire = shooter.keys
    to_hit = needed(fire.level_margin, fire)
    attack = Attack(shooter, targets, first_needs=to_hit)
    for target in targets:
        if attack.hits(target, to_hit):
            extra = fire.extra_damage if attack.margin(target) >= needed(fire.extra_margin, fire) else NOTHING
            attack.strike(target, fire.level_damage + extra)
    return declared(fire, [target.space for target in targets])


ATTACKS = {
    "single": single,
    "standard": chart,
    "high-damage-pips": chart,
    "high-damage-dice": chart,
    "high-damage-dice-flat": chart,
    "burst": burst,
    "concentrated": concentrated,
    "spray": spray,
    "sweep": sweep,
    "saturation": saturation,
}
