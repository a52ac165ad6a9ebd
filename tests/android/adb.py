"""A stand-in for adb. Its phone is a folder, and its app_process is the desktop's JVM.

As the real one does, it joins the words of `shell` with spaces and gives them to a shell.
"""

import os
import shutil
import subprocess
import sys

PHONE, DEVICES = os.environ["PHONE"], os.environ["DEVICES"]


def on_phone(text):
    return text.replace("/data/local/tmp", f"{PHONE}/tmp")


match sys.argv[1:]:
    case ["devices"]:
        print("* daemon started successfully", file=sys.stderr)
        print(f"List of devices attached\n{DEVICES}\n")
    case ["-s", serial, *_] if f"{serial}\tdevice" not in DEVICES:
        sys.exit(f"adb: device '{serial}' not found")
    case ["-s", _, "push", local, remote]:
        shutil.copyfile(local, on_phone(remote))
    case ["-s", _, "pull", remote, local]:
        shutil.copyfile(on_phone(remote), local)
    case ["-s", _, "shell", *words]:
        sys.exit(subprocess.run(["sh", "-c", on_phone(" ".join(words))], cwd=PHONE).returncode)
    case other:
        sys.exit(f"adb: unknown command {other}")
