"""A flag is used or refused, and a path means what was typed."""

import subprocess
import sys
import tomllib

import numpy as np
import pytest
import tomli_w
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import balance
from balance.cli.grammar import COMMANDS, parse
from balance.study.load import _convert_for_toml, from_keywords, from_text, make_plain


@pytest.mark.parametrize(
    ("typed", "rules", "keys"),
    [
        ("single|--party.Han Solo.max-steps|2", ["single"], {"party.Han Solo.max_steps": "2"}),
        ("single|--Enemy.Штурм-Ёж_2.Count|3|5|7", ["single"], {"enemy.Штурм-Ёж_2.count": ["3", "5", "7"]}),
        ('single|--party.R2-D2|{ skill = "4D" }', ["single"], {"party.R2-D2": {"skill": "4D"}}),
        ("single|--party.rule|standard|burst", ["single"], {"party.rule": ["standard", "burst"]}),
        ("single|--level-damage=-1D|-2D|--level_damage|0", ["single"], {"level_damage": ["-1D", "-2D", "0"]}),
        ("single|--skill|4D|5D|burst|--seed|1", ["single", "burst"], {"skill": ["4D", "5D"]}),
        ("--seed|1|--skill|4D|my-rule|single", ["my-rule", "single"], {"skill": "4D"}),
        ("single|--return-fire.rule|sweep|burst", ["single", "burst"], {"return_fire.rule": "sweep"}),
        ("single|--trial|2|--from|3|--automatic", ["single"], {"trial": "2", "from": "3", "automatic": "true"}),
    ],
)
def test_how_flags_become_keys(typed, rules, keys):
    args = parse(["compare", *typed.split("|")])
    assert (args.rule, args.keys) == (rules, keys)


def test_no_new_flag_can_hide_a_users_key():
    shared = {"--trials", "--seed", "--workers"}
    released = {
        "compare": {*shared, "--precision", "--format", "--table", "--baseline", "--weapons", "--help"},
        "trace": {*shared, "--variant", "--part", "--trial"},
    }
    for name, flags in released.items():
        assert {flag for each in COMMANDS[name].arguments for flag in each.names if flag[:2] == "--"} == flags


def test_a_rules_key_wins_over_a_later_word_for_the_whole_study(command):
    @balance.rule("inclusive")
    class Inclusive(balance.Rule):
        include = balance.key(0)
        characters = balance.key(0)

    words = ["--include", 1, 2, "--characters", 3, "--trials", 10, "--format", "csv"]
    assert "\ninclusive,2,p_hit," in command("compare", "inclusive", *words)[1]


def test_a_rule_that_would_go_unused_is_refused(command):
    status, _, err = command("compare", "single", "--rule", "burst")
    assert (status, "every variant names its own rule" in err) == (2, True)
    table = balance.compare("single", {"name": "mine"}, rule="burst", trials=10).table
    assert table[table.metric == "ammo"].value.tolist() == [1, 3]


@pytest.mark.parametrize("focus", [["--focus.skill", "6D"], ["--focus", '{ skill = "6D" }']])
def test_the_focus_by_flag(focus):
    args = parse(["compare", "single", "--skill", "4D", "5D", "6D", *focus])
    assert from_keywords(args.rule, args.keys).parts[0].focus == {"skill": "6D"}


def test_a_flag_that_gives_way_says_so(command):
    status, _, err = command("compare", "single", "--trials", 10, "--seed", 1, "--seed", 2)
    assert (status, err.splitlines()[0]) == (0, "warning: --seed takes one value, so 1 gives way to 2")


TRACED = """
[scenario]
skill = ["3D", "5D"]
[[variant]]
name = "a"
rule = "spray"
shots = [6, 9]
[[variant]]
name = "b"
rule = "single"
skill = "5D"
[[variant]]
name = "c"
rule = "single"
skill = ["5D", "7D"]
"""


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--variant b --skill 3D", 'variant "b" has only 5D'),
        ("--variant c --skill 3D", 'variant "c" has only 5D, 7D'),
        ("--variant a --skill 7D", 'variant "a" has only 3D, 5D'),
        ("--variant b --shots 6", 'variant "b" does not take this key'),
        ("--variant a --skill 3D --skill 5D", "give one value"),
    ],
)
def test_a_trace_tells_the_cell_asked_for_or_none(command, study, words, said):
    status, out, err = command("trace", study(TRACED), *words.split())
    assert (status, out) == (2, "")
    assert said in err


def test_a_trace_may_name_a_variants_fixed_value(command, study):
    assert " on 5D." in command("trace", study(TRACED), "--variant", "b", "--skill", "5d6")[1]


def test_printed_csv_has_a_byte_order_mark_only_in_a_file_and_beyond_ascii(study, tmp_path):
    for name, start in (("Zoë", "\ufeffvariant,"), ("Zoe", "variant,")):
        path = study(f'trials = 10\n[[variant]]\nrule = "single"\nname = "{name}"')
        words = [sys.executable, "-m", "balance", "run", path, "--format", "csv"]
        with (tmp_path / "old.csv").open("wb") as file:
            subprocess.run(words, stdout=file, check=True)
        assert (tmp_path / "old.csv").read_text(encoding="utf-8").startswith(start)
        assert subprocess.run(words, capture_output=True).stdout.startswith(b"variant,")


def test_a_tilde_is_home_only_where_it_names_one(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    assert command("run", "~$s.toml") == (2, "", "error: ~$s.toml: there is no such file\n")
    assert command("new", "~/s")[0] == 0
    (tmp_path / "home" / "s.toml").rename("~$s.toml")
    assert command("report", "~$s.toml", "--out", "~draft", "--format", "csv", "--trials", 10)[0] == 0
    assert (tmp_path / "~draft" / "~$s.csv").exists()


@pytest.mark.parametrize("path", ["x" * 300, "to-be-made/" + "é" * 150, "y/" * 3000, "a\0b"], ids=range(4))
@pytest.mark.parametrize("words", ["run", "new", "weapons", "report armoury --trials 10 --out"])
def test_an_impossible_path_is_refused(command, words, path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, err = command(*words.split(), path)
    assert (status, "can't be used as a path" in err) == (2, True)


def test_the_text_of_a_comparison_is_the_same_study():
    @balance.rule("épée")
    class Sword(balance.Rule):
        dégâts = balance.key(1)

    variants = [
        Sword,
        {"rule": "épée", "name": 'a "b"\\\U0001f3b2', "dégâts": np.int64(3)},
        {"name": None, "rule": "burst"},
    ]
    keys = {"skill": (f"{n}D" for n in (4, 5)), "targets": np.arange(1, 3), "return_fire.skill": "3D", "dodge": None}
    study = from_keywords(variants, {**keys, "damage": balance.DieCode(4, 1)}, trials=np.int64(7), seed=3)
    first, again = (each.parts[0] for each in (study, from_text(study.text)))
    assert len(first.cells) == 12
    assert [(cell.variant, cell.encounter) for cell in again.cells] == [(c.variant, c.encounter) for c in first.cells]
    assert again.effort == first.effort


def test_fighters_names_are_written_as_typed():
    keys = {"party": {"Han Solo": {"max-steps": 2}, "R2-D2": {}}, "enemy.Dr. Évazan.count": [1, 2]}
    assert tomllib.loads(tomli_w.dumps(_convert_for_toml(make_plain(keys)))) == keys


def test_ipython_shows_bad_input_as_one_line(capsys, tmp_path):
    shell = InteractiveShell(ipython_dir=str(tmp_path), config=Config(HistoryManager={"enabled": False}))
    try:
        shell.run_cell("import balance; balance.compare('singel')")
    finally:
        shell.restore_sys_module_state()
    assert capsys.readouterr().out == 'InputError: variant 1: there is no rule "singel". Did you mean "single"?\n'
