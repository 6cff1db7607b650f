"""Print every benchmark, or those named, each figure beside its target."""

import sys
from importlib import import_module

NAMES = "attack certainty small_cells fight sweeps best_play formulas traits close_combat "
NAMES += "volley reading startup workbench reports"


def main() -> None:
    print("One core, processor time. Races give the best of several runs, growth the mean. Trust the ratios.")
    for name in sys.argv[1:] or NAMES.split():
        benchmark = import_module(f"benchmarks.{name}")
        print(f"\n{benchmark.TITLE}")
        for line in benchmark.lines():
            print(line, flush=True)


if __name__ == "__main__":
    main()
