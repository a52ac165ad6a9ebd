import subprocess
from pathlib import Path

from leafbit_xnor.build import SOURCES, build_for_host


def test_faulty_operands_touch_no_memory_of_others(tmp_path):
    """The sanitizers see the glue. The kernels, which they do not, run in its checked blocks."""
    sanitized = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g"]
    fuzzer = [f"-I{SOURCES}", str(Path(__file__).with_name("fuzz.c"))]
    build_for_host(tmp_path / "fuzz", sanitized + fuzzer, shared=False)
    ran, refused = map(int, subprocess.check_output([tmp_path / "fuzz"]).split())
    assert min(ran, refused) > 10_000
