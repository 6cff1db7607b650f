"""D6 Firearms: the attack roll earns steps, which buy damage, strafing or covering fire."""

from dataclasses import replace

from balance.dice.codes import NO_DICE, Code, CodeOrCount, DieCode, PerTrial
from balance.engine.per_trial import larger, smaller
from balance.games.d6.rule import Aim, Attack, Fire, Rule
from balance.games.d6.scenario import ADDED, ROLLED, D6Scenario
from balance.keys import key
from balance.kinds import Whole

PER_STEP = Code(most=10, modifier=True)
USES = ("damage", "strafe", "suppress")


class Stepped(Rule):
    """What the steps buy, for the charts and for burst."""

    use: str = key("damage", "What the steps buy.", choices=USES, options=USES)
    intimidation: DieCode = key("3D", "The shooter's roll for covering fire.", kind=ROLLED)
    willpower: DieCode = key("2D", "Each target's roll against covering fire.", kind=ROLLED)
    strafe_width: str = key(
        "paid",
        "Strafing goes as far as the steps pay for, or covers the whole span free.",
        choices=("paid", "free"),
        ruling=True,
    )
    strafe_damage: str = key(
        "separate", "Strafed targets get a damage roll each, or share one.", choices=("separate", "shared"), ruling=True
    )
    selector_action: bool = key(False, "Moving the fire selector takes an action before the first attack.", ruling=True)

    def spend(self, attack: Attack, steps: PerTrial, step_bonus: DieCode) -> Fire:
        hit = attack.margin >= 0
        if self.use == "damage":
            return Fire(hit=hit, bonus=step_bonus * steps, steps=steps)
        if self.use == "suppress":
            first, threat = attack.rank == 1, self.intimidation + step_bonus * steps
            return Fire(hit=hit & first, at=first, steps=steps, intimidation=threat, willpower=self.willpower)
        reached = attack.standing if self.strafe_width == "free" else attack.standing & (attack.space <= steps)
        left_over = larger(steps - (attack.space * reached).max(axis=0), 0)
        shared = self.strafe_damage == "shared"
        return Fire(hit=hit & reached, at=reached, bonus=step_bonus * left_over, steps=steps, shared_damage=shared)


class Chart(Stepped):
    """The four autofire charts, which differ only in `counted_from` and `step_bonus`."""

    counted_from: str = key("range", "The level that steps are counted from.", choices=("range", "very-easy"))
    step_bonus: DieCode = key("+1", "The bonus for each step.", kind=PER_STEP)
    step_penalty: DieCode | None = key(None, "Dodge lost for each step.", kind=PER_STEP, unset="as step_bonus")
    step_ammo: DieCode = key("1D", "Shots for each step: plain dice, or a fixed count.", kind=CodeOrCount(10, True))
    max_steps: int | None = key(
        None, "The shooter takes at most this many steps.", kind=Whole(0, 100), options=(None, 0, 1, 2)
    )
    autofire_dice: DieCode = key("0D", "The Autofire specialisation: plain dice for counting steps only.", kind=ADDED)
    miss_burns_ammo: bool = key(True, "Steps cost shots and defence even on a miss.", ruling=True)
    last_shots: str = key(
        "full-bonus",
        "Steps stand even when the gun runs dry paying for them, or are capped at the shots in it.",
        choices=("full-bonus", "capped"),
        ruling=True,
    )

    def aim(self) -> Aim:
        return Aim(targets=1 if self.use == "damage" else None, automatic=True, selector=self.selector_action)

    def fire(self, attack: Attack) -> Fire:
        steps = self.steps(attack)
        fire = self.spend(attack, steps, self.step_bonus)
        if not self.miss_burns_ammo and self.use != "suppress":
            steps = steps * fire.hit.any(axis=0)
        shots = larger(attack.dice(self.step_ammo * steps, "ammunition"), 1)
        return replace(fire, shots=shots, penalty=(self.step_penalty or self.step_bonus) * steps)

    def steps(self, attack: Attack) -> PerTrial:
        total = attack.roll
        if self.autofire_dice != NO_DICE:
            total = total + attack.dice(self.autofire_dice, "the Autofire specialisation")
        start = attack.scenario.range_level if self.counted_from == "range" else 0
        steps = attack.scenario.levels.levels_above(start, total)
        if self.max_steps is not None:
            steps = smaller(steps, self.max_steps)
        return smaller(steps, attack.loaded) if self.last_shots == "capped" else steps


class Burst(Stepped):
    burst_size: int = key(3, "Shots in a burst.", low=1)
    burst_steps: int = key(2, "The steps that a burst always has.", high=20)
    burst_bonus: DieCode = key("+1", "The bonus for each of them.", kind=PER_STEP)
    burst_harder: int = key(5, "Added to each number when a burst strafes or suppresses.", high=100)
    burst_penalty: bool = key(False, "A burst's steps cost defence too.", ruling=True)

    def aim(self) -> Aim:
        return Aim(
            targets={"damage": 1, "strafe": self.burst_size, "suppress": None}[self.use],
            shots=self.burst_size,
            difficulty=0 if self.use == "damage" else self.burst_harder,
            selector=self.selector_action,
        )

    def unavailable(self, scenario: D6Scenario) -> str:
        return "" if scenario.bursts or scenario.automatic else "needs a weapon that can fire a burst"

    def fire(self, attack: Attack) -> Fire:
        fire = self.spend(attack, self.burst_steps, self.burst_bonus)
        return replace(fire, penalty=self.burst_bonus * self.burst_steps) if self.burst_penalty else fire
