import gc
import os
import sys

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, load_delegate

from leafbit import LeafbitError, delegate_path
from leafbit.litert import LiteModel, kernels
from leafbit_export.flatbuffer import to_flatbuffer
from leafbit_export.graph import constant
from leafbit_export.rewrites.pack_binary import pack_signs
from leafbit_xnor.reference import binary_conv
from xnor.cases import SHAPES, case, write_cases
from xnor.grid import mismatches


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return write_cases(tmp_path_factory.mktemp("cases"))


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


@pytest.mark.parametrize("kernel", kernels())
@pytest.mark.parametrize(
    ("size", "channels", "stride"),
    [
        ((23, 17), (160, 160), 1),
        ((23, 17), (128, 192), 1),
        ((31, 29), (200, 230), 2),
        ((1, 2), (2000, 2000), 1),
    ],
)
def test_threads_change_no_result(kernel, size, channels, stride):
    graph, images, results = case(1, size, channels, (3, 3), (stride, stride))
    for threads in 2, 5:
        model = LiteModel(to_flatbuffer(graph), threads, kernel)
        for _ in range(20):
            assert np.array_equal([*map(model, images)], results)


@pytest.mark.parametrize("kernel", kernels())
@pytest.mark.parametrize(("bias", "scale"), [(0, 40), (0, 1e30), (2**30, 3), (-(2**30), -3)])
def test_a_result_far_out_of_range_saturates(kernel, bias, scale):
    graph, images, _ = case(0, (7, 6), (7, 33), (3, 3), (1, 1))
    thresholds, weights = np.zeros(7, np.int16), np.ones((33, 3, 3, 7))
    gains = np.full(33, bias, np.int32), np.full(33, scale, np.float32)
    for place, value in enumerate((thresholds, pack_signs(weights), *gains), 1):
        graph.ops[0].inputs[place] = constant(value, value.dtype)
    rest = graph.ops[0].inputs[5].values[-1], (1, 1), (1,) * 4, (-255, 255)
    model = LiteModel(to_flatbuffer(graph), kernel=kernel)
    for x in images:
        assert np.array_equal(model(x), binary_conv(x, thresholds, weights, *gains, *rest))


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_threads_start_with_a_model_and_end_with_it():
    def count():
        return len(os.listdir("/proc/self/task"))

    content = to_flatbuffer(case(0, (7, 6), (7, 33), (3, 3), (1, 1))[0])
    gc.collect()
    before, model = count(), LiteModel(content, threads=9)
    assert count() >= before + 8
    del model
    gc.collect()
    assert count() < before + 4  # One that has just been joined may still be listed.


@pytest.mark.parametrize(
    ("operand", "value", "problem"),
    [
        (1, np.zeros(8, np.int16), "threshold"),
        (2, np.zeros((33, 3, 3, 2), np.int32), "do not fit"),
        (2, np.zeros((34, 3, 3, 1), np.int32), "bias"),
        (4, np.zeros(33, np.int32), "scale"),
        (5, np.int32([3, 1, 1, 1, 1, 1, 1, 0, 9, 0]), "upgrade leafbit"),
        (5, np.int32([2, 1, 1, 1, 1, 1, 1, 0, 9, 0]), "settings"),
        (5, np.int32([2, 1, 1, 1, 1, 1, 1, 0, 9, 0, 1, 1, 0, 32, 0, 0, 9]), "mix"),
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
