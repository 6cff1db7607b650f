import pytest

import balance
from balance.games.d6.attack import find_damage
from balance.listings.armoury import list_built_in_weapons
from balance.study.load import load
from tests.helpers import encounter_of, first_fighters, scenario_of

CLEAN = """title = "Café – été"
trials = 500
[scenario]
skill = ["4D+2", "3D-1"]
range = "point-blank"
[[variant]]
rule = "high-damage-dice"
wild_die = "drop"
"""
TYPED = """Title = "Café – été"
trials = 5e2
[Scenario]
SKILL = ["4d6 + 2", "3D – 1", "4D +2"]
range = "Point Blank"
[[Variant]]
rule = "High Damage Dice"
wild-die = "DROP"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_study_as_typed_and_saved_on_windows(study, tmp_path, encoding):
    (path := tmp_path / "windows.toml").write_bytes(TYPED.replace("\n", "\r\n").encode(encoding))
    assert load(path).title == "Café – été"
    assert balance.run(path).table.equals(balance.run(study(CLEAN)).table)


def test_only_the_variants_are_required(study):
    (part,) = load(study('[[variant]]\nrule = "single"')).parts
    assert (part.effort.trials, part.effort.seed, part.baseline) == (1_000_000, 0, "single")


def test_sweeps_cross_and_pair_with_the_baseline_in_the_same_combination():
    capped = {"rule": "standard", "max_steps": [0, 2]}
    table = balance.compare("single", "spray", capped, skill=["4D", "6D"], shots=[3, 6], trials=500).table
    assert list(table) == [
        "variant",
        "skill",
        "shots",
        "max_steps",
        "metric",
        "value",
        "low",
        "high",
        "diff",
        "diff_low",
        "diff_high",
        "note",
    ]
    rows = table[table.metric == "p_down"]
    assert rows.variant.value_counts().to_dict() == {"standard": 8, "single": 4, "spray": 4}
    base = rows[rows.variant == "single"].groupby("skill").value.first()
    assert rows["diff"].tolist() == pytest.approx((rows.value - rows.skill.map(base)).tolist())


def test_a_variant_wins_over_the_scenario_and_both_over_the_weapon():
    variant = {"rule": "single", "layout": "X.X", "magazine": 3}
    scenario = scenario_of(encounter_of(variant, targets=5, weapon="SMG", damage="2D"))
    assert (scenario.layout, scenario.magazine, str(scenario.damage), scenario.firearm) == ("X.X", 3, "2D", True)


def test_return_fire_inherits_the_range_and_the_rulings_and_nothing_else():
    keys = {"range": "long", "wild_die": "off", "last_shots": "capped", "skill": "9D", "difficulty": 3}
    encounter = encounter_of("single", **keys, return_fire={"rule": "standard"})
    theirs, rule = scenario_of(encounter, "enemy"), encounter.enemy.members[0].usual.rule
    assert (theirs.number, theirs.wild_die, rule.last_shots) == (20, "off", "capped")
    assert str(theirs.skill) == "4D"


def test_at_a_distance_each_side_has_its_own_weapons_range():
    encounter = encounter_of("single", weapon="sniper rifle", distance=50, return_fire={"weapon": "blaster pistol"})
    assert (scenario_of(encounter).range, scenario_of(encounter, "enemy").range) == ("short", "long")


@pytest.mark.parametrize(
    ("keys", "number", "damage"),
    [
        ({"distance": 2.9}, 5, "6D"),
        ({"distance": 3}, 10, "6D"),
        ({"distance": 10}, 10, "6D"),
        ({"distance": 11}, 15, "5D"),
        ({"distance": 60}, 20, "4D"),
        ({"distance": 11, "range_mod": "moderate"}, 10, "6D"),
        ({"distance": 75, "range_mod": "heroic", "damage_mod": "heroic"}, 20, "5D+2"),
        ({"distance": 60, "range_step": 1}, 30, "4D"),
        ({"range": "long", "hightech_armour": True}, 20, "3D"),
    ],
)
def test_a_shotgun_by_distance(keys, number, damage):
    encounter = encounter_of("single", weapon="Shotgun", **keys)
    scenario, (shooter, target) = scenario_of(encounter), first_fighters(encounter)
    assert (scenario.number, str(scenario.damage_code)) == (number, damage)
    assert (shooter.range_number, str(find_damage(shooter, target))) == (number, damage)


def test_every_built_in_weapon_fires():
    tables = [balance.compare(rule, weapon="all", rounds=2, trials=200).table for rule in ("single", "rapid-fire")]
    fired = [name for table in tables for name in table.weapon[(table.metric == "hits") & (table.value > 0)]]
    assert fired == [weapon.name for weapon in list_built_in_weapons() if weapon.in_all]


@pytest.mark.parametrize(
    "weapon", [each for each in list_built_in_weapons() if not each.in_all], ids=lambda each: each.name
)
def test_every_other_built_in_weapon_hits(weapon):
    sides = {"party": {"Hero": {"weapon": weapon.name}}, "enemy": {"Post": {"fires": False}}}
    table = balance.compare("single" if weapon.game == "D6" else "volley", **sides, distance=4, trials=200).table
    assert table.set_index("metric").value["damage"] > 0


def test_a_study_sweeps_its_own_sheet_and_explains_a_row_left_out(study, tmp_path):
    (tmp_path / "guns.csv").write_text(
        "name,damage,range,ammo\nWasp,3D,3-10/30/60,9\nHornet,6D,3-10/30/60,9\nOdd,12,3-10/30/60,6\n"
    )
    text = 'weapons = "guns.csv"\ntrials = 500\n[[variant]]\nrule = "standard"\nweapon = '
    with pytest.warns(UserWarning, match="Odd is left out: row 4"):
        assert balance.run(study(text + '"all"')).table.weapon.unique().tolist() == ["Wasp", "Hornet"]
    with pytest.raises(balance.InputError, match=r"row 4.*dice or pips"):
        balance.run(study(text + '"odd"'))


ONE, SAVAGE = '[[variant]]\nrule = "single"\n', '[[variant]]\nrule = "rapid-fire"\n'
BAD = {
    "": "there are 0 variants",
    "[[variant]]\nname = 'x'": "no rule is given",
    '[[variant]]\nrule = "standrd"': 'Did you mean "standard"',
    '[[variants]]\nrule = "single"': 'Did you mean "variant"',
    "variant = [1]": "expected a table",
    ONE + ONE: 'two variants are called "single"',
    ONE + SAVAGE: "damage does not compare across games",
    ONE + 'return_fire = { rule = "rapid-fire" }': "damage does not compare across games",
    ONE + 'skill = "4d8"': 'skill = "4d8": D6 rolls only six-sided dice',
    ONE + "skill = 12": "skill = 12: a bare 12 could be dice or pips",
    ONE + "skill = 4D": 'go in quotes, as in skill = "4D+2"',
    ONE + "skill = “4D”": "straight quotes",
    ONE + "skill = []": "an empty list",
    ONE + 'skill = [["4D"]]': "expected a die code",
    ONE + 'armor = "1D"': 'Did you mean "armour"',
    ONE + "shots = 3": "its rule does not take this key, which belongs to concentrated, spray",
    '[[variant]]\nrule = "burst"\nmax_steps = 1': "its rule does not take this key",
    "[scenario]\nshots = 3\n" + ONE: "no variant's rule takes this key",
    "[scenario]\ntrials = 3\n" + ONE: "move it to the top",
    'skill = "4D"\n' + ONE: "belongs under [scenario]",
    'baseline = "none such"\n' + ONE: "there is no variant",
    "trials = 0\n" + ONE: "trials = 0: expected a whole number from 1",
    "trials = true\n" + ONE: "expected a whole number",
    "trials = 1e12\n" + ONE: "to 1,000,000,000",
    "seed = -1\n" + ONE: "seed = -1",
    "trials = 5\nprecision = 0.1\n" + ONE: "keep one",
    'weapons = "missing.csv"\n' + ONE: "missing.csv",
    ONE + 'range = "far"': "one of point-blank, short, medium, long",
    ONE + 'layout = ".X"': "starts and ends with X",
    ONE + 'layout = "XX"\ntargets = 1': "disagree",
    ONE + "targets = 101": "from 1 to 100",
    ONE + "rounds = 201": "from 1 to 200",
    ONE + "magazine = 5\nloaded = 6": "above magazine = 5",
    ONE + 'weapon = "blaster rifel"': 'Did you mean "blaster rifle"',
    ONE + 'weapon = "Gatling gun"': "a Savage Worlds weapon",
    ONE + "distance = 10": "no range bands",
    ONE + "return_fire = { return_fire = {} }": "only two sides",
    ONE + "return_fire = { rounds = 2 }": "for the whole fight",
    ONE + 'return_fire = { skil = "3D" }': 'Did you mean "return_fire.skill"',
    ONE + 'return_fire = { skill = "3d8" }': "return_fire: skill",
    ONE + 'name = "bell\\u0007"': "control character",
    ONE + f"difficulty = {list(range(1, 1000))}\nmagazine = {list(range(1, 1000))}": "past the limit of 20,000",
    ONE + "#" * 1_000_001: "limit of 1 MB",
    "x = " + "[" * 5000: "nested too deeply",
    '[[variant]]\nrule = "spray"\nshots = 1000\nshots_per_step = 1': "past the limit of 500D",
    SAVAGE + 'skill = "d7"': "there is no d7",
    SAVAGE + 'skill = "4D"': "that is a D6 die code",
    SAVAGE + 'spirit = "2d6"': "one trait die",
    SAVAGE + "rof = 4": "above max_rof = 3",
    SAVAGE + "max_rof = 7": "from 1 to 6",
    SAVAGE + 'dodge = "3D"': "this is a D6 key",
}


@pytest.mark.parametrize(("text", "cause"), BAD.items(), ids=BAD.values())
def test_bad_input_names_the_file_and_the_cause_before_any_simulating(study, command, monkeypatch, text, cause):
    monkeypatch.delattr("balance.simulate.job.tally_block")
    status, out, err = command("run", study(text, "faulty"))
    assert (status, out) == (2, "")
    assert "faulty.toml" in err
    assert cause in err
