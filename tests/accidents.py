"""Runs a command whose disk fills as it writes its Nth file, which either fails or kills it.

usage: accidents.py kill|fill N COMMAND... --out PATH
"""

import resource
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

from leafbit.cli import main


def suffer(nth, *command):
    """Kills `command` in the middle of a file, and then has it run out of disk."""
    for accident in ("kill", "fill"):
        script = [sys.executable, "-B", __file__, accident, nth, *command]
        done = subprocess.run([*map(str, script)], capture_output=True, text=True)
        assert done.returncode == {"kill": -signal.SIGXFSZ, "fill": 1}[accident], done.stderr
        yield
        nth = 1
    assert done.stderr.splitlines()[-1].startswith("leafbit: ")
    assert "File too large" in done.stderr
    assert "Traceback" not in done.stderr


if __name__ == "__main__":
    _, accident, nth, *command = sys.argv
    written = count(1)

    def watch(event, arguments):
        path, mode = arguments[:2] if event == "open" else ("", "")
        ours = "w" in (mode or "") and str(path).startswith(str(Path(command[-1]).parent))
        if ours and next(written) == int(nth):
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if accident == "kill" else signal.SIG_IGN)
    sys.addaudithook(watch)
    sys.exit(main(command))
