"""One binary layer through the delegate, packing included, beside Larq Compute Engine's."""

import subprocess
from functools import partial
from pathlib import Path

import typer

from benchmarks.layers import SHAPES, ready
from benchmarks.timing import heading, in_turns, median_ms, row
from leafbit.machine import cpu_name

SCRIPT = Path(__file__).with_name("peers") / "with_larq.py"


def main(python: Path) -> None:
    """PYTHON is that of an environment with larq, larq-compute-engine and tensorflow-cpu 2.15.1."""
    print(f"{cpu_name()}, one thread, ms\n")
    heading("Layer, 3x3", "leafbit", "Larq", "Speed-up")
    pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        [python, SCRIPT], stdin=pipe, stdout=pipe, stderr=quiet, text=True
    ) as peer:

        def larq_ms(side: int, channels: int, seconds: float) -> float:
            assert peer.stdin and peer.stdout
            print(side, channels, seconds, file=peer.stdin, flush=True)
            return float(peer.stdout.readline())

        for shape in (shape for shape in SHAPES if shape[2:] == (shape[1], 3, 1)):
            model = ready(shape, "binary")
            timers = partial(median_ms, model.interpreter.invoke), partial(larq_ms, *shape[:2])
            ours, theirs = in_turns(dict(zip(("ours", "Larq"), timers, strict=True)), 0.5).values()
            row("{0}x{0}, {1} to {2}".format(*shape), ours, theirs, f"{theirs.ms / ours.ms:.0f}x")


if __name__ == "__main__":
    typer.run(main)
