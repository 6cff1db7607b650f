"""A D6 fighter: his dodge, his points, and the harm that he has taken."""

from functools import cache
from typing import Any, Self

import numpy as np

from balance.dice.codes import NO_DICE, DieCode, PerTrial
from balance.dice.luck import Purpose
from balance.dice.pools import Array
from balance.engine.character import RoundPlan
from balance.engine.fighter import Fighter
from balance.engine.per_trial import (
    anywhere,
    both,
    either,
    everywhere,
    larger,
    no,
    one_of,
    ones,
    smaller,
    values_of,
    varies,
    where,
)
from balance.engine.side import Side
from balance.engine.state import Column
from balance.engine.turn import Turn
from balance.games.d6 import harm, story, track
from balance.games.d6.dice import fixed, roll, roll_dice
from balance.games.d6.scenario import SCALES, D6Scenario, D6Settings

_MODES = ("never", "reaction", "higher", "when-it-helps", "when-it-pays", "full")
NEVER, REACTION, HIGHER, WHEN_IT_HELPS, WHEN_IT_PAYS, FULL = range(len(_MODES))
UNROLLED, NO_DICE_LEFT = -1, -2
MOST_POINTS = {"attack": 2, "dodge": 5, "resistance": 5}  # on one roll


def _ground(side: Side) -> D6Settings:
    """The rulings of the fire that a side is under."""
    settings: D6Settings = side.foes.rulings
    return settings


def _track(side: Side) -> track.HarmTrack:
    settings = _ground(side)
    stacking = "body-points" if settings.harm == "body-points" else settings.stacking
    return track.harm_track(stacking, settings.wound_costs_attacks)


@cache
def _names_of_levels(vehicles: frozenset[bool]) -> list[str]:
    """For a side of characters, of vehicles or of both. A level that none of them has gets no name."""
    levels = (
        [name] * (False in vehicles) + [harm.VEHICLE.get(level, "")] * (True in vehicles)
        for level, name in enumerate(harm.CHARACTER)
    )
    return [" or ".join(dict.fromkeys(filter(None, words))) for words in levels]


class D6Fighter(Fighter):
    # A state of the harm track.
    harm = Column(np.int16, lambda each: track.UNHURT_VEHICLE if each.vehicle else 0, kept_as=np.uint8)
    stuns = Column(np.int16, kept_as=np.uint8)
    body = Column(np.int32, lambda each: each.most_body_points)
    rattled, rattled_next = Column(bool), Column(bool)
    drawn = Column(bool, lambda each: each.drawn)
    selected, cocked = Column(bool), Column(bool)
    character_points = Column(np.int16, lambda each: each.character_points)
    force_points = Column(np.int16, lambda each: each.force_points)
    forceful = Column(bool)  # he has spent a Force Point on this round
    guard = Column(np.int8)  # how he dodges in this round
    dodge_cost = Column(np.int16, kept_as=np.int8)  # dice off that dodge, for his other actions
    penalty_dice, penalty_pips = Column(np.int32), Column(np.int32)  # autofire's, off his dodge
    dodge = Column(np.int16, UNROLLED)  # the roll that stands...
    dodge_scale, dodge_points = Column(np.int16), Column(np.int16)  # ...and the scale dice and points that are in it

    @classmethod
    def begin_round(cls, side: Side) -> None:
        super().begin_round(side)
        side.state.move(cls.rattled_next, cls.rattled)
        side.state.reset(cls.forceful, cls.guard, cls.dodge_cost, cls.dodge, cls.dodge_scale, cls.dodge_points)
        if side.rulings.penalty_lasts == "round":
            side.state.reset(cls.penalty_dice, cls.penalty_pips)
        if side.state.touched(cls.harm):
            for states in side.state.whole(cls.harm):  # row by row, since numpy widens what it looks up to 8 bytes
                states[:] = _track(side).next_round(states)

    def declare(self, line: RoundPlan, actions: int, acts: PerTrial, fighting: PerTrial) -> None:
        me, settings = self.character, _ground(self.side)
        if me.force_points and (line.force_point or not me.lines):
            able = line.force_point or no(self.beyond)
            self._call_on_the_force(both(both(fighting, able), self.force_points > 0))
        guard = _MODES.index(line.dodge_mode) if me.dodge or settings.dodging.static else NEVER
        if not self.side.under_fire:
            return
        if settings.dodging.static:
            self.guard = guard if guard in (HIGHER, FULL) else REACTION
        elif guard:
            if actions and not me.separate_gunner and self.side.foes.under_fire:
                self.dodge_cost = where(acts, actions - 1 + self.side.rulings.dodge_costs_action)
            self.guard = where(self._dodging_helps(), guard) if guard == WHEN_IT_HELPS else guard

    def begin_turn(self) -> Self:
        if self.side.rulings.penalty_lasts == "next-turn":
            self.penalty_dice = self.penalty_pips = 0
        return self

    # Harm.

    @property
    def wounds(self) -> PerTrial:
        return _track(self.side).wounds(self.harm)

    @property
    def stunned(self) -> PerTrial:
        return _track(self.side).stunned(self.harm)

    @property
    def reeling(self) -> PerTrial:
        return self.harm & track.REELING > 0

    @property
    def dice_lost_to_wounds(self) -> PerTrial:
        return 0 if self.character.vehicle else self.wounds

    @property
    def hindrance(self) -> DieCode:
        """What wounds, stuns and covering fire take off skill rolls."""
        return DieCode.of_dice(self.harm & track.DICE_LOST) + DieCode.of_dice(ones(self.rattled))

    def resist(self, scenario: D6Scenario, what: Purpose, damage: Array, hit: PerTrial) -> tuple[DieCode, PerTrial]:
        """His code against a hit, and its total."""
        vehicle, strength = self.own("vehicle"), self.own("strength")
        armour_alone = both(scenario.harm == "body-points", no(vehicle))
        body = either(armour_alone, NO_DICE, strength + either(vehicle, NO_DICE, self.by_the_force(strength)))
        code = scenario.settled(body + self.own("armour") + scenario.smaller_than(self.own("scale_dice")))
        if scenario.resistance == "fixed":
            return code, fixed(code)
        total = roll(self.turn, what, code, scenario.damage_wild_die)
        if anywhere(armour_alone):
            total = either(both(armour_alone, code.dice <= 0), fixed(code), total)
        if anywhere(wants := both(hit, self.wants_to_spend("resistance"))):
            short = damage - total - self.own("spend_below") + 1
            total = total + self.spend_points("resistance", what, where(both(wants, no(self.down)), short))[0]
        return code, total

    def suffer(
        self, scenario: D6Scenario, damage: Array, resistance: PerTrial, hit: PerTrial, shooter: Fighter
    ) -> PerTrial:
        """Take one hit where `hit`, and return its result."""
        harm_track, before = _track(self.side), self.harm
        result = self._result(scenario, damage, resistance, hit)
        self.harm = after = harm_track.after(before, result)
        self.note_hurt()
        down, killed = harm_track.starts[harm.KNOCKED_OUT], harm_track.starts[harm.KILLED]
        self.falls(both(after >= down, before < down), shooter)
        if anywhere(dies := both(after >= killed, before < killed)):
            shooter.scores("kills", dies)
            self.scores_himself("p_killed", dies)
        if self.side.state.touched(D6Fighter.dodge):
            self._spoil_dodge(after & track.DICE_LOST > before & track.DICE_LOST)
        return result

    def _result(self, scenario: D6Scenario, damage: Array, resistance: PerTrial, hit: PerTrial) -> PerTrial:
        net, vehicle = damage - resistance, self.own("vehicle")
        if scenario.harm == "chart":
            result = track.by_chart(net, scenario.damage_chart, scenario.tie_stuns)
        elif scenario.harm == "multiples":
            result = track.by_multiples(damage, resistance)
        else:
            self.body = left = larger(self.body - where(hit, larger(net, 0)), 0)
            result = track.by_body_points(left, self.own("most_body_points"))
        if anywhere(vehicle):
            result = either(vehicle, track.by_chart(net, track.BOOKS_CHART, scenario.tie_stuns), result)
        result = where(hit, result)
        if scenario.stacking == "star-wars" and scenario.harm != "body-points" and not everywhere(vehicle):
            turn, stun = self.turn.around(both(result == harm.STUNNED, no(vehicle)))
            if stunned := self.during(turn):
                stunned.stuns = stuns = stunned.stuns + ones(stun)
                knocked_out = both(stun, stuns >= scenario.settled(stunned.own("strength")).dice)
                result = either(turn.put(self.turn, knocked_out, False), harm.KNOCKED_OUT, result)
        return result

    def flinch(self, rattled: PerTrial, pinned: PerTrial) -> None:
        self.rattled_next = one_of(self.rattled_next, rattled)
        self.ducks(pinned)

    def condition(self) -> str:
        hurt = _track(self.side).states[np.asarray(self.harm).item()]
        return harm.VEHICLE[hurt.level] if hurt.vehicle else harm.CHARACTER[hurt.level]

    @classmethod
    def census(cls, side: Side) -> dict[str, int]:
        states = side.state.whole(cls.harm)[:, side.block.counted]
        at_least = [states.size, *(int(np.count_nonzero(states >= start)) for start in _track(side).starts[1:]), 0]
        names = _names_of_levels(frozenset(each.vehicle for each in side.characters))
        return {name: at_least[level] - at_least[level + 1] for level, name in enumerate(names) if name}

    # Points.

    def _call_on_the_force(self, spends: PerTrial) -> None:
        self.forceful = spends
        self.force_points -= ones(spends)
        self.scores_himself("points_spent", spends)
        self.only(spends).report(story.force_point, self)

    def by_the_force(self, code: DieCode) -> DieCode:
        """What a Force Point adds to one of his own codes."""
        again: DieCode = code * ones(self.forceful)
        return again

    def wants_to_spend(self, use: str) -> PerTrial:
        wants = self.own(f"spends_on_{use}")
        return both(both(wants, self.character_points > 0), no(self.forceful)) if anywhere(wants) else False

    def spend_points(self, use: str, what: Purpose, short: PerTrial, added: PerTrial = 0) -> tuple[PerTrial, PerTrial]:
        """Add dice to a roll, one at a time, while they could still make up what it is short by.

        Returns what they came to, and how many there were.
        """
        points, gained, spent = self.character_points, np.zeros(len(self.turn), np.int16), 0
        for number in range(MOST_POINTS[use]):
            could_add = 6 * (smaller(points, MOST_POINTS[use] - added) - spent)
            if not anywhere(spends := (short - gained >= 1) & (short - gained <= could_add)):
                break
            die = roll_dice(self.turn.only(spends), ("point", *what, number), 1, "add")
            gained[spends] += die
            spent = spent + ones(spends)
            self.report(story.character_point, self, use, die)
        if varies(spent):
            self.character_points = points - spent
            self.scores_himself("points_spent", spent)
        return gained, spent

    def attack_code(self, scenario: D6Scenario) -> DieCode:
        """With his Force Point and his aim, and before scale, the rule's bonus and any penalty."""
        own = scenario.skill + self.by_the_force(scenario.skill)
        return own + scenario.accuracy + DieCode.of_dice(ones(self.aimed))

    # Dodging.

    @property
    def pays_to_dodge(self) -> PerTrial:
        """Whether a dodge takes 1D off his attacks. With a separate gunner, the one who dodges does not fire."""
        two_sided = self.side.under_fire and self.side.foes.under_fire
        costs = two_sided and self.side.rulings.dodge_costs_action and not _ground(self.side).dodging.static
        return costs and both(self.own("fires"), no(self.own("separate_gunner")))

    def dodge_code(self, rulings: D6Settings) -> DieCode:
        """After every penalty, and before any dice for scale."""
        own = self.own("dodge_code")
        code = own + self.by_the_force(own) - DieCode(self.penalty_dice, self.penalty_pips)
        return rulings.settled(
            code if rulings.dodging.static else code - self.hindrance - DieCode.of_dice(self.dodge_cost)
        )

    def dodge_helps(self, rulings: D6Settings, code: DieCode, scale: PerTrial, number: PerTrial) -> PerTrial:
        """Whether the dodge's worth, 3.5 a die, gives a higher number than the range does."""
        twice_its_worth = where(code.dice > 0, 7 * (code.dice + scale) + 2 * code.pips)
        return 2 * rulings.dodging.under_a_reaction(number) + twice_its_worth > 2 * number

    def _dodging_helps(self) -> PerTrial:
        settings, helps = _ground(self.side), False
        code = self.dodge_code(settings)
        for scale, (number, present) in self.side.foes.remember(self.turn.purpose[1], _threats).items():
            dice = max(0, scale - self.character.scale_dice)
            number, present = (self.turn.of_all(each) for each in (number, present))
            helps = one_of(helps, both(present, self.dodge_helps(settings, code, dice, number)))
        return helps

    def penalise(self, penalty: DieCode) -> None:
        if self.side.under_fire and (self.character.dodge or _ground(self.side).dodging.static):
            self.penalty_dice = self.penalty_dice + penalty.dice
            self.penalty_pips = self.penalty_pips + penalty.pips
            self._spoil_dodge(penalty.in_pips > 0)

    def _spoil_dodge(self, mask: PerTrial) -> None:
        """In a two-sided fight, a dodge is rolled again once a penalty has come."""
        if self.side.foes.under_fire:
            self.only(mask).dodge = UNROLLED


def _threats(side: Side) -> dict[int, Any]:
    """For each scale of weapon, the lowest range number among those who could fire it, and whether anybody could."""
    threats: dict[int, Any] = {}
    for place, me in enumerate(side.characters):
        fighter = D6Fighter(side, place, Turn(side.block, ()))
        if me.fires:
            able, number = no(one_of(fighter.down, one_of(fighter.dry, fighter.out_of_range))), 0
            for distance, there in values_of(fighter.distance):
                number = number + where(there, side.scenario(me, distance).number)
            lowest, present = threats.get(SCALES[fighter.character.weapon_scale], (number, False))
            lowest = either(both(able, one_of(no(present), number < lowest)), number, lowest)
            threats[SCALES[fighter.character.weapon_scale]] = lowest, one_of(present, able)
    return threats
