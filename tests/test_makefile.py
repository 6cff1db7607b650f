"""`make report`, with stand-ins for Python, pip and the command, so that nothing is installed."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pytestmark = pytest.mark.skipif(not shutil.which("make") or os.name != "posix", reason="needs make and a Unix shell")
# Asked whether it is new enough, it gives its status. Asked for a venv, it makes one with a copy of itself.
PYTHON = """#!/bin/sh
[ "$1" = -c ] && exit {status}
rm -rf .venv; mkdir -p .venv/bin; cp "$0" .venv/bin/python
echo '#!/bin/sh' > .venv/bin/pip
printf '#!/bin/sh\\nshift 5; for study; do echo "$study"; done' > .venv/bin/balance
chmod +x .venv/bin/*
"""


@pytest.fixture
def make(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    for name, status in (("new", 0), ("old", 1)):
        (tmp_path / name).write_text(PYTHON.format(status=status))
        (tmp_path / name).chmod(0o755)
    (tmp_path / "reports").mkdir()
    return lambda python: subprocess.run(
        ["make", "-s", "report", f"PYTHON=./{python}"], cwd=tmp_path, capture_output=True, text=True
    )


@pytest.mark.parametrize("names", [[], ["Bob's $5 (v2).toml", "my rule.toml"]])
def test_each_study_arrives_whole(make, tmp_path, names):
    for name in [*names, "~$open in an editor.toml"]:
        (tmp_path / "reports" / name).touch()
    done = make("new")
    assert (done.returncode, sorted(done.stdout.splitlines())) == (0, [f"reports/{name}" for name in names])


def test_the_workbench_says_that_it_needs_npm(make, tmp_path):
    (tmp_path / "workbench").mkdir()
    (tmp_path / "workbench/package.json").touch()
    words = [shutil.which("make"), "-s", "workbench"]
    done = subprocess.run(words, cwd=tmp_path, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert (done.returncode, "npm, which comes with Node.js" in done.stderr) == (2, True)


def test_too_old_a_python_is_refused_and_its_venv_replaced(make, tmp_path):
    assert "Python 3.11 or newer is needed" in make("old").stderr
    assert not (tmp_path / ".venv").exists()
    subprocess.run(["./old", "-m", "venv"], cwd=tmp_path, check=True)
    assert make("new").returncode == 0
    assert (tmp_path / ".venv/bin/python").read_text() == (tmp_path / "new").read_text()
