"""Compiles the kernels ahead of time and links them with the glue into the delegate."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from uv import find_uv_bin

from leafbit.cache import cached
from leafbit.errors import LeafbitError
from leafbit.programs import call
from leafbit_xnor.schedules import MAX_TAPS, WORD, choices_for, schedules_for

SOURCES = Path(__file__).parent
ZIG = sys.executable, "-m", "ziglang", "cc"  # A cross compiler that pip installs.
HALIDE, HALIDE_PYTHONS = "21.0.0", ">=3.11,<3.14"

_ARCHITECTURES = {"x86_64": "x86-64", "aarch64": "arm-64", "arm64": "arm-64"}
_SYSTEMS = {"Linux": "linux", "Darwin": "osx"}


def build_for_host(output: Path, flags: Sequence[str] = (), shared: bool = True) -> None:
    machine, system = platform.machine(), platform.system()
    if machine not in _ARCHITECTURES or system not in _SYSTEMS:
        raise LeafbitError(f"leafbit builds on 64-bit Linux and macOS, not on {machine} {system}.")
    compiler = shlex.split(os.environ.get("CC", "cc"))
    if not shutil.which(compiler[0]):
        raise LeafbitError(f"leafbit needs the C compiler {compiler[0]}. Install GCC 16.")
    compiler += [*flags, *["-shared"] * shared]
    build(output, f"{_ARCHITECTURES[machine]}-{_SYSTEMS[system]}", compiler)


def build_for_arm64_linux(output: Path) -> None:
    build(output, "arm-64-linux", [*ZIG, "-target", "aarch64-linux-gnu.2.28", "-shared", "-s"])


def build(output: Path, target: str, compiler: Sequence[str]) -> None:
    """`target` is Halide's architecture and system, such as arm-64-android."""
    with tempfile.TemporaryDirectory() as folder:
        kernels = generate(target, Path(folder))
        flags = ["-std=gnu23", "-O2", "-Wall", "-Wextra", "-isystem", folder]
        flags += ["-fPIC", "-fvisibility=hidden", "-pthread"]
        flags += [f"-DWORD={WORD}", f"-DMAX_TAPS={MAX_TAPS}"]
        flags += [f"-DSCHEDULES(X)={_kernels(target)}", f"-DCHOICES(X)={_choices(target)}"]
        flags += [] if target.endswith("osx") else ["-Wl,-z,defs,-Bsymbolic"]
        sources = sorted(SOURCES.glob("*.c"))
        subprocess.run([*compiler, *flags, *sources, *kernels, "-o", output], check=True)


def generate(target: str, folder: Path, suffix: str = ".o") -> list[Path]:
    """Runs `generate.py` in `folder`, and gives the files of the kernels."""
    (folder / SOURCES.name).symlink_to(SOURCES)  # Its neighbours are built for another Python.
    python = cached("halide", HALIDE, _install_halide) / "bin" / "python"
    call(python, "-E", "-B", "-m", "leafbit_xnor.generate", target, suffix, cwd=folder)
    return sorted(folder.glob("*.[os]"))


def _install_halide(environment: Path) -> None:
    """uv finds or fetches a Python that it has a wheel for."""
    call(find_uv_bin(), "venv", "-q", "--no-project", "--python", HALIDE_PYTHONS, environment)
    call(find_uv_bin(), "pip", "install", "-q", "--python", environment, f"halide=={HALIDE}")


def _kernels(target: str) -> str:
    """The start of each `Kernel` of `choices.h`."""
    return " ".join(
        f"X({s.name}, {s.lane_bits // 8}, {s.element_bits // 8}, {s.spread}, "
        f"{s.channels}, {s.counters}, {s.pixels}, {s.wide_pixels or s.pixels})"
        for s in schedules_for(target)
    )


def _choices(target: str) -> str:
    """Each `Choice` of `choices.h`."""
    records = []
    for name, schedules in choices_for(target).items():
        binary, int8, *_ = *(f"&{s.name}" for s in schedules), "nullptr"
        records.append(f"X({name}, {'|'.join(s.needs.name for s in schedules)}, {binary}, {int8})")
    return " ".join(records)
