"""Has Halide write one target's kernels: `python -m leafbit_xnor.generate TARGET SUFFIX`.

Halide has no wheels after Python 3.13, so `build.py` runs this in an environment of its own.
It and the modules that it imports may need only Python 3.11, NumPy and Halide.
"""

import shutil
import sys
from pathlib import Path

import halide as hl

from leafbit_xnor.kernels import pipelines
from leafbit_xnor.schedules import AVX512BW, schedules_for
from leafbit_xnor.x86 import renamed

_BARE = "no_runtime", "no_asserts", "no_bounds_query"


def main(target: str, suffix: str) -> None:
    """Into the current folder, as objects (`.o`) or as assembly (`.s`)."""
    shutil.copy(Path(hl.install_dir(), "include", "HalideRuntime.h"), ".")
    for schedule in schedules_for(target):
        for stage, (result, arguments) in pipelines(schedule).items():
            name = f"{stage}_{schedule.name}"
            # Only the inner loop needs more of AVX-512, and Cascade Lake has none of the rest.
            early = schedule.vector_bits == 512 and stage != "convolve"
            features = (AVX512BW if early else schedule.needs).features
            settings = arguments, name, hl.Target("-".join([target, *_BARE, *features]))
            if features and stage == "convolve":
                result.compile_to_assembly(str(path := Path(f"{name}.s")), *settings)
                path.write_text(renamed(path.read_text()))
            else:
                write = result.compile_to_assembly if suffix == ".s" else result.compile_to_object
                write(name + suffix, *settings)


if __name__ == "__main__":
    main(*sys.argv[1:])
