"""The ten D6 rules. Each attack takes the shooter and the standing targets within reach."""

from .d6_dice import Code, roll_plain
from .d6_keys import level_of


def declared(fire, targets):
    """The shots that the gun must hold for this attack."""
    span = targets[-1].space - targets[0].space + 1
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


def needed(margin, fire):
    return max(margin - fire.recoil_gear, 0)


def single(shooter, targets):
    if shooter.roll_skill() >= targets[0].number():
        shooter.hit(targets[0], shooter.roll_damage())
    return 1


def chart(shooter, targets):
    fire = shooter.fire
    total = shooter.roll_skill()
    level = level_of(total + roll_plain(shooter.rng, fire.autofire_dice), fire.ladder)
    start = fire.range_level if fire.counted_from == "range" else 0
    steps = min(max(level - start, 0), fire.max_steps)
    if fire.last_shots == "capped":
        steps = min(steps, shooter.loaded)
    hit = spend_steps(shooter, targets, total, steps, fire.step_bonus)
    if not (hit or fire.miss_burns_ammo or fire.use == "suppress"):
        return 1
    shooter.give_up_defence((fire.step_penalty or fire.step_bonus) * steps)
    return max(roll_plain(shooter.rng, fire.step_ammo * steps), 1)


def burst(shooter, targets):
    fire = shooter.fire
    total = shooter.roll_skill()
    harder = 0 if fire.use == "damage" else fire.burst_harder
    if fire.use == "strafe":
        targets = targets[: fire.burst_size]
    spend_steps(shooter, targets, total, fire.burst_steps, fire.burst_bonus, harder)
    if fire.burst_penalty:
        shooter.give_up_defence(fire.burst_bonus * fire.burst_steps)
    return fire.burst_size


def spend_steps(shooter, targets, total, steps, bonus, harder=0):
    """Spend the steps as `use` says, and tell whether anybody was hit."""
    fire = shooter.fire
    first = targets[0]
    if fire.use == "strafe":
        if fire.strafe_width == "paid":
            targets = [target for target in targets if target.space - first.space <= steps]
        left = max(steps - (targets[-1].space - first.space), 0)
        struck = [target for target in targets if total >= target.number(harder)]
        shared = shooter.roll_damage(bonus * left) if struck and fire.strafe_damage == "shared" else None
        for target in struck:
            shooter.hit(target, shooter.roll_damage(bonus * left) if shared is None else shared)
        return bool(struck)
    hit = total >= first.number(harder)
    if fire.use == "suppress":
        # Before the damage, because willpower ignores harm from this same attack.
        shooter.intimidate(targets, bonus * steps)
        steps = 0
    if hit:
        shooter.hit(first, shooter.roll_damage(bonus * steps))
    return hit


def concentrated(shooter, targets):
    fire = shooter.fire
    margin = shooter.roll_skill() - targets[0].number()
    step = fire.margin_step * (1 if fire.automatic else fire.semi_auto_factor)
    if margin >= 0:
        tier = max(k for k in range(fire.shots // fire.shots_per_step + 1) if margin >= needed(k * step, fire))
        shooter.hit(targets[0], shooter.roll_damage(fire.step_bonus * tier))
    return fire.shots


def spray(shooter, targets):
    fire = shooter.fire
    if shooter.roll_skill(fire.step_bonus * (fire.shots // fire.shots_per_step)) >= targets[0].number():
        shooter.hit(targets[0], shooter.roll_damage())
    return fire.shots


def sweep(shooter, targets):
    fire = shooter.fire
    total = shooter.roll_skill()
    for k, target in enumerate(targets, 1):
        if total - target.number() >= needed(k * fire.margin_step, fire):
            shooter.hit(target, shooter.roll_damage())
    return declared(fire, targets)


def saturation(shooter, targets):
    fire = shooter.fire
    total = shooter.roll_skill()
    for target in targets:
        margin = total - target.number()
        if margin >= needed(fire.level_margin, fire):
            extra = fire.extra_damage if margin >= needed(fire.extra_margin, fire) else Code()
            shooter.hit(target, shooter.roll_damage(fire.level_damage + extra))
    return declared(fire, targets)


# Each returns the shots that it calls for.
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
