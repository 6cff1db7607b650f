"""Traits as a designer meets them: who has which, what is refused, and what is said of them."""

import json
import pickle
import re
import warnings

import cloudpickle
import pytest

import balance
from balance.analysis.comparison import Comparison
from balance.games.registry import GAMES
from balance.report.document import Table
from balance.report.section import Medium, SectionContext
from balance.report.sections import traits as section
from balance.simulate.simulator import Simulator
from balance.study.load import from_keywords, from_text
from balance.study.traits import TraitBook
from tests.engine.runs import results_of
from tests.helpers import encounter_of, figures
from tests.slow import random_fights, random_parties

D6, SAVAGE = GAMES
FIGHT = """
[scenario]
rule = "single"
rounds = 4
party.Hero = { like = "veteran" }
enemy.Trooper = { like = "stormtrooper", count = 2 }
"""
HIDE = '[traits.hide]\nabout = "Thick."\nkeys = { thickness = "1D" }\nresistance = "usual + thickness"\n'


def list_traits(text):
    (cell,) = from_text(text).parts[0].cells
    return {his.name: [each.name for each in his.traits] for his in cell.encounter.characters}


def test_they_add_up_in_order_and_a_variants_replace_the_scenarios():
    text = HIDE + FIGHT + 'traits = "mook"\nenemy.traits = "Combined Fire!"\n[[variant]]\ntraits = "half soak"\n'
    assert list_traits(text + 'enemy.Trooper.traits = "none / HIDE, half_soak"\nparty.traits = "none"') == {
        "Hero": ["half-soak"],
        "Trooper": ["half-soak", "combined-fire", "hide"],
    }


def test_each_works_on_what_the_one_before_gave():
    traits = {"more": {"damage": "usual + 1D"}, "twice": {"damage": "2 * usual"}}
    for given, damage in (("more/twice", "8D"), ("twice/more", "7D")):
        changed = figures({"rule": "single", "traits": given}, traits=traits, damage="3D", trials=2000)
        assert changed.value.equals(figures("single", damage=damage, trials=2000).value)


def test_a_studys_own_hides_a_built_in_one():
    own = figures({"rule": "single", "traits": "mook"}, traits={"Mook": {"result": "0"}}, trials=500)
    assert own.value["p_down"] == 0 < own.value["p_hit"]


def make_identity(game, keys):
    lacking = {"net"} if "multiples" in str(keys) or "1e" in str(keys) else set()
    lacking |= {"result"} if "body-points" in str(keys) else set()
    return {"same": {"game": game.name, **dict.fromkeys(game.fighter.steps.keys() - lacking, "usual")}}


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("game", "make"),
    [
        (D6, lambda seed: (random_fights.d6_fight(seed), None)),
        (D6, random_parties.d6_party),
        (SAVAGE, lambda seed: (random_fights.savage_fight(seed), None)),
        (SAVAGE, random_parties.savage_party),
    ],
)
def test_one_whose_every_step_is_usual_gives_the_very_same_bits(game, make, seed):
    keys, tactics = make(seed)
    with_it = results_of(keys | {"traits": "same"}, tactics, 600, traits=make_identity(game, keys))
    assert with_it.table.value.equals(results_of(keys, tactics, 600).table.value)


@pytest.mark.parametrize(
    ("trait", "words"),
    [
        ('resistence = "usual"', 'trait "mine": unknown step "resistence". Did you mean "resistance"?'),
        ('resistance = "usual - strenght"', r'trait "mine": resistance: .*Did you mean "strength"\?'),
        ('attack = "usual + margin"', 'attack: .*"margin" can be used only in `damage`'),
        ('attack = "usual + rolled(1D)"', "attack: .*rolled.* can be used only in `damage`"),
        ('number = "usual + 1D"', "number: .*is a die code"),
        ('net = "usual / 2"', "net: .*//.*ROUNDDOWN"),
        ('soak = "usual + 1"', 'only Savage Worlds has this step.*game = "savage"'),
        ('about = "Nothing."', "it changes no step"),
        ('keys = { usual = 1 }\nnet = "usual"', "each step's own value"),
        ('keys = { skill = 1 }\nnet = "usual + skill"', "can't be a key"),
        ('game = "savage"\nsoak = "1"', "it is a Savage Worlds trait, and the fight is D6"),
        ('attack = "usual * 1000"', "attack: .*past the limit"),
    ],
)
def test_a_mistake_names_its_cause(trait, words, study, command):
    path = study(f'[traits.mine]\n{trait}\n{FIGHT}traits = "mine"\n[[variant]]\n')
    status, _, message = command("run", path, "--trials", 100)
    assert status == 2
    assert re.search(words, message, re.DOTALL), message


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"traits": "half-sock"}, 'no trait "half-sock". Did you mean "half-soak"'),
        ({"traits": "dodge"}, "it is a Savage Worlds trait"),
        ({"traits": "mook", "edition": "open-d6-body-points"}, "result: .* has no such step"),
        ({"traits": {"hide": {"keys": {"by": 1}, "net": "by"}}, "by": 2}, "belongs to the trait hide, which nobody"),
    ],
)
def test_giving_the_wrong_one(keys, words):
    with pytest.raises(balance.InputError, match=words):
        balance.compare("single", **keys)


def list_warnings(path):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        _ = balance.run(path, trials=300).table
    return [str(each.message) for each in caught]


@pytest.mark.parametrize(
    ("formula", "given", "words"),
    [
        ("usual + 1D", "mine", None),
        ("usual + 1D", "none", 'nobody has the trait "mine"'),
        ("IF(round > 9, usual + 1D, usual)", "mine", 'trait "mine" changed nothing in any trial'),
        ("usual + (NOT(round) > 3)", "mine", 'trait "mine": attack: .*a spreadsheet would read'),
    ],
)
def test_warnings(formula, given, words, study):
    found = list_warnings(study(f'[traits.mine]\nattack = "{formula}"\n{FIGHT}traits = "{given}"\n[[variant]]\n'))
    assert [bool(re.search(words, each)) for each in found] == [True] * bool(words)


@pytest.mark.parametrize(
    "text",
    [
        '[rules.mine]\nhits = "NOT(margin) > 3"\n[[variant]]\nrule = "mine"',
        '[[tactics.mine]]\nif = "NOT(round) > 3"\n[[variant]]\nrule = "single"\ntactics = "mine"',
    ],
)
def test_rules_and_tactics_are_warned_of_a_spreadsheets_reading_too(text, study):
    assert any(re.search('"mine".*a spreadsheet would read', each) for each in list_warnings(study(text)))


def test_a_cap_in_dice_on_a_rules_bonus_is_pips():
    rules = {name: {"damage_bonus": f"min(margin // 3, {cap})"} for name, cap in (("a", "2D"), ("b", "6"))}
    a, b = (figures(name, rules=rules, skill="10D", trials=2000).value for name in rules)
    assert a.equals(b)


def test_a_key_is_set_for_a_fighter_swept_tuned_and_checked(study):
    text = HIDE + '[[check]]\nmetric = "party.Hero.p_fallen"\nat_most = 0.9\n' + FIGHT + 'traits = "hide"\n'
    results = balance.run(study(text + '[[variant]]\nparty.Hero.thickness = ["0D", "3D"]\n'), trials=2000)
    bare, thick = results.table.query("metric == 'party.Hero.p_fallen'").value
    assert thick < bare / 3
    assert set(results.checks.verdict) == {"passes"}
    goal = {"variant": "single", "key": "party.Hero.thickness", "metric": "party.Hero.p_fallen", "at_most": bare / 2}
    (needed,) = balance.tune(study(text + "[[variant]]\n"), **goal, trials=2000)["party.Hero.thickness"]
    assert re.fullmatch(r"[12]D(\+\d)?", needed)


def test_included_and_given_by_flags(study, command):
    words = ["compare", "single", "--include", study(HIDE), "--traits", "hide", "--thickness", "1D", "2D"]
    status, printed, _ = command(*words, "--trials", 500, "--seed", 1, "--format", "json")
    found = [row["value"] for row in json.loads(printed) if row["metric"] == "p_down"]
    assert (status, found) == (
        0,
        [pytest.approx(figures("single", 500, armour=each).value["p_down"]) for each in ("1D", "2D")],
    )


def test_a_trace_tells_each_change(study):
    told = balance.trace(study(FIGHT + 'traits = "half-soak, combined-fire"\n[[variant]]\n'))
    assert re.search(r"combined-fire changes Trooper 1's attack from \dD to \dD\+2\.", told)
    assert re.search(r"half-soak changes Trooper \d's resistance from 3D to 2D\.", told)


def test_an_encounter_with_traits_travels_and_has_its_own_digest():
    made = [
        encounter_of(
            {"rule": "single", "traits": "mine", "by": by}, traits={"mine": {"keys": {"by": 1}, "net": formula}}
        )
        for formula, by in (("usual + by", 1), ("usual + by", 2), ("usual - by", 1))
    ]
    assert len({each.digest for each in made}) == 3
    assert [pickle.loads(cloudpickle.dumps(each)).digest for each in made] == [each.digest for each in made]


def test_workers_give_the_same_bits():
    one, two = (balance.compare("single", traits="half-soak", trials=400_000, workers=count).table for count in (1, 2))
    assert one.equals(two)


def test_the_choice_to_dodge_sees_them():
    """A dodge of 2D is no use at medium range, and one of 8D is."""
    keys = {
        "rounds": 3,
        "party": {"Hero": {"skill": "7D", "dodge": "2D"}},
        "enemy": {"Foe": {"count": 3, "skill": "5D"}},
    }
    given = figures({"party.Hero.traits": "nimble"}, 2000, traits={"nimble": {"dodge": "usual + 6D"}}, **keys)
    assert given.value.equals(figures({"party.Hero.dodge": "8D"}, 2000, **keys).value)
    assert given.value["return_fire.hits"] < figures("single", 2000, **keys).value["return_fire.hits"] / 2


def test_best_play_sees_them():
    """Only a second action can hit, and nobody would take one otherwise."""
    traits = {"slow": {"attack": "IF(action = 2, 9D, 0D)"}}
    found = figures({"rule": "single", "traits": "slow", "play": "best"}, 1000, traits=traits, skill="2D")
    assert found.value["p_hit"] > 0.9


def list_rows(*rules, **keys):
    part = Comparison(from_keywords(rules, keys, trials=100).parts[0], Simulator(1))
    tables = (each for each in section.build(SectionContext(part, Medium.REPORT)) if isinstance(each, Table))
    return [row for table in tables for row in (table.columns, *([cell.text for cell in row] for row in table.rows))]


def test_a_report_says_who_has_what_and_works_it():
    sides = {"party": {"Hero": {}}, "enemy": {"Boss": {}, "Thug": {}}}
    rows = list_rows("single", {"name": "gritty", "traits": "half-soak", "enemy.Thug.traits": "mook"}, **sides)
    assert ["half-soak", "Only half of Strength resists damage.", "Everybody, under gritty."] in rows
    assert ["mook", "Any wound puts him down.", "Thug, under gritty."] in rows
    assert ["With half-soak", "1D", "2D", "2D", "3D", "3D"] in rows
    assert ["With mook", "unhurt", "stunned", "incapacitated", "incapacitated", "mortally wounded", "killed"] in rows


@pytest.mark.parametrize("trait", TraitBook().every, ids=lambda each: each.name)
def test_each_built_in_one_is_listed_and_can_be_copied(trait, command, tmp_path):
    assert trait.name in command("rules")[1]
    assert trait.text in command("rules", trait.name.upper())[1]
    assert command("new", tmp_path / "mine", "--from", trait.name)[0] == 0
    status, printed, message = command("run", tmp_path / "mine.toml", "--trials", 1000)
    assert (status, f"my-{trait.name}" in printed, "warning" in message) == (0, True, False), message
