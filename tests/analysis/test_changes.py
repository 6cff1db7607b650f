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
        ("variant,metric,value,low,high\na,ammo,x,1,1\n", "row 2"),
        ("variant,metric,value,low,high\na,ammo,1,1,1\na,ammo,2,2,2\n", "row 3 repeats"),
    ],
)
def test_other_files_are_refused(tmp_path, text, cause):
    (path := tmp_path / "odd.csv").write_text(text)
    with pytest.raises(balance.InputError, match=f"odd.csv: .*{cause}"):
        balance.diff(path, path)


def test_a_stored_study_still_gives_its_stored_results(tmp_path):
    """Files of format 1 must open, whole, for good: add files here, and never change these."""
    fresh = balance.run(STORED / "format-1.toml").report(tmp_path, "csv")[0]
    rows = len((STORED / "format-1.csv").read_text(encoding="utf-8").splitlines()) - 1
    text = balance.diff(STORED / "format-1.csv", fresh)
    assert f"None of {rows} figures moved" in text
    assert "removed" not in text
