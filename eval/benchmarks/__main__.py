"""Every speed benchmark that needs no other environment."""

import subprocess
import sys
from pathlib import Path

import typer

from leafbit.data.folders import find_photos


def main(data: Path) -> None:
    photo = next(find_photos(data))
    jobs = ["models"], ["layers"], ["answers", str(photo)], ["optimizer"], ["epochs", str(data)]
    for name, *arguments in jobs:
        print(f"\n## {name}\n", flush=True)
        # A process for each, as they set threads and measure memory.
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    typer.run(main)
