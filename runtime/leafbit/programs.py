"""Runs other programs."""

import signal
import subprocess
from pathlib import Path
from typing import Any

from leafbit.errors import LeafbitError


def call(*command: str | Path, **settings: Any) -> str:
    """The command's output. If it fails, its words become the error."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", **settings
    )
    program = Path(command[0]).name
    if done.returncode < 0:
        raise LeafbitError(f"{program} crashed: {signal.strsignal(-done.returncode)}.")
    if done.returncode:
        lines = (done.stderr.strip() or done.stdout.strip()).splitlines() or ["it gave no reason"]
        # Python ends with the cause, and other tools begin with it.
        words = lines[-1:] if "Traceback" in done.stderr else lines[:3]
        raise LeafbitError(f"{program} failed: {' '.join(map(str.strip, words))}")
    return str(done.stdout)
