"""One D6 attack: the package against simulators that roll each die."""

from collections.abc import Iterator

import numpy as np

from .attack_rivals import with_d20, with_numba, with_numpy
from .growth import NOISE, tenfold_trials
from .lines import at_least, line, speed
from .race import PLAIN, TUNED, Answer, check, numpy_rivals, package, race

TITLE = "One high-damage-dice attack: 6D skill, medium range, 5D against 3D"
ATTACK = {"rule": "high-damage-dice", "skill": "6D", "range": "medium", "damage": "5D", "strength": "3D"}
TRIALS = 10_000_000


def generator_alone(trials: int) -> Answer:
    """Only draw an attack's four 16-bit numbers: skill, damage, resistance and shots."""
    generator, block = np.random.PCG64DXSM(2), 16_384
    for done in range(0, trials, block):
        generator.random_raw(min(block, trials - done))
    return {}


def lines() -> Iterator[str]:
    rates, answers = race(
        {
            "balance": (package(**ATTACK), TRIALS),
            **numpy_rivals(with_numpy),
            "numba": (with_numba, 4_000_000),
            "d20": (with_d20, 4000),
            "the generator alone": (generator_alone, TRIALS),
        }
    )
    check(answers, PLAIN, TUNED, "numba", "d20")
    for name, rate in rates.items():
        yield speed(name, rate, "attacks")
    lead = {name: rates["balance"] / rate for name, rate in rates.items()}
    for rival in (PLAIN, TUNED):
        yield at_least(f"against {rival}", lead[rival], 5)
    yield at_least(f"against {PLAIN}, the further goal", lead[PLAIN], 20)
    yield at_least("against numba", lead["numba"], 1)
    yield line("against d20", f"{lead['d20']:,.0f}x")
    yield line("share of the generator's limit", f"{lead['the generator alone']:.0%}")
    yield from tenfold_trials(ATTACK, TRIALS)
    yield large_pools()


def large_pools() -> str:
    def pools_of(dice: int) -> dict[str, object]:
        # Each hits about half the time, so that only the size of the pools differs.
        return ATTACK | dict.fromkeys(("skill", "damage", "strength"), f"{dice}D") | {"difficulty": dice * 7 // 2 + 1}

    rates, _ = race({f"{dice}D": (package(**pools_of(dice)), TRIALS) for dice in (3, 30)})
    ratio = rates["3D"] / rates["30D"]
    return line("30D pools against 3D: time", f"{ratio:.2f}x", f"1x (up to {NOISE:g}x)", ratio <= NOISE)
