"""Finished cells, searches and reports are kept on disk, which changes nothing but the time."""

import os
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

import balance
from balance.engine.fight import Fight
from balance.report import build
from balance.simulate import cache
from balance.simulate.cache import FOLDER_VARIABLE, Cache

STUDY = """\
trials = 500
scenario = { skill = ["4D", "6D"], rounds = 3, targets = 2, return_fire = { skill = "3D" } }
variant = [{ rule = "single" }, { rule = "spray", shots = 6, play = "best" }]
check = [{ name = "Hits", metric = "p_hit", at_least = 0.999 }]
"""
TABLES = ("table", "curves", "medians", "distributions", "tactics")


@pytest.fixture
def fights(monkeypatch):
    """Each encounter that is played."""
    played, begin = [], Fight.__init__

    def note(fight, encounter, *more, others=(), **named):
        played.extend([encounter, *others])
        begin(fight, encounter, *more, others=others, **named)

    monkeypatch.setattr(Fight, "__init__", note)
    return played


def assert_same(results, other):
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(results, name), getattr(other, name), check_exact=True)


@pytest.mark.parametrize("effort", [{}, {"precision": 0.05}])
def test_a_second_run_rolls_nothing_and_gives_the_same_bits(study, fights, cache_folder, effort):
    plain = balance.run(study(STUDY), workers=1, **effort)
    assert not cache_folder.exists(), "Python keeps nothing unless it is asked to"
    assert_same(balance.run(study(STUDY), workers=1, cache=True, **effort), plain)
    fights.clear()
    assert_same(balance.run(study(STUDY), workers=1, cache=True, **effort), plain)
    assert fights == []


def test_after_an_edit_only_what_changed_is_rolled(study, fights):
    balance.run(study(STUDY), workers=1, cache=True)
    fights.clear()
    balance.run(study('title = "New"\n' + STUDY.replace('"6D"]', '"7D"]')), workers=1, cache=True)
    assert {str(each.first_attacker.weapon.skill) for each in fights} == {"7D"}


@pytest.mark.parametrize("change", [{"seed": 1}, {"trials": 600}, {}], ids=["seed", "trials", "source"])
def test_nothing_serves_for_another_seed_effort_or_source(fights, monkeypatch, change):
    balance.compare("burst", trials=500, cache=True)
    if not change:
        monkeypatch.setattr(cache, "digest_source", lambda: "another version")
    balance.compare("burst", **{"trials": 500} | change, cache=True)
    assert len(fights) == 2


def test_a_changed_formula_is_rolled_anew():
    def measure(bonus):
        rules = {"mine": {"damage_bonus": bonus}}
        return balance.compare("mine", rules=rules, trials=500, cache=True).table.value.tolist()

    assert measure("1D") != measure("2D")


def test_a_rule_in_python_is_never_kept(cache_folder):
    balance.rule("plain-python")(type("Plain", (balance.Rule,), {}))
    balance.compare("plain-python", trials=100, cache=True)
    assert not cache_folder.exists()


def test_a_rules_own_key_wins_over_our_word(cache_folder, command, tmp_path):
    rules = {"mine": {"keys": {"cache": 0}, "damage_bonus": "cache"}}
    assert set(balance.compare("mine", rules=rules, cache=[1, 2], trials=10).table.cache) == {1, 2}
    assert not cache_folder.exists()
    (path := tmp_path / "rules.toml").write_text('[rules.mine]\nkeys = { no_cache = 0 }\ndamage_bonus = "no_cache"')
    status, out, _ = command(
        "compare", "mine", "--include", path, "--no-cache", 1, 2, "--trials", 10, "--format", "csv"
    )
    assert (status, out.split(",")[1]) == (0, "no_cache")


@pytest.mark.parametrize(
    "damage",
    [
        lambda own, other: b"",
        lambda own, other: own[:-9],
        lambda own, other: own[:40] + bytes([own[40] ^ 1]) + own[41:],
        lambda own, other: other,
        lambda own, other: zlib.compress(b"7"),
    ],
    ids=["empty", "cut", "one bit", "another entry", "not an entry"],
)
def test_a_damaged_entry_costs_only_time(study, cache_folder, damage):
    first = balance.run(study(STUDY), workers=1, cache=True)
    contents = {path: path.read_bytes() for path in cache_folder.iterdir()}
    others = [*contents.values()]
    for place, (path, own) in enumerate(contents.items()):
        path.write_bytes(damage(own, others[place - 1]))
    assert_same(balance.run(study(STUDY), workers=1, cache=True), first)


def test_a_folder_that_cannot_be_made_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    kept = balance.compare("single", trials=100, cache=tmp_path / "file" / "cache")
    assert kept.table.equals(balance.compare("single", trials=100).table)


def test_it_keeps_within_its_limit_and_drops_what_was_used_longest_ago(tmp_path):
    (tmp_path / "mine.txt").write_bytes(bytes(500_000))
    store = Cache(tmp_path, most_bytes=200_000)
    store.write("wanted", 1)
    for number in range(200):
        store.write(number, os.urandom(5000).hex())
        assert store.read("wanted") == 1
        assert sum(path.stat().st_size for path in tmp_path.glob("*.balance-cache")) <= 200_000
    assert store.read(0) is None and store.read(199)
    assert (tmp_path / "mine.txt").exists()


def test_readers_and_writers_at_once_see_whole_entries(tmp_path):
    def use(worker):
        store = Cache(tmp_path, most_bytes=50_000)
        for number in range(150):
            store.write(number % 20, [number % 20] * 3000)
            assert store.read(key := (number + worker) % 20) in (None, [key] * 3000)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(use, range(4)))


@pytest.mark.skipif(sys.platform != "linux", reason="where the folder is differs by system")
def test_it_lives_in_the_users_cache_folder(tmp_path):
    env = {name: value for name, value in os.environ.items() if name != FOLDER_VARIABLE}
    words = [sys.executable, "-m", "balance", "compare", "single", "--trials", "10"]
    subprocess.run(words, env=env | {"XDG_CACHE_HOME": str(tmp_path)}, check=True, capture_output=True)
    assert len(list((tmp_path / "balance").iterdir())) == 1


GOAL = ("--variant", "single", "--key", "damage", "--metric", "p_down", "--at-least", "0.3")


@pytest.mark.parametrize(
    "words",
    [
        ("run",),
        ("check",),
        ("tactics",),
        ("tune", *GOAL),
        ("trace", "--variant", "spray"),
        ("report", "--format", "csv"),
        ("compare",),
    ],
    ids=lambda words: words[0],
)
def test_every_command_uses_it_unless_told_not_to(words, study, command, fights, cache_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typed = (words[0], "burst" if words[0] == "compare" else study(STUDY), *words[1:], "--trials", 500)
    without = command(*typed, "--no-cache")
    assert without[1] and not cache_folder.exists()
    assert command(*typed) == without
    fights.clear()
    assert command(*typed) == without
    assert len(fights) == (words[0] == "trace")  # the trial that it tells


@pytest.fixture
def drawn(monkeypatch):
    names, make = [], build.make_draft
    monkeypatch.setattr(build, "make_draft", lambda study, *more: names.append(study.name) or make(study, *more))
    return names


def test_an_unchanged_report_is_not_drawn_again_and_still_fails_its_check(study, command, drawn, tmp_path):
    def report(out):
        paths = [study(STUDY.replace(', play = "best"', ""), "one"), tmp_path / "two.toml"]
        status, printed, _ = command(
            "report", *paths, "--check", "--workers", 1, "--format", "md,csv", "--out", tmp_path / out
        )
        return status, printed.count("FAILS"), {path.name: path.read_bytes() for path in (tmp_path / out).iterdir()}

    study('trials = 100\nweapons = "guns.csv"\nvariant = [{ rule = "single", weapon = "Gun" }]', "two")
    (tmp_path / "guns.csv").write_text("name,damage\nGun,4D")
    first = report("a")
    assert first[:2] == (1, 1) and sorted(drawn) == ["one", "two"]
    assert report("a") == report("b") == first and len(drawn) == 2
    (tmp_path / "guns.csv").write_text("name,damage\nGun,6D")
    assert report("a") != first and drawn[2:] == ["two"]


def test_the_quick_report_is_written_before_the_slow_one_begins(study, command, tmp_path, monkeypatch):
    seen, make = {}, build.make_draft

    def look(study, *more):
        seen[study.name] = sorted(path.name for path in (tmp_path / "out").glob("*"))
        return make(study, *more)

    monkeypatch.setattr(build, "make_draft", look)
    paths = study(STUDY, "slow"), study('trials = 10\nvariant = [{ rule = "single" }]', "quick")
    _, _, said = command("report", *paths, "--workers", 1, "--format", "csv", "--out", tmp_path / "out")
    assert seen == {"quick": [], "slow": ["index.html", "quick.csv"]}
    assert f"quick is ready (1 of 2); open it from {tmp_path / 'out' / 'index.html'}" in said


def test_reports_drawn_by_workers_are_those_drawn_here(study, command, tmp_path, monkeypatch):
    idle = 'trials = 100\nscenario.firearm = [true, false]\nvariant = [{ rule = "single" }]'
    study(idle, "quick"), study(STUDY, "slow")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(build, "DRAWING_SECONDS", 0.001)  # so that the slow one's searches are shared out

    def report(workers):
        words = ("--workers", workers, "--no-cache", "--check", "--format", "md,csv", "--out", workers)
        status, printed, said = command("report", "slow.toml", "quick.toml", *words)
        files = {path.name: path.read_bytes() for path in (tmp_path / str(workers)).iterdir()}
        return status, printed.count("FAILS"), [line for line in said.splitlines() if "warning" in line], files

    assert report(2) == report(1)
    assert report(1)[2]
