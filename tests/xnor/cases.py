"""The seeded grid of layers that every kernel must compute as the reference does."""

import itertools

import numpy as np

from leafbit.litert import BINARY_OP
from leafbit_export.flatbuffer import to_flatbuffer
from leafbit_export.graph import Graph, Grid, Op, Tensor, constant
from leafbit_export.rewrites.pack_binary import pack_signs
from leafbit_xnor.reference import binary_conv

SHAPES = list(
    itertools.product(
        [(1, 1), (2, 5), (7, 6), (13, 13)],
        [(1, 1), (7, 33), (32, 32), (64, 64), (33, 65), (100, 100), (256, 70), (1000, 3)],
        [(1, 1), (3, 3), (2, 5)],
        [(1, 1), (2, 2)],
    )
)
# The longest window that 16 bits can count, the next, and a longer one with a mixed shortcut.
SHAPES += [
    ((2, 3), (32, 2), (23, 89), (1, 1)),
    ((2, 3), (2048, 2), (4, 8), (1, 1)),
    ((1, 1), (32, 32), (47, 47), (1, 1)),
    ((3, 3), (32, 128), (23, 89), (1, 1)),
    ((3, 3), (2048, 64), (4, 8), (1, 1)),
]
# The longest row whose tables are chosen at once, and the next.
SHAPES += [((1, 3), (168 * 32 + more, n), (1, 1), (1, 1)) for more in (0, 1) for n in (2, 128)]
# Whole bytes that are no whole words, and each way to cut outputs into wide and narrow tiles.
SHAPES += [((7, 6), (n, n), (3, 3), (1, 1)) for n in (24, 40, 48, 80, 96, 136, 160, 192, 320)]


def case(seed, size, channels, kernel, stride):
    """A graph of the one op, and its inputs and outputs by the reference."""
    chance, (inputs, outputs) = np.random.default_rng(seed), channels
    padding = (kernel[0] // 2, kernel[1] // 2) * 2
    weights = chance.choice([-1, 1], (outputs, *kernel, inputs))
    weights[::16] = -1  # With the all-high image below, every bit differs: counters must not wrap.
    thresholds = chance.integers(-128 - seed % 4, 128 + seed % 4, inputs).astype(np.int16)
    bias = chance.integers(-3000, 3000, outputs).astype(np.int32)
    # From far inside the range to saturating, and with exact ties at a half.
    scale = (10 ** chance.uniform(-1, 2.5, outputs) / 255 / weights[0].size ** 0.5).astype("f4")
    scale[::16], scale[-1] = 100 / 255 / weights[0].size, 1 / 2
    limits = [(-255, 255), (0, 191), (-40, 7), (90, 255), (-255, -90)][seed % 5]
    zero = int(chance.integers(-128, 128))
    images = chance.integers(-128, 128, (3, *size, inputs)).astype(np.int8)
    images[0] = 127
    shortcut = inputs == outputs and stride == (1, 1) and kernel[0] % 2
    mix = []
    if shortcut and size[0] != 2:
        gains, shift = chance.integers(2**18, 2**21, 2).tolist(), int(chance.integers(19, 24))
        mix = [*gains, int(chance.integers(-(2**25), 2**25)), shift, zero // 2, -100, 120]
    fixed, window = (
        (thresholds, weights, bias, scale),
        (stride, padding, limits, *[mix] * bool(mix)),
    )
    results = np.array([binary_conv(x, *fixed, x if shortcut else zero, *window) for x in images])
    x = Tensor("x", (1, *size, inputs), Grid(1.0))
    operands = [
        constant(thresholds, np.int16),
        constant(pack_signs(weights), np.int32),
        constant(bias, np.int32),
        constant(scale),
        constant([1 + bool(mix), *stride, *padding, *limits, zero, *mix], np.int32),
    ]
    y = Tensor("y", (1, *results.shape[1:]), Grid(1.0))
    return Graph(x, [Op(BINARY_OP, [x, *operands, *[x] * shortcut], y)]), images, results


def write_cases(folder):
    values = set()
    for seed, shape in enumerate(SHAPES):
        graph, inputs, outputs = case(seed, *shape)
        (folder / f"{seed}.tflite").write_bytes(to_flatbuffer(graph))
        np.savez(folder / f"{seed}.npz", inputs=inputs, outputs=outputs)
        values.update(outputs.ravel().tolist())
    assert values == set(range(-128, 128))
    return folder
