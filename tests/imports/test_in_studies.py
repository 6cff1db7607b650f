from pathlib import Path

import pandas as pd
import pytest

import balance
from balance.study.load import load

HERE = Path(__file__).parent
EFFORT = {"trials": 2000, "seed": 5, "workers": 1}
FIGHT = {"rounds": 4, "distance": 45}


def fight(rule, party, enemy, **keys):
    return balance.compare(rule, party={"A": party}, enemy={"B": enemy | {"count": 2}}, **FIGHT | EFFORT | keys).table


@pytest.mark.parametrize(
    ("file", "rule", "name", "typed"),
    [
        (
            "d6-short.txt",
            "single",
            "survey SCOUT",
            'skill = "4D+2", dodge = "4D", strength = "2D+2", armour = "+2", damage = "5D+1", magazine = 8,'
            ' bands = "25/70/200", character_points = 3, force_points = 1',
        ),
        (
            "od6s-actor.json",
            "standard",
            "Convoy escort",
            'skill = "4D+1", dodge = "3D+1", strength = "2D+2", armour = "1D+1", damage = "5D", magazine = 30,'
            ' bands = "25/60/200", character_points = 6, force_points = 1',
        ),
        (
            "savage-blocks.txt",
            "rapid-fire",
            "River captain",
            'skill = "d8+1", spirit = "d10", vigor = "d8", toughness = 8, armour = 2, wild_card = true, bennies = 2,'
            ' damage = "2d8", ap = 2, max_rof = 3, magazine = 40, bands = "36.6/73.2/146.4", mounted = false',
        ),
    ],
)
def test_importing_gives_the_same_bits_as_typing(study, file, rule, name, typed):
    def run(top, keys):
        sides = f"party.A = {{ {keys} }}\nenemy.B = {{ {keys}, count = 2 }}"
        text = f'{top}\n[scenario]\nrounds = 4\ndistance = 45\n{sides}\n[[variant]]\nrule = "{rule}"'
        return balance.run(study(text), **EFFORT).table

    with pytest.warns(UserWarning):
        imported = run(f"characters = '{HERE / 'characters' / file}'", f'like = "{name}"')
    pd.testing.assert_frame_equal(imported, run("", typed), check_exact=True)
    assert 0 < imported.set_index("metric").value["p_win"] < 1


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_studys_weapon_replaces_his_own_and_with_neither_he_never_fires():
    file = HERE / "characters" / "d6-short.txt"
    trooper = {"like": "stormtrooper"}
    own = {"skill": "4D+2", "dodge": "4D", "strength": "2D+2", "armour": "+2", "character_points": 3, "force_points": 1}
    gun = {"weapon": "heavy repeating blaster"}
    imported = fight("single", {"like": "Survey scout"} | gun, trooper, characters=file)
    pd.testing.assert_frame_equal(imported, fight("single", own | gun, trooper), check_exact=True)
    unarmed = fight("single", trooper, {"like": "Cargo loader"}, characters=file).set_index("metric").value
    assert unarmed["party.A.p_fallen"] == 0


def test_the_flag_and_its_warnings(command):
    sides = ("--party.A.like", "Dock guard", "--enemy.B.like", "rookie")
    file = HERE / "characters" / "d6-blocks.txt"
    status, printed, said = command("compare", "single", "--characters", file, *sides, "--trials", 100, "--workers", 1)
    assert (status, "single" in printed) == (0, True)
    assert "Dock guard: armour is 1D against energy" in said


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_swept_weapon_without_bands_is_unavailable_at_a_distance():
    sheet = HERE / "sheets" / "book-list.csv"
    table = balance.compare("single", weapons=sheet, weapon="all", distance=20, **EFFORT).table
    assert table[table.value.isna() & (table.metric == "p_hit")].weapon.tolist() == ["Hull Laser"]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("rule", "sheet"), [("single", "item-folder"), ("rapid-fire", "savage-table.tsv")])
def test_every_imported_weapon_can_be_fired(rule, sheet):
    table = balance.compare(rule, weapons=HERE / "sheets" / sheet, weapon="all", distance=10, **EFFORT).table
    assert (table[table.metric == "p_hit"].value > 0).all()
    assert table.weapon.nunique() >= 3


def test_a_rules_own_key_named_characters_wins():
    @balance.rule("crowded")
    class Crowded(balance.Rule):
        characters: int = balance.key(1, "Shots for each of them.")

        def fire(self, attack):
            return balance.Fire(hit=attack.margin >= 0, shots=self.characters)

    table = balance.compare(Crowded, characters=4, **EFFORT).table
    assert table.set_index("metric").value["ammo"] == 4


def test_the_example_says_what_was_assumed(command):
    example = HERE.parents[1] / "reports" / "pasted-party.toml"
    status, _, said = command("run", example, "--trials", 100, "--workers", 1)
    assert (status, "Port sergeant: armour is" in said) == (0, True)
    lineup = {each.name: each for each in load(example).parts[0].cells[0].form.lineup}
    assert any("2D against physical harm" in note.words for note in lineup["Sergeant"].notes)
