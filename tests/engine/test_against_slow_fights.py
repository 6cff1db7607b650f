"""The package against simulators that roll every die and share no code with it."""

import pytest

from tests.engine.runs import assert_agrees_with_the_slow_simulator, assert_both_see_the_change
from tests.slow import d6_keys, random_fights


def without(keys, unwanted):
    return {key: value for key, value in keys.items() if key != unwanted}


def settings(fight):
    """Each key's value, and each rule alone and on either side."""
    sides = [without(fight, "return_fire"), fight.get("return_fire", {})]
    found = {(key, value) for side in sides for key, value in side.items() if key not in ("magazine", "loaded")}
    return found | {("ours", fight["rule"], "return_fire" in fight), ("theirs", sides[1].get("rule"))}


D6_FIGHTS = list(random_fights.covering(map(random_fights.d6_fight, range(400)), settings))
SAVAGE_FIGHTS = list(random_fights.covering(map(random_fights.savage_fight, range(100)), settings))


@pytest.mark.parametrize("keys", D6_FIGHTS + SAVAGE_FIGHTS, ids=lambda keys: keys["rule"])
def test_a_random_fight(keys):
    assert_agrees_with_the_slow_simulator(keys)


@pytest.mark.parametrize(
    ("fights", "choices"), [(D6_FIGHTS, random_fights.D6), (SAVAGE_FIGHTS, random_fights.SAVAGE)], ids=["d6", "savage"]
)
def test_the_random_fights_use_every_key_and_every_choice(fights, choices):
    used = set().union(*map(settings, fights))
    assert {(key, value) for key, values in choices.items() for value in values} - used == set()


def test_the_random_fights_use_every_d6_rule_alone_and_on_both_sides():
    duels = [fight for fight in D6_FIGHTS if "return_fire" in fight]
    assert {fight["rule"] for fight in D6_FIGHTS if fight not in duels} == set(d6_keys.RULES)
    assert {duel["rule"] for duel in duels} == set(d6_keys.RULES)
    assert {duel["return_fire"]["rule"] for duel in duels} == set(d6_keys.RULES)


# Nobody is hurt by fire like this, so a fight lasts and the key in question shows.
HARMLESS = {"damage": "1D", "strength": "12D"}
RETURN_SHOT = {"rule": "single", "skill": "4D", "dodge": "7D"} | HARMLESS
RETURN_AUTOFIRE = RETURN_SHOT | {"rule": "high-damage-dice-flat", "skill": "6D"}
DUEL = {"rule": "high-damage-dice-flat", "skill": "6D", "rounds": 3, "return_fire": RETURN_SHOT} | HARMLESS
COVERING_FIRE = DUEL | {"rule": "standard", "use": "suppress", "max_steps": 0, "dodge": "5D", "wild_die": "off"}
WOUNDING = {"rule": "single", "skill": "7D", "damage": "1D+16", "strength": "4D", "rounds": 2, "wild_die": "off"}
STUNNING = WOUNDING | {"damage": "1D+11", "strength": "4D", "dodge": "4D", "skill": "5D", "rounds": 4}
STRAFE = {"rule": "standard", "use": "strafe", "skill": "7D", "range": "short", "layout": "XX.XXX"}
THREE_SHOTS = {"rule": "single", "skill": "6D", "actions": 3, "rounds": 2} | HARMLESS

CRANK = {"rule": "rapid-fire", "toughness": 60, "rounds": 5}
NERVOUS = CRANK | {"rof": 1, "spirit": "d4", "wild_card": False}
CRANK_DUEL = CRANK | {"return_fire": {"rule": "rapid-fire", "toughness": 60, "max_rof": 1}}
SHAKING = {"rule": "rapid-fire", "max_rof": 1, "skill": "d12", "damage": "1d4", "toughness": 3, "rounds": 5}

# A fight, and a change to it that a slip in one subtle rule would hide or overstate.
AIMED = {
    "the defence penalty": (DUEL | {"initiative": "shooter"}, {"step_penalty": "0D"}),
    "a penalty until the next turn": (DUEL | {"initiative": "targets"}, {"penalty_lasts": "next-turn"}),
    "a penalty over two actions": (
        DUEL
        | {
            "initiative": "targets",
            "actions": 2,
            "step_penalty": "1D",
            "return_fire": RETURN_SHOT | {"actions": 3, "skill": "6D"},
        },
        {"penalty_lasts": "next-turn"},
    ),
    "a ruling in return fire is about their penalty": (
        DUEL | {"initiative": "shooter", "dodge": "7D", "return_fire": RETURN_AUTOFIRE},
        {"return_fire": RETURN_AUTOFIRE | {"penalty_lasts": "next-turn"}},
    ),
    "a burst's penalty": (DUEL | {"rule": "burst", "burst_bonus": "1D"}, {"burst_penalty": True}),
    "a separate gunner": (DUEL | {"actions": 2}, {"separate_gunner": True}),
    "a gunner behind a full dodge": (
        DUEL | {"return_fire": RETURN_SHOT | {"dodge": "1D", "dodge_mode": "full", "skill": "6D"}},
        {"separate_gunner": True},
    ),
    "the cost of dodging": (DUEL | {"max_steps": 0}, {"dodge_costs_action": False}),
    "a dodge with no dice left": (DUEL | {"step_penalty": "3D", "initiative": "shooter"}, {"difficulty": 1}),
    "pinned": (COVERING_FIRE | {"intimidation": "1D"}, {"intimidation": "9D"}),
    "rattled": (
        COVERING_FIRE | {"intimidation": "2D", "willpower": "1D+6", "rounds": 6},
        {"willpower": "1D"},
    ),
    "rattled only next round": (
        COVERING_FIRE
        | {"intimidation": "2D+1", "willpower": "1D", "initiative": "shooter", "rounds": 1}
        | {"return_fire": without(RETURN_SHOT, "dodge") | {"skill": "2D+9", "difficulty": 1}},
        {"rounds": 3},
    ),
    "covering fire pays for a miss": (
        {"rule": "standard", "skill": "8D", "cover": "9D", "miss_burns_ammo": False},
        {"use": "suppress"},
    ),
    "a strafe's width": (STRAFE, {"strafe_width": "free"}),
    "a strafe's shared damage": (STRAFE | {"strafe_width": "free", "strength": "4D"}, {"strafe_damage": "shared"}),
    "a strafing burst": (STRAFE | {"rule": "burst", "burst_steps": 9}, {"burst_size": 2}),
    "scale dice are no dodge": (
        DUEL | {"rule": "single", "dodge": "1D", "weapon_scale": "walker", "difficulty": 1},
        {"dodge_costs_action": False},
    ),
    "a wound costs the round's attacks": (
        WOUNDING | {"initiative": "targets", "return_fire": RETURN_SHOT | {"actions": 2, "skill": "6D"}},
        {"initiative": "shooter"},
    ),
    "carried pips stand another stun": (WOUNDING | {"damage": "2D+2", "strength": "1D+4"}, {"pips_carry": True}),
    "a tie stuns": (WOUNDING | {"damage": "1D", "strength": "1D"}, {"tie_stuns": False}),
    "a stun lasts into the next round": (
        # Any penalty leaves no dodge, and then the target cannot be hit.
        STUNNING | {"damage": "1D+9", "dodge": "1D", "difficulty": 99, "rounds": 8, "magazine": 1},
        {"magazine": 8},
    ),
    "harm spoils a dodge only in a duel": (
        STUNNING | {"skill": "9D", "actions": 6, "rounds": 1, "dodge_costs_action": False, "initiative": "shooter"},
        {"return_fire": without(RETURN_SHOT, "dodge")},
    ),
    "vehicle damage": (
        WOUNDING | {"damage": "1D+19", "rounds": 3},
        {"weapon_scale": "walker", "target_scale": "walker"},
    ),
    "spare magazines": (DUEL | {"magazine": 12, "rounds": 6}, {"spare_magazines": 1}),
    "dodging with an empty gun": (DUEL | {"magazine": 1, "actions": 3, "max_steps": 0}, {"spare_magazines": 0}),
    "the last shot still pays for the dodge": (
        DUEL
        | {"rule": "burst", "magazine": 3, "spare_magazines": 0, "rounds": 1, "actions": 3, "initiative": "shooter"},
        {"loaded": 0},
    ),
    "a span that outgrows the gun": (
        {"rule": "sweep", "skill": "9D", "range": "short", "layout": "XX...X", "reach": 2, "magazine": 6, "rounds": 5},
        {"magazine": 15},
    ),
    "the last shots": (DUEL | {"magazine": 2}, {"last_shots": "capped"}),
    "a sweep that shrinks": (
        {"rule": "sweep", "skill": "8D", "layout": "X.XX", "magazine": 21, "rounds": 4},
        {"spare_magazines": 0},
    ),
    "cocking": (THREE_SHOTS | {"magazine": 2}, {"single_action": True}),
    "drawing": (THREE_SHOTS, {"drawn": False}),
    "the selector": (THREE_SHOTS | {"rule": "burst"}, {"selector_action": True}),
    "duds": (NERVOUS, {"duds": False}),
    "a dud in a volley": (NERVOUS | {"max_rof": 5}, {"dud_volley": "one-class"}),
    "jams": (NERVOUS | {"rounds": 25, "skill": "d4-2", "suppression": False}, {"self_clearing": False}),
    "reloads clear duds and jams": (NERVOUS | {"self_clearing": False}, {"magazine": 12}),
    "a Wild Card's critical failure": (CRANK | {"skill": "d4+3", "max_rof": 2}, {"wild_card": False}),
    "running short": (CRANK | {"max_rof": 5, "magazine": 47}, {"shorting": "affordable"}),
    "spare hoppers": (NERVOUS | {"magazine": 10}, {"spare_magazines": 1}),
    "Shaken carries over": (SHAKING | {"target_spirit": "d12+3"}, {"target_spirit": "d4-2"}),
    "Shaken costs a turn": (
        CRANK_DUEL | SHAKING | {"target_wild_card": True, "target_spirit": "d4-2", "targets": 2},
        {"leader": "d12+3"},
    ),
    "scattering": (CRANK_DUEL | {"targets": 2, "target_spirit": "d4"}, {"suppression": False}),
    "a leader who may fall": (CRANK | {"toughness": 12, "targets": 3, "target_spirit": "d4-2"}, {"leader": "d12+3"}),
}


@pytest.mark.parametrize(("keys", "change"), AIMED.values(), ids=AIMED)
def test_a_fight_that_turns_on_one_rule(keys, change):
    assert_both_see_the_change(keys, keys | change)
