"""The last release, which `make bench` installs in a venv of its own, to be timed beside this version."""

import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

PYTHON = Path(__file__).parents[1] / "build/release/bin/python"
BOTH = {"now": Path(sys.executable), "release": PYTHON}
ONE_CORE = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # or the spinning of idle threads counts as processor time


def run(python: Path, words: Sequence[object], env: Mapping[str, str] | None = None) -> tuple[str, float]:
    """What it prints, and how long it takes by the clock. It runs elsewhere, so that each imports its own package."""
    with TemporaryDirectory() as folder:
        start = time.perf_counter()
        done = subprocess.run(
            [python, *map(str, words)], cwd=folder, env=env, capture_output=True, check=True, text=True
        )
        return done.stdout, time.perf_counter() - start
