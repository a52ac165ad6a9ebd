"""Nudges scales so that every runtime rounds every int8 result the same way.

XNNPACK rounds once, and TFLite's own kernels round twice. They differ only on values next to a
tie, but one such code changes dozens in the next layer, and soon all of the rounding noise. With
the ratios chosen here, no value comes next to a tie.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from leafbit_export.convolutions import weight_scales
from leafbit_export.graph import Array, Graph, Op, Tensor

# A whole number times `(1 + PUSH) / even` is just past a tie, or a whole step short of one.
PUSH = 2**-22
# Rounding twice takes in nearly that whole step when the divisor is just below a power of two.
HIGHEST_MANTISSA = 0.86
SUM_STEPS = 500  # XNNPACK adds to within 1/4000 of a code, which is less than half of one of these.


def untie_weights(op: Op) -> tuple[Array, int]:
    """A convolution's weight scales, and what its weight and bias codes must be multiples of."""
    assert op.output.grid
    ratio = _scale(op.output) / _scale(op.inputs[0])
    wanted = ratio / weight_scales(op).astype(np.float64)
    if op.output.grid.zero_point == -128 or op.clamp[0] >= 0:
        divisor, multiple = _even_below(wanted) / (1 + PUSH), 1
    else:
        # Below zero, TFLite's kernels take ties towards zero, which no scale can copy. Even sums
        # over twice an odd number give no ties at all, for one bit of the weights.
        wanted *= 126 / 127
        divisor, multiple = (_even_below(wanted) - 2) // 4 * 4 + 2, 2
    return (ratio / np.where(divisor > 0, divisor, wanted)).astype(np.float32), multiple


def untie_activations(graph: Graph, groups: Iterable[list[Tensor]]) -> None:
    """Widens the grids of `groups` a little, each for the first op that has a wish for it."""
    free = {tensor: group for group in groups for tensor in group}

    def settle(tensor: Tensor, scale: float) -> None:
        for member in free.get(tensor, ()):
            assert member.grid
            member.grid = replace(member.grid, scale=float(np.float32(scale)))
            del free[member]

    for op in graph.ops:
        sources, y = op.inputs, op.output
        if not all(tensor.grid for tensor in (*sources, y)):
            continue
        if op.kind in ("ADD", "SUB"):
            # Whole numbers of one unit, over an odd number of it, never give a half.
            anchor = _scale(min(sources, key=free.__contains__))
            unit = anchor / math.ceil(SUM_STEPS * anchor / max(map(_scale, (*sources, y))))
            for x in sources:
                settle(x, unit * max(1, math.ceil(_scale(x) / unit - 0.01)))
            settle(y, unit * (math.ceil(_scale(y) / unit) | 1))
        elif op.kind == "MUL":
            for x in sources:
                settle(x, _scale(x))
            step = math.prod(map(_scale, sources))
            wanted = _scale(y) / step
            divisors = _even_below(np.linspace(wanted, (wanted + 4) / HIGHEST_MANTISSA, 64))
            settle(y, step * divisors[divisors >= wanted][0] / (1 + PUSH))


def _even_below(wanted: Array) -> Array:
    """The nearest divisors that are safe to round twice, or 0 where there is none."""
    even = np.maximum(wanted // 2 * 2, 1)
    highest = HIGHEST_MANTISSA * 2 ** np.ceil(np.log2(even)) // 2 * 2
    result: Array = np.where(even == 2, even, np.minimum(even, highest))
    return result


def _scale(tensor: Tensor) -> float:
    assert tensor.grid
    return tensor.grid.scale
