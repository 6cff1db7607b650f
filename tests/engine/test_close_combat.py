"""Several weapons, positions and initiative, as a designer meets them."""

import re

import numpy as np
import pytest

import balance
from balance.dice.luck import Luck
from balance.engine.fight import Fight
from balance.study.load import from_keywords, from_text
from tests.engine.runs import figures_of, results_of, study_text
from tests.engine.test_shared_blocks import assert_one_block
from tests.helpers import encounter_of, figures, is_near
from tests.slow import random_close_fights
from tests.slow.d6_dice import Code, chance_of_margin

GRENADE = {"weapon": "fragmentation grenade", "uses": 2}
TROOPERS = {"Trooper": {"like": "stormtrooper", "count": 3}}
D6_SIDE = {
    "Jedi": {"like": "jedi"},
    "Wookiee": {"like": "wookiee"},
    "Grenadier": {"like": "grenadier", "count": 2, "ahead": -2},
}
SAVAGE_SIDE = {
    "Hero": {"like": "swordsman", "wild_attack": True},
    "Gunner": {"like": "wild card", "carries": {"grenade": GRENADE}, "with": "grenade"},
    "Spearman": {"like": "spearman", "count": 2},
}


def fight_of(hero, rule="single", trials=2000, **keys):
    return figures(rule, trials, **{"distance": 15, "rounds": 4, "party": {"Hero": hero}, "enemy": TROOPERS, **keys})


@pytest.mark.parametrize(
    ("rule", "side", "initiative"),
    [("single", D6_SIDE, "random"), ("single", D6_SIDE, "perception"), ("volley", SAVAGE_SIDE, "cards")],
)
def test_a_mirror_fight_is_even(rule, side, initiative):
    found = figures(rule, 20_000, party=side, enemy=side, distance=18, rounds=12, initiative=initiative)
    assert found.value["p_win"] > 0.3
    assert abs(found.value["p_win"] - found.value["p_loss"]) < 0.025
    assert found.value[["p_win", "p_loss", "p_draw"]].sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("hero", "keys", "words"),
    [
        ({"like": "wookiee", "with": "ax"}, {}, 'no carried weapon "ax". Did you mean "axe"'),
        ({"like": "wookiee"}, {"with": "sword"}, 'no carried weapon "sword"'),
        (GRENADE | {"damage": "5D/4D"}, {}, "has four rings, and damage .* has two codes"),
        ({"kind": "blast", "bands": "5/10/20"}, {}, "needs the edges of its rings"),
        ({"weapon": "knife", "magazine": 6}, {}, "only a gun has this key, and this is a melee weapon"),
        ({"like": "wookiee", "carries": {"axe": {"uses": 2}}}, {}, "carries.axe: uses = 2: only a blast"),
        ({"weapon": "knife", "rule": "standard"}, {}, "only a gun has a rule"),
        ({"weapon": "SMG", "damage": "STR+1D"}, {}, "only a melee weapon adds Strength"),
        ({"weapon": "SMG", "damage": "5D/4D"}, {}, "a gun has one code, or one each"),
        ({"weapon": "knife", "pace": 6}, {}, "this is a Savage Worlds key"),
        ({"weapon": "spear"}, {}, "a Savage Worlds weapon"),
        ({"weapon": "knife", "ahead": 16}, {}, "the sides start past each other"),
        ({"weapon": "SMG", "ahead": 3}, {"distance": None}, "ahead = 3: .* no `distance`"),
        (GRENADE, {"distance": None}, "is a blast, which can't be thrown in a fight with no `distance`"),
        ({"weapon": "SMG", "carries": {"bomb": GRENADE}}, {"advance": 5}, "carries.bomb is a blast.*`advance`"),
        ({"weapon": "SMG", "morale": 7}, {}, "morale is not modelled$"),
        ({"weapon": "SMG", "carries": "knife"}, {}, "carries weapons by name"),
        ({"weapon": "SMG", "carries": {"blade": "knife"}}, {}, "a weapon's name and a table of its keys"),
        ({"weapon": "SMG", "carries": {"main": {}}}, {}, "can't be called"),
        ({"like": "wookiee", "carries": {"axe": {"damge": "5D"}}}, {}, 'Did you mean "party.Hero.carries.axe.damage"'),
        ({"like": "wookiee", "carries": {"axe": {"parry": "5D"}}}, {}, "write party.Hero.parry"),
        ({"weapon": "SMG", "carries": {f"k{n}": {"weapon": "knife"} for n in range(11)}}, {}, "limit of 10"),
    ],
)
def test_a_mistake_names_its_cause(hero, keys, words):
    with pytest.raises(balance.InputError, match=words):
        fight_of(hero, **keys)


def test_a_line_that_names_nobodys_weapon_exits_2(study, command):
    keys = {
        "rule": "single",
        "distance": 9,
        "party": {"Hero": {"like": "wookiee", "tactics": "mine"}},
        "enemy": TROOPERS,
    }
    status, _, message = command("run", study(study_text(keys, {"mine": [{"with": "axes"}]})))
    assert (status, 'line 1: with = "axes"' in message, 'Did you mean "axe"' in message) == (2, True, True)


@pytest.mark.parametrize("keys", [{"weapon": "knife"}, {"stun": True}, {"parry": "4D"}])
def test_the_flat_form_says_that_they_need_names(keys):
    with pytest.raises(balance.InputError, match="needs named fighters"):
        balance.compare("single", **keys)


def test_without_a_distance_it_is_as_if_he_had_only_his_gun():
    with pytest.warns(UserWarning, match="Hero does not use his fragmentation grenade.*no `distance`"):
        found = fight_of({"like": "grenadier"}, distance=None)
    assert found.value.equals(fight_of({"like": "stormtrooper"}, distance=None).value)


def test_a_name_that_both_games_have_is_that_of_the_fights():
    party = {"Hero": {"weapon": "knife"}}
    enemies = TROOPERS, {"Soldier": {"like": "extra"}}
    made = (from_keywords([], {"party": party, "enemy": each, "distance": 0}).parts[0].cells[0] for each in enemies)
    assert [cell.get_value("party.Hero.damage") for cell in made] == ["STR+1D", "Str+d4"]


def test_every_weapon_is_still_the_guns_alone():
    swept = from_keywords(["single"], {"weapon": "all"}).parts[0].sweep.values["weapon"]
    assert (len(swept), {"bowcaster", "knife"} & {*swept}) == (28, set())


def test_a_users_rule_keeps_its_keys_of_the_new_names():
    """In a fighter's keys and in a line of tactics."""
    new = {"stun": 0, "kind": 0, "uses": 0, "parry": 0, "with": 0, "ahead": 0, "carries": 0}
    rule = {"keys": new, "needs_automatic": False, "declares": "1 + " + " + ".join(new)}
    hero = {"rule": "mine", "tactics": "lines", **dict.fromkeys(new, 1)}
    keys = {"party": {"Hero": hero}, "enemy": {"Post": {"fires": False, "strength": "30D"}}, "rounds": 2}
    table = results_of(keys, {"lines": [{"if": "round == 2", "stun": 10, "with": 100}]}, rules={"mine": rule}).table
    assert table.set_index("metric").value["ammo"] == 8 + 116


def test_a_carried_weapons_key_is_swept_by_a_flag_and_tuned(study, command):
    words = ["single", "--party.Hero.like", "wookiee", "--enemy.Thug.like", "thug", "--distance", 0, "--trials", 500]
    status, printed, _ = command(
        "compare", *words, "--party.Hero.carries.Axe.damage", "str", "STR+2D", "--format", "csv"
    )
    assert (status, "party.Hero.carries.axe.damage" in printed, ",STR+2D," in printed) == (0, True, True)
    keys = {
        "rule": "single",
        "distance": 0,
        "dodge_mode": "never",
        "party": {"Hero": {"like": "wookiee", "with": "axe"}},
    }
    path = study(study_text(keys | {"enemy": {"Post": {"fires": False}}}))
    goal = {"variant": "single", "key": "party.Hero.carries.axe.skill", "metric": "p_hit", "at_least": 0.52}
    assert chance_of_margin(Code(4, 0), 15, "add") < goal["at_least"] < chance_of_margin(Code(4, 1), 15, "add")
    assert list(balance.tune(path, **goal, trials=20_000)[goal["key"]]) == ["4D+1"]


@pytest.mark.parametrize(
    ("rule", "side", "swept"),
    [
        ("single", D6_SIDE, {"party.Wookiee.carries.axe.skill": ["3D", "7D"], "party.Jedi.move": [4, 10]}),
        ("single", D6_SIDE, {"enemy.Grenadier.ahead": [-9, 3], "enemy.Jedi.parry": ["2D", "8D"], "distance": [9, 30]}),
        ("single", D6_SIDE, {"party.Wookiee.strength": ["2D", "6D"], "enemy.Grenadier.carries.grenade.uses": [0, 3]}),
        ("volley", SAVAGE_SIDE, {"party.Gunner.carries.grenade.catches": [1, 4], "party.Hero.strength": ["d4", "d12"]}),
        ("volley", SAVAGE_SIDE, {"enemy.Spearman.wild_card": [False, True], "enemy.pace": [2, 9]}),
        ("volley", {"Hero": {"like": "swordsman"}, "Spearman": {"like": "spearman"}}, {"enemy.Spearman.count": [4, 1]}),
    ],
)
def test_cells_that_differ_in_the_new_numbers_share_a_block(rule, side, swept):
    initiative = {"single": "perception", "volley": "cards"}[rule]
    keys = {"party": side, "enemy": side, "distance": 16, "rounds": 4, "initiative": initiative}
    assert_one_block([cell.encounter for cell in from_keywords([{"rule": rule, **swept}], keys).parts[0].cells])


@pytest.mark.parametrize("make", [random_close_fights.d6_fight, random_close_fights.savage_fight])
@pytest.mark.parametrize("seed", range(6))
def test_a_trace_is_that_very_trial_of_the_bulk_run(make, seed):
    encounter = from_text(study_text(*make(seed))).parts[0].cells[0].encounter
    bulk = Fight(encounter, Luck(4, 0, 200))
    list(bulk.play())
    for trial in (0, 57, 199):
        alone = Fight(encounter, Luck(4, trial, 1), story=[])
        list(alone.play())
        assert [event.tell(*event.facts) for event in alone.story]
        for name in ("damage", "return_fire.damage", "p_melee"):
            assert np.ravel(alone.read_result(name))[0] == np.broadcast_to(bulk.read_result(name), 200)[trial]


@pytest.mark.parametrize(("parry", "better"), [("8D", "reaction"), ("1D", "never")])
def test_when_it_pays_weighs_a_parry(parry, better):
    hero, thugs = (
        {"weapon": "vibroblade", "skill": "5D", "parry": parry},
        {"Thug": {"weapon": "club", "skill": "5D", "count": 2}},
    )
    found = {
        mode: fight_of(hero | {"dodge_mode": mode}, distance=0, enemy=thugs, rounds=8).value["p_win"]
        for mode in ("when-it-pays", "reaction", "never")
    }
    assert found["when-it-pays"] >= found[better] - 0.01
    assert found[better] > min(found.values())


def test_one_with_no_attack_to_lose_takes_whichever_helps():
    thug = {"Thug": {"weapon": "lightsaber", "skill": "6D"}}
    for parry, same_as in (("9D", "reaction"), ("1D", "never")):
        chosen, fixed = (
            figures(
                "single",
                2000,
                distance=0,
                party=thug,
                enemy={"Clerk": {"fires": False, "weapon": "club", "parry": parry, **mode}},
            )
            for mode in ({}, {"dodge_mode": same_as})
        )
        assert chosen.value["hits"] == fixed.value["hits"]


@pytest.mark.parametrize(
    ("rule", "hero", "foe", "line"),
    [
        ("single", {"weapon": "hold-out blaster", "carries": {"bomb": GRENADE}}, {"count": 4}, 'with = "bomb"'),
        ("single", {"weapon": "blaster pistol", "stun_setting": True, "skill": "7D"}, {}, "stun = true"),
        (
            "volley",
            {"like": "swordsman"},
            {"parry": 9, "toughness": 9, "weapon": "sword", "ahead": 10},
            "wild_attack = true",
        ),
    ],
)
def test_best_play_finds_the_new_options_and_they_paste_back(rule, hero, foe, line, study, command):
    keys = {
        "rule": rule,
        "distance": 11,
        "party": {"Hero": hero | {"play": "best"}},
        "enemy": {"Foe": foe | {"fires": False}},
    }
    status, printed, _ = command("tactics", study(study_text(keys, trials=4096)))
    assert (status, line in printed) == (0, True), printed
    (name,) = set(re.findall(r"\[\[tactics\.(.+)\]\]", printed))
    listed = keys | {"party": {"Hero": hero | {"tactics": name.strip('"')}}}
    pasted = balance.run(study(study_text(listed, trials=4096).replace("[tactics]", "") + printed)).table
    assert pasted.set_index("metric").value["downs"] == figures_of(keys)["downs"]


def test_two_cards_in_fifty_four_are_jokers():
    hero = {"fires": False, "toughness": 1}
    encounter = encounter_of("volley", party={"Hero": hero}, enemy={"Foe": {"like": "extra"}}, initiative="cards")
    fight = Fight(encounter, Luck(1, 0, 200_000))
    list(fight.play())
    assert np.mean(fight.get_fighter(fight.us, 0).has_joker) == pytest.approx(2 / 54, abs=0.001)


def test_a_stun_blaster_drops_more_and_kills_nobody():
    lethal, stun = (fight_of({"like": "veteran", "stun": each}) for each in (False, True))
    assert stun.value["downs"] > lethal.value["downs"]
    assert is_near(stun.loc["enemy.Trooper.p_dying"], 0)
    assert lethal.value["enemy.Trooper.p_dying"] > 0.05


def test_one_who_weighs_a_parry_sees_a_trait_that_asks_for_blows():
    """The enemy whom he thinks of is somebody else in each trial."""
    enemy = {"Thug": {"like": "thug", "count": 2}, "Trooper": {"like": "stormtrooper"}}
    traits = {"slippery": {"number": "usual + 99 if melee else usual"}}
    found = fight_of({"like": "wookiee", "traits": "slippery"}, enemy=enemy, traits=traits, distance=0)
    assert found.value["enemy.Thug.downs"] == 0 < found.value["enemy.Trooper.downs"]


def test_a_trace_tells_of_surprise_and_of_the_move(study):
    keys = {"distance": 12, "party": {"Hero": {"like": "jedi"}}, "enemy": {"Thug": {"like": "thug", "surprised": True}}}
    told = balance.trace(study(study_text(keys)))
    assert "Thug is surprised, and loses this round.\nHero moves 12 m, and is in melee." in told
