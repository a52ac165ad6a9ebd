"""Compiles the kernels ahead of time and links them with the glue into the delegate."""

import os
import platform
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import halide as hl

from leafbit.errors import LeafbitError
from leafbit_xnor import kernels

SOURCES = Path(__file__).parent

_ARCHITECTURES = {"x86_64": "x86-64", "aarch64": "arm-64", "arm64": "arm-64"}
_SYSTEMS = {"Linux": "linux", "Darwin": "osx"}


def build_for_host(library: Path, flags: Sequence[str] = ()) -> None:
    machine, system = platform.machine(), platform.system()
    if machine not in _ARCHITECTURES or system not in _SYSTEMS:
        raise LeafbitError(f"leafbit builds on 64-bit Linux and macOS, not on {machine} {system}.")
    compiler = shlex.split(os.environ.get("CC", "cc"))
    if not shutil.which(compiler[0]):
        raise LeafbitError(f"leafbit needs the C compiler {compiler[0]}. Try: apt-get install gcc")
    build(library, _ARCHITECTURES[machine], _SYSTEMS[system], [*compiler, *flags])


def build(
    library: Path, architecture: str, system: str, compiler: Sequence[str], more: Sequence[str] = ()
) -> None:
    """`architecture` and `system` are Halide's names. `more` are further inputs to the linker."""
    base = f"{architecture}-{system}-no_runtime-no_asserts-no_bounds_query"
    with tempfile.TemporaryDirectory() as folder:
        objects, records = [], []
        for schedule in kernels.SCHEDULES[architecture]:
            target = hl.Target("-".join([base, *schedule.features]))
            stages = {"pack": kernels.pack(), "convolve": kernels.convolve(schedule)}
            for stage, (output, arguments) in stages.items():
                objects.append(f"{folder}/{stage}_{schedule.name}.o")
                output.compile_to_object(objects[-1], arguments, Path(objects[-1]).stem, target)
            tile = schedule.lane_bits // 8, schedule.channels, schedule.pixels
            records.append("X({}, {}, {}, {})".format(schedule.name, *tile))
        flags = ["-std=gnu11", "-O2", "-Wall", "-Wextra", "-shared", "-fPIC", "-fvisibility=hidden"]
        flags += [f"-DWORD={kernels.WORD}", f"-DMAX_TAPS={kernels.MAX_TAPS}"]
        flags += [f"-DSCHEDULES(X)={' '.join(records)}", "-isystem", f"{hl.install_dir()}/include"]
        flags += ["-Wl,-z,defs,-Bsymbolic"] if system != "osx" else []
        sources = sorted(map(str, SOURCES.glob("*.c")))
        subprocess.run([*compiler, *flags, *sources, *objects, *more, "-o", library], check=True)
