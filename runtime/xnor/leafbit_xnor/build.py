"""Compiles the kernels ahead of time and links them with the glue into the delegate."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import halide as hl

from leafbit.errors import LeafbitError
from leafbit_xnor.kernels import pipelines
from leafbit_xnor.schedules import INT8_SCHEDULES, MAX_TAPS, SCHEDULES, WORD, Schedule
from leafbit_xnor.sums import LOOK_UP, STAND_IN

SOURCES = Path(__file__).parent
ZIG = sys.executable, "-m", "ziglang", "cc"  # A cross compiler that pip installs.

_ARCHITECTURES = {"x86_64": "x86-64", "aarch64": "arm-64", "arm64": "arm-64"}
_SYSTEMS = {"Linux": "linux", "Darwin": "osx"}


def build_for_host(output: Path, flags: Sequence[str] = (), shared: bool = True) -> None:
    machine, system = platform.machine(), platform.system()
    if machine not in _ARCHITECTURES or system not in _SYSTEMS:
        raise LeafbitError(f"leafbit builds on 64-bit Linux and macOS, not on {machine} {system}.")
    compiler = shlex.split(os.environ.get("CC", "cc"))
    if not shutil.which(compiler[0]):
        raise LeafbitError(f"leafbit needs the C compiler {compiler[0]}. Try: apt-get install gcc")
    compiler += [*flags, *["-shared"] * shared]
    build(output, f"{_ARCHITECTURES[machine]}-{_SYSTEMS[system]}", compiler)


def build_for_arm64_linux(output: Path) -> None:
    build(output, "arm-64-linux", [*ZIG, "-target", "aarch64-linux-gnu.2.28", "-shared", "-s"])


def build(output: Path, target: str, compiler: Sequence[str]) -> None:
    """`target` is Halide's architecture and system, such as arm-64-android."""
    architecture, _, system = target.rpartition("-")
    binary, int8 = SCHEDULES[architecture], INT8_SCHEDULES.get(architecture, ())
    with tempfile.TemporaryDirectory() as folder:
        objects = [path for each in binary + int8 for path in _compile(each, target, Path(folder))]
        flags = [
            "-std=gnu11",
            "-O2",
            "-Wall",
            "-Wextra",
            "-fPIC",
            "-fvisibility=hidden",
            "-pthread",
        ]
        flags += [f"-DWORD={WORD}", f"-DMAX_TAPS={MAX_TAPS}"]
        flags += [f"-DSCHEDULES(X)={_records(binary)}", f"-DINT8_SCHEDULES(X)={_records(int8)}"]
        flags += ["-isystem", f"{hl.install_dir()}/include"]
        flags += ["-Wl,-z,defs,-Bsymbolic"] if system != "osx" else []
        sources = sorted(map(str, SOURCES.glob("*.c")))
        subprocess.run([*compiler, *flags, *sources, *objects, "-o", output], check=True)


def _compile(schedule: Schedule, target: str, folder: Path) -> Iterator[Path]:
    features = [target, "no_runtime", "no_asserts", "no_bounds_query", *schedule.features]
    for stage, (result, arguments) in pipelines(schedule).items():
        name = f"{stage}_{schedule.name}"
        settings = arguments, name, hl.Target("-".join(features))
        if schedule.nibbles and stage == "convolve":
            result.compile_to_assembly(str(path := folder / f"{name}.s"), *settings)
            path.write_text(path.read_text().replace(STAND_IN, LOOK_UP))
        else:
            result.compile_to_object(str(path := folder / f"{name}.o"), *settings)
        yield path


def _records(schedules: Sequence[Schedule]) -> str:
    """The start of each one's `Kernel` in `layer.h`."""
    return " ".join(
        f"X({s.name}, {s.lane_bits // 8}, {s.spread}, {s.channels}, {s.counters}, {s.pixels})"
        for s in schedules
    )
