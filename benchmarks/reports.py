"""The built-in reports on every core, by the clock, beside the last release's."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from balance.simulate.cache import FOLDER_VARIABLE

from . import release
from .lines import at_most, line

TITLE = "The reports that the last release also has, by the clock"
MOST_TO_FIRST = 30


def lines() -> Iterator[str]:
    listing = "from balance.study.load import BUILT_IN; print(*BUILT_IN)"
    names = release.run(release.PYTHON, ["-c", listing])[0].split()
    with TemporaryDirectory() as folder:

        def build(version: str) -> float:
            words = ["-m", "balance", "report", *names, "--out", Path(folder, version)]
            return release.run(release.BOTH[version], words, os.environ | {FOLDER_VARIABLE: f"{folder}/cache"})[1]

        before, start, cold = build("release"), time.time(), build("now")
        first = min(path.stat().st_mtime for path in Path(folder, "now").glob("*.html")) - start
        yield at_most("from cold, against the last release", cold, before, 0.5)
        yield line("the first report", f"{first:.0f} s", f"within {MOST_TO_FIRST} s", first <= MOST_TO_FIRST)
        yield at_most("with nothing changed", build("now"), before, 0.05)
