"""The form shows any study, its controls make valid ones, and mistakes stand beside their keys."""

import tomllib

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from balance.study.rulebook import list_built_in_rules
from tests.workbench.studies import ATTACK


def typed(address, value):
    return {"do": "type", "address": address, "value": value}


@pytest.mark.parametrize("entry", list_built_in_rules(), ids=lambda entry: entry.name)
def test_every_key_of_a_rule_is_offered_with_its_help(bench, entry):
    (menu, *_) = bench.open(f'[[variant]]\nrule = "{entry.name}"').card(entry.name)["menus"]
    offered = {action["label"]: action["about"] for action in menu["actions"]}
    assert {name: offered.get(name) for name in entry.keys} == {name: key.help for name, key in entry.keys.items()}


@pytest.mark.parametrize("rule", ["standard", "rapid-fire"])
def test_each_key_starts_valid_and_its_steps_and_sweep_can_be_read(bench, rule):
    text = f'[[variant]]\nrule = "{rule}"'
    keys = next(entry for entry in list_built_in_rules() if entry.name == rule).keys
    for name, key in keys.items():
        assert bench.open(text).pick(rule, name).mistake is None, name
        field = bench.field(rule, name)
        assert field["sweep"], name
        for value in (*field["sweep"], *field["ladder"], *field["options"]):
            key.read(name, value)


@pytest.mark.parametrize(
    ("line", "control", "sweep"),
    [
        ('skill = "4d6 + 1"', "value", ["2D+1", "3D+1", "4D+1", "5D+1", "6D+1"]),
        ('Range = "Point Blank"', "choice", ["point-blank", "short", "medium", "long"]),
        ("automatic = true", "flag", ["true", "false"]),
        ("targets = 1", "value", ["1", "2", "3", "4", "5"]),
        ("magazine = 100", "value", ["25", "50", "100", "150", "200"]),
    ],
)
def test_a_key_gets_a_fitting_control_and_sweeps_with_a_click(bench, line, control, sweep):
    (field,) = bench.open(f'[scenario]\n{line}\n[[variant]]\nrule = "single"').card("Situation")["fields"]
    assert (field["control"], field["sweep"]) == (control, sweep)
    assert next(bench.edit(typed(field["address"], sweep)).updates())["figures"]["situation"][0]["key"] == field["name"]


@pytest.mark.parametrize(
    ("text", "written"),
    [("4", "4"), (" 0.5", "0.5"), ("true", "true"), ("+2", '"+2"'), ("007", '"007"'), ('"', r'"\""')],
)
def test_typed_values_are_written_as_a_person_would(bench, text, written):
    assert bench.open(ATTACK).edit(typed(["variant", 1, "max_steps"], text)).text == ATTACK.replace(
        "= 3", f"= {written}"
    )


def test_a_renamed_variant_is_renamed_in_its_checks(bench):
    bench.open(ATTACK).edit({"do": "set", "address": ["variant", 1, "name"], "value": "Ours"})
    assert bench.text == ATTACK.replace('"Mine"', '"Ours"')


def test_the_focus_gives_way_only_when_its_value_leaves_the_sweep(bench):
    assert "5D" in tomllib.loads(bench.open(ATTACK).edit(typed(["scenario", "skill", 0], "4D")).text)["focus"].values()
    assert bench.edit(typed(["scenario", "skill"], "6D")).mistake is None


@pytest.mark.parametrize(
    ("right", "wrong", "title", "name", "marked"),
    [
        ('armour = "1D"', 'armour = "1"', "Situation", "armour", '"1"'),
        ('"3D", "5D"', '"3D", "5D", "lots"', "Situation", "skill", '["3D", "5D", "lots"]'),
        ("max_steps = 3", "max_steps = -1", "Mine", "max_steps", "-1"),
        ("max_steps = 3", "max_stepz = 3", "Mine", "max_stepz", "3"),
        ("max_steps = 3", "shots = 6", "Mine", "shots", "6"),
        ("max_steps = 3", "magazine = 5\nloaded = 9", "Mine", "loaded", "9"),
        ('rule = "standard"', 'rule = "standart"', "Mine", "rule", '"standart"'),
        ("at_most = 0.8", "at_most = 80", "not too deadly", "at_most", "80"),
        ('metric = "p_down"', 'metric = "p_dwn"', "not too deadly", "metric", '"p_dwn"'),
        ("trials = 20_000", "trials = 0", "The study", "trials", "0"),
        ("seed = 7", 'baseline = "Nobody"', "The study", "baseline", '"Nobody"'),
    ],
)
def test_the_commands_message_stands_beside_its_key(bench, command, study, right, wrong, title, name, marked):
    text = ATTACK.replace(right, wrong)
    path, mistake = study(text), bench.open(text).mistake
    assert command("run", path)[2].strip().endswith(f"{path}: {mistake['message']}")
    assert bench.field(title, name)["mistake"]["message"] == mistake["message"]
    assert text[mistake["start"] : mistake["end"]] == marked


def test_a_message_that_names_no_key_stands_beside_the_last_changed(bench):
    bench.open(ATTACK.replace("20_000", "1_000_000_000")).edit(
        typed(["scenario", "armour"], [f"{n}D" for n in range(60)])
    )
    assert "past the limit" in bench.field("Situation", "armour")["mistake"]["message"]


def test_text_that_is_not_toml_has_its_line_marked_and_is_not_edited(bench):
    text = ATTACK.replace('"1D"', "1D")
    assert (bench.open(text).form, text[bench.mistake["start"] : bench.mistake["end"]]) == (None, "armour = 1D")
    assert "refusal" in bench.reply("edit", text=text, edits=[typed(["seed"], "1")])


def test_a_study_too_large_for_a_form_still_runs(bench):
    bench.open("".join(f'[[variant]]\nname = "v{number}"\nrule = "single"\n' for number in range(450)))
    assert [card["title"] for card in bench.cards()] == ["A large study"]
    assert next(bench.updates())["figures"]["sentences"]


NAMES = st.sampled_from(
    "scenario variant rules tactics check part focus party enemy return_fire where rule name skill keys let chart "  # noqa: SIM905
    "like weapon count hits from if do play game title include characters weapons X".split()
)
VALUES = st.recursive(
    st.sampled_from(["single", "4D", "", "best", "all", 3, -1.5, float("nan"), True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(NAMES, VALUES, max_size=4))
def test_any_toml_gets_a_form(bench, table):
    assert bench.open(tomli_w.dumps({"variant": [{"rule": "single"}], **table})).form
