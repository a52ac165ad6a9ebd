"""The int8 layers that the x86 kernels take from XNNPACK, and those that they must leave."""

import math

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType, load_delegate

from leafbit import delegate_path
from leafbit.litert import LiteModel, kernels
from leafbit_export.convolutions import conv
from leafbit_export.graph import OPEN, Graph, Grid, Op, Tensor, Window, constant
from leafbit_export.precisions import build

PATCH, HALVING, POINT = Window((4, 4), (4, 4)), Window((2, 2), (2, 2)), Window()


def network(
    size=(24, 40),
    stem=PATCH,
    channels=(32, 64),
    pool=HALVING,
    window=POINT,
    clamp=OPEN,
    scale=0.021,
    pool_read_twice=False,
    binary=True,
):
    """A stem, a pool, a convolution, and a binary layer beside which its result is added."""
    chance, ops = np.random.default_rng(sum(size)), []

    def convolve(x, outputs, window, grid):
        weights = chance.normal(size=(outputs, *window.kernel, x.channels))
        y = Tensor(f"{len(ops)}", (1, *window.result(x.shape), outputs), grid)
        ops.append(
            conv(x, weights / weights[0].size ** 0.5, chance.normal(size=outputs), y, window)
        )
        return y

    image = Tensor("image", (1, *size, 3), Grid(1 / 128))
    x = convolve(image, channels[0], stem, Grid(0.013, -20))
    pooled = x.like("pooled", (1, *pool.result(x.shape), x.channels), x.grid)
    ops.append(Op("MAX_POOL_2D", [x], pooled, window=pool))
    y = convolve(pooled, channels[1], window, Grid(scale, -37))
    ops[-1].clamp = clamp
    if pool_read_twice:
        ops.append(Op("ADD", [y, pooled], y := y.like("both", grid=y.grid)))
    if binary:
        ops.append(Op("STEP", [y, constant(np.zeros(y.channels))], step := y.like("step")))
        signs = chance.choice([-0.1, 0.1], (y.channels, 1, 1, y.channels))
        ops.append(conv(step, signs, 0, branch := y.like("branch", grid=y.grid), Window()))
        ops.append(Op("ADD", [y, branch], y.like("sum", grid=y.grid)))
    return build(Graph(image, ops), "binary")


def claimed(content, kernel):
    """What each node of leafbit's delegate takes from the runtime, with no XNNPACK beside it."""
    interpreter = Interpreter(
        model_content=content,
        experimental_delegates=[load_delegate(str(delegate_path()), {"kernel": kernel})],
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )
    ops = interpreter._get_ops_details()
    sources = {op["outputs"][0]: op["op_name"] for op in ops if op["op_name"] != "DELEGATE"}
    sources[interpreter.get_input_details()[0]["index"]] = "photo"
    nodes = [op for op in ops if op["op_name"] == "DELEGATE"]
    return [sources[tensor] for op in nodes for tensor in op["inputs"] if tensor in sources]


ALL = ["photo", "CONV_2D", "CONV_2D"]
NO_STEM, NO_MIDDLE, NO_POOL = ALL[1:], ALL[:2], ["photo", "MAX_POOL_2D", "CONV_2D"]
ROUNDING_UP = Window((2, 2), (2, 2), padding=(0, 0, 1, 1), fill=-math.inf)


@pytest.mark.parametrize(
    ("changes", "nodes"),
    [
        ({}, ALL),
        ({"size": (8, 8), "channels": (96, 7)}, ALL),
        ({"size": (264, 200), "channels": (128, 230)}, ALL),  # large enough for threads
        ({"clamp": (0, math.inf)}, ALL),
        ({"window": Window((2, 3), (1, 2))}, ALL),
        ({"stem": Window((8, 8), (4, 4)), "size": (28, 44)}, ALL),
        ({"stem": Window((3, 4), (3, 4)), "size": (6, 8)}, ALL),  # The photo ends within a vector.
        ({"size": (28, 40)}, ALL),  # The pool drops a row.
        ({"size": (12, 44)}, ALL),
        ({"size": (28, 20), "pool": ROUNDING_UP}, ALL),
        ({"size": (4, 12), "pool": ROUNDING_UP}, ALL),
        ({"size": (268, 204), "channels": (128, 230), "pool": ROUNDING_UP}, ALL),
        ({"stem": Window((2, 2), (2, 2))}, NO_STEM),  # A row of its patch is no whole word.
        ({"pool": Window((3, 3), (2, 2), padding=(0, 0, 1, 1))}, NO_POOL),
        ({"pool": Window((2, 2)), "window": Window((2, 3), (2, 1))}, NO_POOL),
        ({"pool_read_twice": True, "channels": (32, 32)}, ["photo", "MAX_POOL_2D", "ADD"]),
        ({"channels": (36, 64)}, NO_POOL),
        ({"channels": (34, 64)}, NO_MIDDLE),
        ({"channels": (7, 40), "window": Window((2, 4))}, NO_POOL),  # Its words straddle pixels.
        ({"stem": Window((7, 7), (2, 2), padding=(3,) * 4)}, ["RESHAPE", "CONV_2D", "CONV_2D"]),
        ({"window": Window((3, 3), padding=(1,) * 4)}, NO_MIDDLE),
        ({"window": Window((2, 2), dilation=(2, 2))}, NO_MIDDLE),
        ({"clamp": (-1, 1)}, NO_MIDDLE),
        ({"binary": False}, []),
    ],
    ids=str,
)
@pytest.mark.parametrize("kernel", [name for name in kernels() if name not in ("baseline", "neon")])
def test_results_are_those_of_xnnpack(changes, nodes, kernel):
    content = network(**changes)
    assert claimed(content, kernel) == nodes
    plain = LiteModel(content, kernel="baseline")
    images = np.random.default_rng(0).integers(0, 256, (5, *plain.input_shape[1:]), np.uint8)
    images[0], images[1] = 0, 255
    expected = [*map(plain, images)]
    assert len(np.unique(expected)) > 20
    for threads in 1, 3:
        assert np.array_equal([*map(LiteModel(content, threads, kernel), images)], expected)


@pytest.mark.skipif(len(kernels()) == 1, reason="no kernel here takes int8 layers")
def test_a_layer_whose_scaled_sums_could_overflow_is_left_to_xnnpack():
    assert claimed(network(scale=1e-5), kernels()[0]) == NO_MIDDLE
