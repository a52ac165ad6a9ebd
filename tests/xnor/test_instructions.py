"""A kernel may use no instruction that the oldest CPU to choose it lacks."""

import platform
import shutil
import subprocess

import pytest

from leafbit_xnor.build import generate
from leafbit_xnor.schedules import schedules_for

TARGET = "x86-64-linux"
# In the names of GNU as. Each has all those before it.
ADDED = {
    "PLAIN": "generic64",
    "SSE41": "sse4.1",
    "AVX2": "avx2+bmi+bmi2+lzcnt+movbe+fma+f16c",
    "AVX512BW": "avx512f+avx512cd+avx512bw+avx512dq+avx512vl",
    "AVX512_VNNI": "avx512_vnni",
    "AVX512": "avx512_vpopcntdq+avx512_bitalg+avx512ifma+avx512vbmi+avx512_vbmi2+gfni",
}

pytestmark = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64") or not shutil.which("as"),
    reason="needs GNU as for x86-64",
)


@pytest.fixture(scope="module")
def complaints(tmp_path_factory):
    generate(TARGET, folder := tmp_path_factory.mktemp("kernels"), ".s")

    def assemble(kernel, newest):
        allowed = "+".join(list(ADDED.values())[: list(ADDED).index(newest) + 1])
        command = ["as", f"-march={allowed}", folder / f"{kernel}.s", "-o", folder / "object"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stderr

    return assemble


@pytest.mark.parametrize("schedule", schedules_for(TARGET), ids=lambda schedule: schedule.name)
@pytest.mark.parametrize("stage", ["arrange", "pack", "convolve"])
def test_a_kernel_keeps_to_its_instructions(complaints, stage, schedule):
    assert complaints(f"{stage}_{schedule.name}", schedule.needs.name) == ""


def test_a_newer_instruction_is_noticed(complaints):
    assert "vpopcntd" in complaints("convolve_avx512", "AVX512_VNNI")
