import itertools
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, load_delegate

import made
from leafbit import LeafbitError, delegate_path
from leafbit.litert import BINARY_OP, LiteModel, kernels
from leafbit_eval.targets import arm64_python
from leafbit_export.flatbuffer import to_flatbuffer
from leafbit_export.graph import Graph, Grid, Op, Tensor, constant
from leafbit_export.rewrites.pack_binary import pack_signs
from leafbit_xnor.reference import binary_conv
from xnor.grid import mismatches

SHAPES = list(
    itertools.product(
        [(1, 1), (2, 5), (7, 6), (13, 13)],
        [(1, 1), (7, 33), (32, 32), (33, 65), (100, 100), (256, 70), (1000, 3)],
        [(1, 1), (3, 3), (2, 5)],
        [(1, 1), (2, 2)],
    )
)


def case(seed, size, channels, kernel, stride):
    """A graph of the one op, and its inputs and outputs by the reference."""
    chance, (inputs, outputs) = np.random.default_rng(seed), channels
    padding = (kernel[0] // 2, kernel[1] // 2) * 2
    weights = chance.choice([-1, 1], (outputs, *kernel, inputs))
    weights[0] = -1  # With the all-high image below, every bit differs: counters must not wrap.
    thresholds = chance.integers(-128, 128 + seed % 2, inputs).astype(np.int16)
    bias = chance.integers(-3000, 3000, outputs).astype(np.int32)
    # From far inside the range to saturating, and with exact ties at a half.
    scale = (10 ** chance.uniform(-1, 2.5, outputs) / 255 / weights[0].size ** 0.5).astype("f4")
    scale[0], scale[-1] = 100 / 255 / weights[0].size, 1 / 2
    limits, zero = [(-255, 255), (0, 191), (-40, 7)][seed % 3], int(chance.integers(-128, 128))
    images = chance.integers(-128, 128, (3, *size, inputs)).astype(np.int8)
    images[0] = 127
    shortcut = inputs == outputs and stride == (1, 1) and kernel[0] % 2
    results = np.array(
        [
            binary_conv(
                x,
                thresholds,
                weights,
                bias,
                scale,
                x if shortcut else zero,
                stride,
                padding,
                limits,
            )
            for x in images
        ]
    )
    x = Tensor("x", (1, *size, inputs), Grid(1.0))
    operands = [
        constant(thresholds, np.int16),
        constant(pack_signs(weights), np.int32),
        constant(bias, np.int32),
        constant(scale),
        constant([1, *stride, *padding, *limits, zero], np.int32),
    ]
    y = Tensor("y", (1, *results.shape[1:]), Grid(1.0))
    return Graph(x, [Op(BINARY_OP, [x, *operands, *[x] * shortcut], y)]), images, results


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    folder, values = tmp_path_factory.mktemp("cases"), set()
    for seed, shape in enumerate(SHAPES):
        graph, inputs, outputs = case(seed, *shape)
        (folder / f"{seed}.tflite").write_bytes(to_flatbuffer(graph))
        np.savez(folder / f"{seed}.npz", inputs=inputs, outputs=outputs)
        values.update(outputs.ravel().tolist())
    assert values == set(range(-128, 128))
    return folder


def test_the_reference_on_a_case_worked_by_hand():
    x = np.int8([[[5, -5]]])  # signs +1 and -1, amid a padding of +1
    weights = np.ones((1, 3, 3, 2))
    found = binary_conv(
        x,
        np.int16([5, 0]),
        weights,
        np.int32([-80]),
        np.float32([0.01]),
        3,
        (1, 1),
        (1,) * 4,
        (-255, 255),
    )
    assert found.tolist() == [[[(255 * 16 - 80) / 100 + 3]]]


@pytest.mark.parametrize("kernel", kernels())
def test_each_kernel_equals_the_reference(cases, kernel):
    assert mismatches(delegate_path(), cases, kernel) == (0, 3 * len(SHAPES))


@made.needs(os.environ.get("LEAFBIT_ARM64"), "make build/arm64")
def test_the_arm64_kernel_equals_the_reference(cases):
    python = arm64_python()
    command = [*python.command, Path(__file__).with_name("grid.py"), python.delegate, cases, "neon"]
    found = subprocess.check_output(command, env=os.environ | python.environment, text=True)
    assert found.split() == ["0", str(3 * len(SHAPES))]


@pytest.mark.parametrize(
    ("operand", "value", "problem"),
    [
        (1, np.zeros(8, np.int16), "threshold"),
        (2, np.zeros((33, 3, 3, 2), np.int32), "do not fit"),
        (2, np.zeros((34, 3, 3, 1), np.int32), "bias"),
        (4, np.zeros(33, np.int32), "scale"),
        (5, np.int32([2, 1, 1, 1, 1, 1, 1, 0, 9, 0]), "upgrade leafbit"),
        (5, np.int32([1, 0, 1, 1, 1, 1, 1, 0, 9, 0]), "stride"),
        (5, np.int32([1, 1, 1, -1, 1, 1, 1, 0, 9, 0]), "padding"),
        (5, np.int32([1, 1, 1, 9, 1, 1, 1, 0, 9, 0]), "output"),
        (5, np.int32([1, 1, 1]), "settings"),
    ],
)
def test_a_malformed_op_is_refused(operand, value, problem):
    graph = case(0, (7, 6), (7, 33), (3, 3), (1, 1))[0]
    graph.ops[0].inputs[operand] = constant(value, value.dtype)
    with pytest.raises(LeafbitError, match=problem):
        LiteModel(to_flatbuffer(graph))


def test_without_the_delegate_the_error_gives_the_remedy(cases):
    with pytest.raises(RuntimeError, match="LoadLeafbitDelegateOrUseInt8File"):
        Interpreter(str(cases / "0.tflite")).allocate_tensors()


def test_an_unknown_kernel_is_refused():
    with pytest.raises(ValueError, match="The only option is kernel"):
        load_delegate(str(delegate_path()), {"kernel": "abacus"})
