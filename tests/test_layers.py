"""Imports go one way, and the core needs only numpy, so that it can run in a browser."""

import ast
import subprocess
import sys
from itertools import accumulate
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# From the bottom up. A module may import from its own layer and from those below.
LAYERS = [
    {"errors", "english", "paths", "files", "kinds", "keys", "dice", "formula"},
    {"engine"},
    {"games"},
    {"house", "imports", "study", "search", "listings", "wording"},
    {"simulate"},
    {"analysis"},
    {"report", "frames"},
    {"display"},
    {"api", "results", "workbench"},
    {"cli", "__init__", "__main__"},
]
CORE = set().union(*LAYERS[:6], {"workbench"})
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


def layer(name):
    part = name.split(".")[1]
    places = [number for number, each in enumerate(LAYERS) if part in each]
    assert places, f"give balance.{part} its place in LAYERS"
    return places[0]


def test_imports_go_one_way():
    upward = [
        (module, name)
        for module in MODULES
        for name in imported_by(module)
        if name.startswith("balance.") and name != "balance.__version__" and layer(name) > layer(module)
    ]
    assert upward == []


def test_the_core_loads_nothing_but_numpy():
    loaded = [module for module in MODULES if module.split(".")[1] in CORE and not module.startswith(ON_DEMAND)]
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

from balance.analysis.comparison import simulated
from balance.analysis.verdicts import judge
from balance.simulate.simulator import Simulator
from balance.study.load import BUILT_IN_FOLDER, from_text

study = from_text((BUILT_IN_FOLDER / "new.toml").read_text(encoding="utf-8"), trials=20_000)
(part,) = simulated(study, Simulator(workers=1, progress=lambda share: None))
verdict = judge(part, part.plan.checks[0])
print(verdict.outcome, verdict.test)
{then}
"""


@pytest.mark.parametrize(("then", "status"), [("", 0), ("import pandas", 1)], ids=["core", "pandas is really barred"])
def test_text_becomes_a_verdict_with_numpy_alone(then, status):
    code = BARE.format(allowed=CORE_NEEDS, then=then)
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert done.stdout.startswith("passes")
