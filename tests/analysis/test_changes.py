import csv
from pathlib import Path

import pytest

import balance

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def saved(tmp_path):
    def save(name, *rules, seed=0, **keys):
        results = balance.compare(
            *rules, skill=["2D", "4D", "6D"], range=["short", "long"], trials=20_000, seed=seed, **keys
        )
        return results.report(tmp_path / name, "csv")[0]

    return save


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_two_seeds_list_nothing(saved, seed):
    rules = ("single", "standard", "burst", "sweep", "saturation")
    assert "None of 450 figures moved" in balance.diff(saved("old", *rules), saved("new", *rules, seed=seed))


def test_moves_and_variants_are_listed_and_names_stay_text(saved):
    odd = {"rule": "burst", "name": "=a|b <i>"}
    text = balance.diff(
        saved("old", "single", odd, "spray"), saved("new", "single", odd | {"burst_size": 4}, "sweep", seed=1)
    )
    assert "Variants added: sweep\n" in text
    assert "Variants removed: spray\n" in text
    assert "| =a\\|b &lt;i&gt; | range short, skill 4D | ammo | 3 | 4 | +1 |" in text
    assert "| single |" not in text


def test_a_csv_saved_again_by_a_european_spreadsheet_is_unchanged(saved, tmp_path):
    old = saved("old", "single", {"rule": "standard", "name": "Café"}, step_bonus=["+1", "+2"], tie_stuns=[True, False])
    spelling = {"true": "TRUE", "false": "FALSE", "+1": "1", "+2": "2"}
    with (
        old.open(encoding="utf-8-sig") as source,
        (tmp_path / "new.csv").open("w", encoding="cp1252", newline="") as target,
    ):
        rows = ([spelling.get(cell, cell.replace(".", ",")) for cell in row] for row in csv.reader(source))
        csv.writer(target, delimiter=";").writerows(rows)
    assert (
        balance.diff(old, tmp_path / "new.csv")
        == "## Balance changes\n\nNone of 720 figures moved by more than their noise.\n"
    )


def test_a_readers_own_column_and_stray_spaces_change_nothing(tmp_path):
    (tmp_path / "old.csv").write_text("variant,wild_die,metric,value,low,high\nOne shot,add,ammo,1,1,1\n")
    edited = "Variant,Wild Die,Metric,Value,Low,High,Mine\nOne\u00a0shot ,add,ammo,1,1,1,hmm\n"
    (tmp_path / "new.csv").write_text(edited, encoding="utf-8")
    assert "None of 1 figures moved" in balance.diff(tmp_path / "old.csv", tmp_path / "new.csv")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name,damage\ngun,4D\n", "not a results CSV"),
        ("value,low,high,metric,variant\n1,1,1,ammo,a\n", "out of order"),
        ("variant,metric,value,low,high\na,ammo,x,1,1\n", "row 2"),
        ("variant,metric,value,low,high\na,ammo,1,1,1\na,ammo,2,2,2\n", "row 3 repeats"),
    ],
)
def test_other_files_are_refused(tmp_path, text, cause):
    (path := tmp_path / "odd.csv").write_text(text)
    with pytest.raises(balance.InputError, match=f"odd.csv: .*{cause}"):
        balance.diff(path, path)


@pytest.mark.filterwarnings("ignore:.*is taken to have a bottomless magazine")
@pytest.mark.parametrize("name", ["format-1", "format-2"])
def test_a_stored_study_still_gives_its_stored_results(tmp_path, name):
    """Files of each released format must open, whole, for good: add files here, and never change these."""
    balance.run(STORED / f"{name}.toml", workers=1).report(tmp_path, "csv")
    for stored in (STORED / f"{name}.csv", *STORED.glob(f"{name}.*.csv")):
        rows = len(stored.read_text(encoding="utf-8").splitlines()) - 1
        text = balance.diff(stored, tmp_path / stored.name)
        assert f"None of {rows} figures moved" in text
        assert "removed" not in text


@pytest.fixture
def written(tmp_path):
    def write(name, *rules, table="table", **keys):
        results = balance.compare(*rules, **{"trials": 5000, "workers": 1, **keys})
        if table == "table":
            return results.report(tmp_path / name, "csv")[0]
        getattr(results, table).to_csv(tmp_path / f"{name}.csv")
        return tmp_path / f"{name}.csv"

    return write


def test_when_one_variant_gains_a_sweep_the_others_are_still_compared(written):
    old = written("old", "single", "burst", "standard")
    new = written("new", "single", {"rule": "burst", "burst_size": 4}, {"rule": "standard", "skill": ["3D", "5D"]})
    for text, row in ((balance.diff(old, new), "3 | 4 | +1 |"), (balance.diff(new, old), "4 | 3 | -1 |")):
        assert f"| ammo | {row}" in text
        assert "| single |" not in text
        assert "| standard |" not in text
        assert "of 30 figures moved" in text
        assert "changed: 30 (standard)" in text


def test_a_key_that_another_variant_sweeps_is_a_change_like_any_other(written):
    other = {"rule": "standard", "skill": ["3D", "5D"]}
    old, new = (written(skill, {"rule": "single", "skill": skill}, other) for skill in ("3D", "4D"))
    assert "| single | skill 3D → 4D | p_hit |" in balance.diff(old, new)


def test_a_new_sweep_that_a_variant_does_not_take_leaves_it_compared(written):
    old, new = written("old", "single", "burst"), written("new", "single", "burst", burst_size=[3, 4])
    text = balance.diff(old, new)
    assert "None of 15 figures moved" in text
    assert "changed: 30 (burst)" in text


def test_names_that_are_the_same_number_are_different_variants(written):
    first, tenth = {"rule": "single", "name": "1.1"}, {"rule": "burst", "name": "1.10"}
    both = written("both", first, tenth)
    assert "| 1.10 |  | ammo | 3 | 4 |" in balance.diff(both, written("new", first, tenth | {"burst_size": 4}))
    text = balance.diff(written("old", tenth), both)
    assert "None of 15 figures moved" in text
    assert "Variants added: 1.1\n" in text


@pytest.mark.parametrize(
    ("table", "moved"),
    [("curves", "| round 2 | p_down |"), ("medians", "| rounds_to_down |"), ("distributions", "| outcome killed |")],
)
def test_the_other_tables_can_be_compared(written, table, moved):
    old, again, new = (
        written(name, "single", rounds=3, table=table, seed=seed, strength=strength)
        for seed, (name, strength) in enumerate([("old", "5D"), ("again", "5D"), ("new", "1D")])
    )
    assert "None of" in balance.diff(old, again)
    assert moved in balance.diff(old, new)
