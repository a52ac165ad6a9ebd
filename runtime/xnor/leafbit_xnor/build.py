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

import halide as hl

from leafbit.errors import LeafbitError
from leafbit_xnor import kernels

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
    with tempfile.TemporaryDirectory() as folder:
        objects, records = [], []
        for schedule in kernels.SCHEDULES[architecture]:
            features = [target, "no_runtime", "no_asserts", "no_bounds_query", *schedule.features]
            for stage in kernels.arrange, kernels.pack, kernels.convolve:
                (result, arguments), name = stage(schedule), f"{stage.__name__}_{schedule.name}"
                settings = arguments, name, hl.Target("-".join(features))
                if schedule.nibbles and stage is kernels.convolve:
                    result.compile_to_assembly(str(path := Path(folder, f"{name}.s")), *settings)
                    path.write_text(path.read_text().replace(kernels.STAND_IN, kernels.LOOK_UP))
                else:
                    result.compile_to_object(str(path := Path(folder, f"{name}.o")), *settings)
                objects.append(path)
            tile = schedule.lane_bits // 8, schedule.channels, schedule.counters, schedule.pixels
            records.append("X({}, {}, {}, {}, {})".format(schedule.name, *tile))
        flags = [
            "-std=gnu11",
            "-O2",
            "-Wall",
            "-Wextra",
            "-fPIC",
            "-fvisibility=hidden",
            "-pthread",
        ]
        flags += [f"-DWORD={kernels.WORD}", f"-DMAX_TAPS={kernels.MAX_TAPS}"]
        flags += [f"-DSCHEDULES(X)={' '.join(records)}", "-isystem", f"{hl.install_dir()}/include"]
        flags += ["-Wl,-z,defs,-Bsymbolic"] if system != "osx" else []
        sources = sorted(map(str, SOURCES.glob("*.c")))
        subprocess.run([*compiler, *flags, *sources, *objects, "-o", output], check=True)
