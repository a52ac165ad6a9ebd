"""From a photo to an answer, through the class and the command, beside the usual script."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import typer
from PIL import Image

from benchmarks.timing import cost, heading, interleaved, row
from leafbit import Classifier
from leafbit.machine import cpu_name
from leafbit.resources import locate_tflite

BARE = """
import sys, numpy
from ai_edge_litert.interpreter import Interpreter
model = Interpreter(sys.argv[1])
model.allocate_tensors()
model.invoke()
"""


def save_as_from_a_phone(photo: Path, shape: tuple[int, int], path: Path) -> None:
    """Enlarged, with a camera's grain, as a JPEG of quality 90."""
    pixels = np.asarray(Image.open(photo).convert("RGB").resize(shape))
    grain = np.random.default_rng(0).integers(-5, 6, (*pixels.shape[:2], 1), np.int16)
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(path, quality=90)


def main(photo: Path) -> None:
    print(f"{cpu_name()}\n")
    heading("Job", "leafbit, ms", "Plain script, ms")
    classifier = Classifier("leaf-binary")
    size = classifier.card.width, classifier.card.height

    def usual(path: Path) -> None:
        classifier.model(np.asarray(Image.open(path).convert("RGB").resize(size)))

    with tempfile.TemporaryDirectory() as folder:
        for shape in ((256, 256), (1600, 1200), (4000, 3000)):
            path = Path(folder, f"{shape[0]}.jpg")
            save_as_from_a_phone(photo, shape, path)
            times = interleaved(
                {"ours": partial(classifier.predict, path), "usual": partial(usual, path)}
            )
            row(
                "{}x{} JPEG".format(*shape) + f", {path.stat().st_size / 1e3:,.0f} KB",
                *times.values(),
            )

    program = Path(sys.executable).with_name("leafbit")
    commands = {
        "bare": [sys.executable, "-c", BARE, str(locate_tflite("leaf-field"))],
        "predict": [str(program), "predict", "leaf-field", str(photo)],
        "--help": [str(program), "--help"],
    }
    run = partial(subprocess.run, check=True, capture_output=True)
    times = interleaved({name: partial(run, command) for name, command in commands.items()})
    for name in ("predict", "--help"):
        row(f"`leafbit {name}`, from a cold start", times[name], times["bare"])

    print()
    heading("Photos in a folder", "Seconds", "Peak MB")
    for count in (100, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(count):
                Path(folder, f"{number}{photo.suffix}").symlink_to(photo.resolve())
            seconds, peak = cost([program, "predict", "leaf-binary", "."], Path(folder))
        row(f"{count:,}", f"{seconds:.2f}", f"{peak:.0f}")


if __name__ == "__main__":
    typer.run(main)
