import platform
import shutil
import subprocess

import pytest

from leafbit_xnor.build import generate

CASCADE_LAKE = (
    "generic64+bmi+bmi2+lzcnt+movbe+fma+f16c"
    "+avx512f+avx512cd+avx512bw+avx512dq+avx512vl+avx512_vnni"
)


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64") or not shutil.which("as"),
    reason="needs GNU as for x86-64",
)
def test_the_vnni_kernels_use_nothing_newer_than_cascade_lake(tmp_path):
    def complaints(name):
        command = ["as", f"-march={CASCADE_LAKE}", tmp_path / f"{name}.s", "-o", tmp_path / "o"]
        return subprocess.run(command, capture_output=True, text=True, check=False).stderr

    generate("x86-64-linux", tmp_path, ".s")
    assert [complaints(f"{stage}_vnni") for stage in ("arrange", "pack", "convolve")] == [""] * 3
    assert "vpopcntd" in complaints("convolve_avx512")
