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
    y = convolve(pooled, channels[1], window, Grid(0.021, -37))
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
    """The nodes of leafbit's delegate, with no XNNPACK beside it."""
    interpreter = Interpreter(
        model_content=content,
        experimental_delegates=[load_delegate(str(delegate_path()), {"kernel": kernel})],
        experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
    )
    return [op["op_name"] for op in interpreter._get_ops_details()].count("DELEGATE")


@pytest.mark.parametrize(
    ("changes", "nodes"),
    [
        ({}, 3),
        ({"size": (8, 8), "channels": (96, 7)}, 3),
        ({"size": (264, 200), "channels": (128, 230)}, 3),  # large enough for threads
        ({"clamp": (0, math.inf)}, 3),
        ({"window": Window((2, 3), (1, 2))}, 3),
        ({"stem": Window((8, 8), (4, 4)), "size": (28, 44)}, 3),
        ({"stem": Window((3, 4), (3, 4)), "size": (6, 8)}, 3),  # The photo ends within a vector.
        ({"stem": Window((2, 2), (2, 2))}, 2),  # A row of its patch is no whole word.
        ({"size": (28, 40)}, 2),  # The pool drops a row.
        ({"channels": (36, 64)}, 2),
        ({"pool": Window((3, 3), (2, 2), padding=(0, 0, 1, 1))}, 2),
        ({"window": Window((3, 3), padding=(1,) * 4)}, 2),
        ({"window": Window((2, 2), dilation=(2, 2))}, 2),
        ({"clamp": (-1, 1)}, 2),
        ({"pool_read_twice": True, "channels": (32, 32)}, 2),
        ({"binary": False}, 0),
    ],
    ids=str,
)
@pytest.mark.parametrize("kernel", [name for name in kernels() if name.startswith("avx")])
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
