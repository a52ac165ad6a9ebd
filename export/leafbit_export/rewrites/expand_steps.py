"""Writes STEP with builtin ops that XNNPACK takes, exactly."""

from collections.abc import Iterator

import numpy as np

from leafbit_export.convolutions import affine
from leafbit_export.graph import Array, Graph, Op


def expand_steps(graph: Graph) -> None:
    graph.expand(_expand)


def threshold_codes(step: Op) -> Array:
    """For each channel, the lowest code that is not below its threshold. 128 if there is none."""
    x, thresholds = step.inputs
    assert x.grid
    codes: Array = np.ceil(thresholds.values / x.grid.scale) + x.grid.zero_point
    return codes.clip(-128, 128)


def _expand(op: Op) -> Iterator[Op]:
    x = op.inputs[0]
    if op.kind != "STEP":
        yield op
    elif x.grid and op.output.grid:
        # No code lies within half a step of the edge, so this gain saturates every one of them.
        # Weights of code 4 keep the bias whole and the multiplier, 191, under XNNPACK's 256.
        edge, gain = threshold_codes(op) - 0.5 - x.grid.zero_point, 3 / x.grid.scale
        steep = affine(x, op.output, gain, -3 * edge)
        steep.inputs[1].scales = np.full(x.channels, gain / 4)
        yield steep
    else:
        below = op.output.like("below")
        yield affine(x, below, 1, -op.inputs[1].values, (-1, 0))
        yield Op("FLOOR", [below], op.output)
