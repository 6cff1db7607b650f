"""How long the search for best play takes, and what it gains."""

import time
from collections.abc import Iterator

from balance.analysis.comparison import Comparison
from balance.analysis.tactics import list_tactics
from balance.simulate.simulator import Simulator
from balance.study.load import from_keywords

from .fight import HERO
from .lines import line

TITLE = "Best play for one hero against four, for up to ten rounds"
SECONDS = 10


def lines() -> Iterator[str]:
    plan, simulator = from_keywords([HERO | {"play": "best"}], {}).parts[0], Simulator(1)
    start = time.process_time()
    simulator.search([(plan.cells[0].encounter, plan.effort)])
    seconds = time.process_time() - start
    (found,) = list_tactics(Comparison(plan, simulator), plan.cells[0])
    what = f"the search, over {len(found.given.options)} options"
    yield line(what, f"{seconds:.1f} seconds", f"about {SECONDS} seconds", seconds <= 1.2 * SECONDS)
    wins = (found.estimate_goal(each).value for each in (found.as_listed, found.with_single_option, None))
    yield line("wins: own keys, best option, best play", ", ".join(f"{each:.1%}" for each in wins))
