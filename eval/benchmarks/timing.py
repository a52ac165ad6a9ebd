"""Times rivals in turns, so that a change in the machine's speed falls on all alike."""

import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

ROUNDS = 15
# A child's peak memory starts at its parent's, so the parent must be small.
_WATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    ms: float  # The median over rounds of each round's median.
    spread: float  # The interquartile range over rounds, as a share of that.

    def __str__(self) -> str:
        return f"{self.ms:.3g} ±{self.spread / 2:.0%}"


def interleaved(
    rivals: Mapping[str, Callable[[], object]], seconds: float = 0.5
) -> dict[str, Timing]:
    """Gives each rival about `seconds` in all."""
    return in_turns({name: partial(median_ms, run) for name, run in rivals.items()}, seconds)


def in_turns(timers: Mapping[str, Callable[[float], float]], seconds: float) -> dict[str, Timing]:
    """A timer takes the seconds that it may spend, and gives milliseconds."""
    rounds = {name: [timer(seconds / ROUNDS)] for name, timer in timers.items()}
    for _ in range(ROUNDS):
        for name, timer in timers.items():
            rounds[name].append(timer(seconds / ROUNDS))
    quartiles = {name: np.percentile(times[1:], [25, 50, 75]) for name, times in rounds.items()}
    return {name: Timing(q[1], (q[2] - q[0]) / q[1]) for name, q in quartiles.items()}


def cost(command: Sequence[object], folder: Path) -> tuple[float, float]:
    """The seconds and the peak megabytes of a command that runs in `folder`."""
    report = subprocess.check_output([sys.executable, "-c", _WATCH, *map(str, command)], cwd=folder)
    seconds, kilobytes = map(float, report.split())
    return seconds, kilobytes / 1000


def row(*cells: object) -> None:
    """Prints a line of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    row(*cells)
    print("|---" * len(cells) + "|")


def median_ms(run: Callable[[], object], seconds: float) -> float:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (began := time.perf_counter()) < end or len(times) < 3:
        run()
        times.append(time.perf_counter() - began)
    return 1000 * float(np.median(times))
