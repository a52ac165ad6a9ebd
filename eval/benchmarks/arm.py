"""Estimates the NEON kernel's inner loop with llvm-mca. It assumes that all data is in cache."""

import re
import tempfile
from pathlib import Path

import typer

from benchmarks.timing import heading, row
from leafbit.programs import call
from leafbit_xnor.build import generate

CORES = "cortex-a53", "cortex-a76"
ITERATIONS = 500
BITS = 128
# Eight independent chains of the three instructions that every 128 products need.
IDEAL = [f"eor v{n}.16b, v30.16b, v31.16b" for n in range(8)]
IDEAL += [f"cnt v{n}.16b, v{n}.16b" for n in range(8)]
IDEAL += [f"add v{n + 8}.16b, v{n + 8}.16b, v{n}.16b" for n in range(8)]


def main(llvm_mca: str = "llvm-mca") -> None:
    heading("Core", "Cycles a multiply-add", "Three instructions alone", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        generate("arm-64-android", Path(folder), ".s")
        path = Path(folder, "convolve_neon.s")
        loop = inner_loop(path)
        for core in CORES:
            ours, ideal = (cycles(lines, core, llvm_mca, path) for lines in (loop, IDEAL))
            row(core, f"{ours:.4f}", f"{ideal:.4f}", f"{ours / ideal:.2f}")


def inner_loop(path: Path) -> list[str]:
    """The first block that counts bits, which is that of whole tiles."""
    blocks = re.split(r"\n(?=\.LBB|// %bb)", path.read_text())
    return next(block for block in blocks if "\tcnt\t" in block).splitlines()


def cycles(lines: list[str], core: str, llvm_mca: str, path: Path) -> float:
    path.write_text("\n".join(lines))
    report = call(llvm_mca, "-mtriple=aarch64", f"-mcpu={core}", f"-iterations={ITERATIONS}", path)
    products = ITERATIONS * BITS * sum(line.split()[:1] == ["cnt"] for line in lines)
    return int(re.findall(r"Total Cycles: +(\d+)", report)[0]) / products


if __name__ == "__main__":
    typer.run(main)
