import os
import subprocess

import made
from leafbit_eval.targets import arm64_python
from xnor.cases import SHAPES, write_cases


def test_the_arm64_kernel_equals_the_reference(tmp_path):
    python, script = arm64_python(), made.ROOT / "tests" / "xnor" / "grid.py"
    command = [*python.command, script, python.delegate, write_cases(tmp_path), "neon"]
    found = subprocess.check_output(command, env=os.environ | python.environment, text=True)
    assert found.split() == ["0", str(3 * len(SHAPES))]
