"""Run one scenario, given as JSON, in a process of its own; print its time, peak memory and length."""

import json
import re
import resource
import sys
import time
from pathlib import Path
from statistics import fmean
from typing import Any

from .race import package


def peak_megabytes() -> float:
    # Linux's ru_maxrss starts at the parent's peak, which would hide ours. macOS counts it in bytes.
    status = Path("/proc/self/status")
    if status.exists():
        return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024**2


def main(trials: int, **keys: Any) -> None:
    simulate = package(**keys)
    simulate(1000)
    times: list[float] = []
    # The mean over equal time: a best of several would flatter short runs, which can dodge the machine's noise.
    while sum(times) < 3:
        start = time.process_time()
        answer = simulate(trials)
        times.append(time.process_time() - start)
    rounds, _ = answer.get("rounds_fought", (1, 0))
    print(json.dumps({"seconds": fmean(times), "megabytes": peak_megabytes(), "rounds": rounds}))


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
