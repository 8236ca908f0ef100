"""How long the command takes to answer at all."""

import sys
from statistics import median

from benchmarks.speed.bench import MAILWRIGHT, Result, timed

_RUNS = 11


def measure(bench):
    python = median(timed(sys.executable, "-c", "") for _ in range(_RUNS))
    seconds = median(timed(MAILWRIGHT, "--help") for _ in range(_RUNS))
    yield Result("mailwright --help", f"{seconds:.2f} s", f"Python alone, {python:.2f} s", "under 0.3 s", seconds < 0.3)
    with bench.scratch() as home:
        seconds = median(timed(MAILWRIGHT, "status", MAILWRIGHT_HOME=home) for _ in range(_RUNS))
    yield Result("mailwright status", f"{seconds:.2f} s")
