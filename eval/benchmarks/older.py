"""Runs a benchmark as if this CPU had only older instructions, for leafbit and its rivals alike.

It needs Linux on a CPU with `cpuid_fault`. The core is still this one, so only the choice of
kernels is that of the older CPU.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Literal

import typer

from leafbit.programs import call

# What each lacks beyond those before it, by CPUID's leaf and register and in <cpuid.h>'s names.
LACKS = {
    "cascade-lake": {
        "7_B": "AVX512IFMA",
        "7_C": "AVX512VBMI AVX512VBMI2 AVX512BITALG AVX512VPOPCNTDQ GFNI",
    },
    "skylake": {"7_C": "AVX512VNNI"},
    "avx2": {"7_B": "AVX512F AVX512CD AVX512DQ AVX512BW AVX512VL"},
    "sse4": {"1_C": "AVX FMA F16C", "7_B": "AVX2"},
}


def main(cpu: Literal["cascade-lake", "skylake", "avx2", "sse4"], benchmark: list[str]) -> None:
    hidden = dict.fromkeys(("1_C", "7_B", "7_C"), "0")
    for name in list(LACKS)[: list(LACKS).index(cpu) + 1]:
        for register, flags in LACKS[name].items():
            hidden[register] += "".join(f"|bit_{flag}" for flag in flags.split())
    with tempfile.TemporaryDirectory() as folder:
        library, source = Path(folder, "older.so"), Path(__file__).with_suffix(".c")
        masks = (f"-DLEAF_{register}=({bits})" for register, bits in hidden.items())
        call("cc", "-std=gnu23", "-shared", "-fPIC", *masks, source, "-o", library)
        command = [sys.executable, "-m", f"benchmarks.{benchmark[0]}", *benchmark[1:]]
        environment = os.environ | {"LD_PRELOAD": str(library)}
        raise typer.Exit(subprocess.run(command, env=environment, check=False).returncode)


if __name__ == "__main__":
    typer.run(main)
