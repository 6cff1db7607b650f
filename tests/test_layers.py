"""Imports go one way, each game keeps to its folder, and the core needs only numpy, as a browser requires."""

import ast
import re
import subprocess
import sys
from functools import cache
from itertools import accumulate
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED_BY_GAMES = ["games.formulas", "games.common"]
GAMES = sorted({f"games.{path.parent.name}" for path in ROOT.glob("balance/games/*/*.py")} - set(SHARED_BY_GAMES))
# From the bottom up, each folder or top module by itself. It may import only from those before it, so no circle forms.
LAYERS = [
    *("errors", "english", "paths", "files", "kinds", "dice", "keys", "formula"),
    "engine",
    *(*SHARED_BY_GAMES, *GAMES, "games.registry"),
    *("listings", "imports", "search", "study", "simulate", "analysis", "wording"),
    *("report", "frames", "display", "results", "api", "workbench"),
    *("__init__", "cli", "__main__"),
]
CORE = {*LAYERS[: LAYERS.index("report")], "workbench"}
WORDS_OF_ONE_GAME = re.compile(
    r"d6|savage|dodg|magazine|reload|benn[yi]|wild.?(card|die)|ammo|ammunition|toughness|return.fire", re.IGNORECASE
)
CORE_NEEDS = {"balance", "numpy", "tomli_w", *sys.stdlib_module_names} - {"multiprocessing"}
ON_DEMAND = ("balance.simulate.pickling", "balance.simulate.workers", "balance.imports")
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in sorted((ROOT / "balance").rglob("*.py"))
}


def imports(node, at_once=False):
    """What is imported when the code runs or, `at_once`, as soon as the module is loaded."""
    match node:
        case ast.Import(names=names):
            yield from (each.name for each in names)
        case ast.ImportFrom(module=module, names=names):
            yield from (f"{module}.{each.name}" for each in names)
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            pass
        case ast.FunctionDef() if at_once:
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from imports(child, at_once)


def imported_by(module, at_once=False):
    return list(imports(ast.parse(MODULES[module].read_text(encoding="utf-8")), at_once))


def part_of(name):
    """The folder or top module that a dotted name is in. Each folder of games/ counts as one."""
    words = name.split(".")[1:]
    if words[0] != "games":
        return words[0]
    return "games.common" if words[1:] in ([], ["__init__"]) else f"games.{words[1]}"


def layer(name):
    assert part_of(name) in LAYERS, f"give balance.{part_of(name)} its place in LAYERS"
    return LAYERS.index(part_of(name))


@cache
def list_imports():
    """Each module with each name that it takes from the package, be that only for a type hint."""
    return [
        (module, name)
        for module, path in MODULES.items()
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for name in imports(node)
        if name.startswith("balance.")
    ]


def test_every_layer_is_listed_once_and_exists():
    assert sorted(LAYERS) == sorted({part_of(module) for module in MODULES})


def test_imports_go_one_way():
    upward = [
        (module, name)
        for module in MODULES
        for name in imported_by(module)
        if name.startswith("balance.") and name != "balance.__version__" and layer(name) > layer(module)
    ]
    assert upward == []


def test_the_engine_imports_no_game():
    ours = [(module, name) for module, name in list_imports() if part_of(module) == "engine"]
    assert ours
    assert [(module, name) for module, name in ours if name.startswith("balance.games")] == []


def test_the_engine_holds_no_word_of_one_game():
    found = [
        (module, line.strip())
        for module, path in MODULES.items()
        if part_of(module) == "engine"
        for line in path.read_text(encoding="utf-8").splitlines()
        if WORDS_OF_ONE_GAME.search(line)
    ]
    assert found == []


@pytest.mark.parametrize("game", GAMES)
def test_only_the_registry_the_importers_and_the_public_names_import_a_game(game):
    """So no game imports another, nor does the code that they share."""
    users = [(module, name) for module, name in list_imports() if part_of(name) == game]
    assert "games.registry" in {part_of(module) for module, _ in users}
    allowed = (game, "games.registry", "imports", "__init__")
    assert [(module, name) for module, name in users if part_of(module) not in allowed] == []


def test_the_core_loads_nothing_but_numpy():
    loaded = [module for module in MODULES if part_of(module) in CORE and not module.startswith(ON_DEMAND)]
    beyond = []
    for module in loaded:  # which grows by whatever these load
        for name in imported_by(module, at_once=True):
            steps = accumulate(name.split("."), lambda package, word: f"{package}.{word}")
            loaded += {each for step in steps for each in (step, f"{step}.__init__")} & MODULES.keys() - set(loaded)
            if name.partition(".")[0] not in CORE_NEEDS:
                beyond.append((module, name))
    assert beyond == []


BARE = """
import sys

class OnlyNumpy:
    def find_spec(self, name, *_):
        if name.partition(".")[0] not in {allowed}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyNumpy())

from balance.analysis.comparison import simulate_study
from balance.analysis.verdicts import judge
from balance.simulate.simulator import Simulator
from balance.study.load import BUILT_IN_FOLDER, from_text
from balance.wording.verdicts import say_test

study = from_text((BUILT_IN_FOLDER / "new.toml").read_text(encoding="utf-8"), trials=20_000)
(part,) = simulate_study(study, Simulator(workers=1, progress=lambda share: None))
verdict = judge(part, part.plan.checks[0])
print(verdict.outcome, say_test(verdict))
{then}
"""


@pytest.mark.parametrize(("then", "status"), [("", 0), ("import pandas", 1)], ids=["core", "pandas is really barred"])
def test_text_becomes_a_verdict_with_numpy_alone(then, status):
    code = BARE.format(allowed=CORE_NEEDS, then=then)
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert done.stdout.startswith("passes")
