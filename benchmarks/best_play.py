"""How long the search for best play takes, and what it finds, beside the last release's."""

import json
from collections.abc import Iterator
from statistics import fmean

from . import release
from .fight import HERO
from .lines import at_most, line

TITLE = "Best play for one hero against four, for up to ten rounds"
SEEDS = range(5)
# Only the public interface, which both versions have. A trace is the search and one trial.
PROGRAM = """
import json, sys, time, tomli_w, balance
with open("hero.toml", "w") as file:
    file.write(tomli_w.dumps({"seed": int(sys.argv[2]), "variant": [json.loads(sys.argv[1])]}))
balance.trace("hero.toml", trials=1)
start = time.process_time()
balance.trace("hero.toml")
print(time.process_time() - start, balance.run("hero.toml", workers=1).tactics.value[0])
"""


def lines() -> Iterator[str]:
    found: dict[str, list[list[float]]] = {name: [] for name in release.BOTH}
    for seed in SEEDS:
        for name, python in release.BOTH.items():
            words = ["-c", PROGRAM, json.dumps(HERO | {"play": "best"}), seed]
            printed, _ = release.run(python, words, release.ONE_CORE)
            found[name].append(list(map(float, printed.split())))
    (now, wins), (before, won) = (map(fmean, zip(*each, strict=True)) for each in found.values())
    yield at_most("the search, against the last release", now, before, 0.5)
    yield line(f"wins with it, over {len(SEEDS)} seeds", f"{wins:.1%} (the last release: {won:.1%})")
