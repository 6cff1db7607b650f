"""Named fighters as users give them: in a file, as flags and in Python."""

import csv
import io
import json

import pytest

import balance
from balance.study.load import from_keywords
from tests.engine.runs import study_text
from tests.helpers import encounter_of

PARTY = {"Soldier": {"skill": "6D"}}
ENEMY = {"Trooper": {"count": 2}}


def flags(table, path="--"):
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from flags(value, f"{path}{key}.")
        else:
            yield from (path + key, value if isinstance(value, str) else json.dumps(value))


@pytest.fixture(params=["file", "flags", "python"])
def attempt(request, study, command):
    """Runs some keys one of the three ways. Gives the figures by metric, or else why they were refused."""

    def run(keys):
        if request.param == "python":
            try:
                table = balance.compare("single", **keys, trials=256, seed=1, workers=1).table
            except balance.InputError as error:
                return str(error)
            return dict(zip(table.metric, table.value, strict=True))
        if request.param == "file":
            words = ["run", study(study_text({"rule": "single"} | keys))]
        else:
            words = ["compare", "single", *flags(keys), "--seed", 1]
        status, output, messages = command(*words, "--trials", 256, "--workers", 1, "--format", "csv")
        if status:
            assert (status, output) == (2, "")
            return " ".join(messages.split())
        return {row["metric"]: float(row["value"] or "nan") for row in csv.DictReader(io.StringIO(output))}

    return run


# The keys, and what the message must hold.
REFUSED = {
    "targets": ({"targets": 3}, ["targets", "enemy.", "count"]),
    "layout": ({"layout": "X.X"}, ["layout", "spacing"]),
    "return fire": ({"return_fire": {"skill": "3D"}}, ["return_fire", "enemy."]),
    "target_scale": ({"target_scale": "walker"}, ["target_scale", "enemy.", ".scale"]),
    "a flat key on a fighter": ({"enemy": {"Trooper": {"targets": 3}}}, ["targets", "count"]),
    "an empty side": ({"enemy": {}}, ["enemy", "nobody"]),
    "a side of shared keys alone": ({"enemy": {"skill": "3D"}}, ["enemy", "nobody"]),
    "a side counted out": ({"party": {"Soldier": {"count": 0}}}, ["party", "nobody"]),
    "an unknown target": ({"party": {"Soldier": {"targeting": "Troper"}}}, ["Troper", '"Trooper"']),
    "a target on his own side": ({"party": {"Soldier": {"targeting": "Soldier"}}}, ["targeting", "Trooper"]),
    "a key that nobody can use": ({"shots": 6}, ["shots"]),
    "a key that his side can't use": ({"party": PARTY | {"rule": "spray"}, "enemy": ENEMY | {"shots": 6}}, ["shots"]),
    "a key that he can't use": ({"party": {"Soldier": {"max_steps": 1}}}, ["Soldier", "max_steps"]),
    "the other game's key": ({"party": {"Soldier": {"bennies": 1}}}, ["Soldier", "bennies"]),
    "a key of the whole fight on a fighter": ({"party": {"Soldier": {"rounds": 3}}}, ["rounds", "whole fight"]),
    "a side's key on a fighter": ({"party": {"Soldier": {"spacing": 3}}}, ["spacing", "side"]),
    "both games by rule": ({"enemy": ENEMY | {"rule": "rapid-fire"}}, ["D6", "Savage Worlds"]),
    "both games by weapon": ({"enemy": {"Trooper": {"weapon": "Gatling gun"}}}, ["D6", "Savage Worlds"]),
    "both games by character": ({"enemy": {"Trooper": {"like": "extra"}}}, ["D6", "Savage Worlds"]),
    "too many in a group": ({"enemy": {"Trooper": {"count": 101}}}, ["101", "100"]),
    "too many in a side": ({"enemy": {"A": {"count": 60}, "B": {"count": 41}}}, ["101", "100"]),
    "a dot in a name": ({"party": {"Dr. No": {"skill": "5D"}}}, ["Dr. No", "ambiguous"]),
    "advance with no distance": ({"enemy": ENEMY | {"advance": 5}}, ["advance", "distance"]),
    "a distance with no bands": ({"distance": 30}, ["Soldier", "bands"]),
}


@pytest.mark.parametrize(("keys", "cause"), REFUSED.values(), ids=REFUSED)
def test_bad_input_is_refused_with_its_cause(attempt, keys, cause):
    message = attempt({"party": PARTY, "enemy": ENEMY} | keys)
    assert isinstance(message, str)
    assert [word for word in cause if word not in message] == [], message


def test_a_party_needs_an_enemy(attempt):
    assert "the enemy has nobody" in attempt({"party": PARTY})


def test_a_hundred_may_stand_on_a_side(attempt):
    assert attempt({"party": PARTY, "enemy": {"Crowd": {"count": 100, "fires": False}}})["ammo"] == 1


SQUAD = """
[scenario]
skill = "3D"
party.Soldier = { skill = "6D" }
enemy.Trooper = { count = [2, 3] }
[[variant]]
rule = "single"
"""


def test_an_unknown_fighter_in_a_path_gets_the_nearest_name(study, command):
    tune = ("--variant", "single", "--key", "party.Solder.skill", "--metric", "p_win", "--at-least", 0.5)
    attempts = [
        ("run", study(SQUAD + 'party.Solder.skill = "5D"', "variant")),
        ("run", study('focus = { "party.Solder.skill" = "6D" }' + SQUAD, "focus")),
        ("trace", study(SQUAD), "--party.Solder.skill", "6D"),
        ("tune", study(SQUAD), *tune),
        ("compare", "single", "--party", "{ Soldier = {} }", "--enemy.T.count", 2, "--party.Solder.skill", "6D"),
    ]
    for words in attempts:
        status, _, message = command(*words, "--trials", 64)
        assert (status, "Solder" in message, "Soldier" in message) == (2, True, True), message
    with pytest.raises(balance.InputError, match=r'"Solder".*"Soldier"'):
        balance.compare({"rule": "single", "party.Solder.skill": "5D"}, party=PARTY, enemy=ENEMY)


NAMES = [
    "Old Tom",
    "Рядовой Иванов",
    "兵士",
    "قائد",
    "Zoë-2",
    "O'Hara",
    'The "Kid"',
    "<b>&",
    "skill",
    "None",
    "random",
    "7",
]


def test_a_fighters_name_is_only_text(attempt):
    def fight(names):
        party = {name: {"skill": "6D", "targeting": name} for name in names}
        return attempt({"party": party, "enemy": {name: {"strength": "3D"} for name in reversed(names)}})

    plain = {f"Plain {number}": name for number, name in enumerate(NAMES)}
    renamed = {
        ".".join(plain.get(word, word) for word in metric.split(".")): value
        for metric, value in fight(list(plain)).items()
    }
    assert fight(NAMES) == renamed


def test_a_fighter_called_random_draws_no_fire_unless_he_is_named(attempt):
    found, plain = (attempt({"party": PARTY, "enemy": ENEMY | {name: {"count": 1}}}) for name in ("random", "Plain"))
    assert found["enemy.random.p_fallen"] == plain["enemy.Plain.p_fallen"]


def test_a_trace_uses_their_names(study):
    path = study(study_text({"rule": "single", "party": {name: {} for name in NAMES}, "enemy": ENEMY}))
    story = balance.trace(path)
    assert [name for name in NAMES if f"{name}: " not in story] == []


def test_the_most_specific_key_wins_and_then_the_variants(study):
    text = """
    [scenario]
    rule = "spray"
    shots = 3
    strength = "90D"
    party = { shots = 5, A = { shots = 7 }, B = {}, C = { shots = 7 } }
    enemy = { Z = {} }
    [[variant]]
    shots = 4
    party.C.shots = 8
    """
    shots = balance.run(study(text), trials=64, workers=1).table.set_index("metric").value
    assert [shots[f"{name}.ammo"] for name in ("party.A", "party.B", "party.C", "enemy.Z")] == [7, 5, 8, 4]


@pytest.mark.parametrize(
    ("ours", "game"),
    [
        ({}, "D6"),
        ({"skill": "5D", "damage": "2d6"}, "D6"),
        ({"like": "wild card"}, "Savage Worlds"),
        ({"weapon": "Gatling gun"}, "Savage Worlds"),
        ({"toughness": 7}, "Savage Worlds"),
        ({"skill": "d8"}, "Savage Worlds"),
        ({"skill": "d6", "damage": "2d6"}, "Savage Worlds"),
    ],
)
def test_a_party_and_an_enemy_need_no_rule(ours, game):
    results = balance.compare(party={"A": ours}, enemy={"B": {"fires": False}}, trials=500, workers=1)
    table = results.table.set_index("metric")
    assert (set(table.variant), table.value.ammo) == ({"single"}, 1)
    assert ("p_kill" in table.index) == (game == "D6")


def test_nor_a_variant(command, study):
    path = study('trials = 500\n[scenario]\nparty.A.like = "hero"\nenemy.B.like = "rookie"')
    flags = command("compare", "--party.A.like", "hero", "--enemy.B.like", "rookie", "--trials", 500)
    assert flags[:2] == command("run", path)[:2] and flags[0] == 0


def test_a_variant_with_no_rule_is_of_the_others_game():
    study = from_keywords([{"name": "plain"}, "double-tap"], {"party": {"A": {}}, "enemy": {"B": {}}})
    assert study.parts[0].cells[0].encounter.game.name == "Savage Worlds"


def test_a_group_is_numbered_round_a_fighter_with_such_a_name():
    encounter = encounter_of("single", party={"A": {}}, enemy={"T": {"count": 2}, "T 1": {}})
    assert encounter.enemy.titles == ("T 2", "T 3", "T 1")
