"""Print every benchmark, each figure beside its target."""

from . import attack, best_play, certainty, fight, formulas, reading, small_cells, startup, volley, workbench


def main() -> None:
    print("One core, processor time. Races give the best of several runs, growth the mean. Trust the ratios.")
    for benchmark in (attack, certainty, small_cells, fight, best_play, formulas, volley, reading, startup, workbench):
        print(f"\n{benchmark.TITLE}")
        for line in benchmark.lines():
            print(line, flush=True)


if __name__ == "__main__":
    main()
