"""What every speed benchmark shares."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    baseline: float
    against: str
    """The baseline's name, or "limit" for a fixed figure."""
    target: float = 1.0
    """The ratio of `baseline` to `ours` that is aimed at."""
    unit: str = "s"


def best_time(work: Callable[[], object], repeats: int = 5) -> float:
    """The least wall time of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
