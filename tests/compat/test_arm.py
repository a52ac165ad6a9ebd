import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

import made
from leafbit_android.code import ABIS
from leafbit_eval.targets import arm64_python
from leafbit_xnor.build import SOURCES, ZIG, build
from xnor.cases import SHAPES, case, write_cases


def test_the_arm64_kernel_equals_the_reference(tmp_path):
    python, script = arm64_python(), made.ROOT / "tests" / "xnor" / "grid.py"
    command = [*python.command, script, python.delegate, write_cases(tmp_path), "neon"]
    found = subprocess.check_output(command, env=os.environ | python.environment, text=True)
    assert found.split() == ["0", str(3 * len(SHAPES))]


def operand(array):
    if array is None:
        return bytes(28)
    kind = {"float32": 1, "int32": 2, "int16": 7, "int8": 9}[array.dtype.name]
    header = [kind, array.nbytes, array.ndim, *array.shape, 0, 0, 0][:7]
    return np.int32(header).tobytes() + array.tobytes()


@pytest.mark.parametrize(("abi", "qemu"), [("arm64-v8a", "aarch64"), ("armeabi-v7a", "arm")])
def test_the_apps_kernels_equal_the_reference(tmp_path, abi, qemu):
    target, triple, cpu = ABIS[abi]
    runner = f"-I{SOURCES}", str(Path(__file__).with_name("run_layers.c"))
    build(tmp_path / "run", target, [*ZIG, "-target", triple, f"-mcpu={cpu}", *runner])
    given, expected = [], []
    for seed, shape in enumerate(SHAPES):
        graph, images, results = case(seed, *shape)
        for image, result in zip(images[:, None], results[:, None], strict=True):
            inputs = [image if x is graph.input else x.data for x in graph.ops[0].inputs]
            given += map(operand, [*[*inputs, None][:7], np.zeros_like(result)])
            expected.append(result.tobytes())
    found = subprocess.check_output([f"qemu-{qemu}", tmp_path / "run"], input=b"".join(given))
    assert found == b"".join(expected)
