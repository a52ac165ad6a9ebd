"""Finds the binary convolutions, and puts their operands on the grids that make int8 exact.

A step, -1 or 0, takes the codes -128 and 127, so that padding with its zero pads the signs with
+1. The weights, which have doubled in absorbing `2 * step + 1`, take the codes -2 and 2. The
accumulator then holds `255 * dot + bias`, where `dot` is the sum of the products of signs.
"""

import numpy as np

from leafbit_export.convolutions import groups, weight_scales
from leafbit_export.graph import Graph, Grid, Op

STEP_GRID = Grid(float(np.float32(1 / 255)), 127)


def binary_convolutions(graph: Graph) -> dict[Op, Op]:
    """Each convolution of signs whose weights have one magnitude a channel, with its STEP."""
    steps = {op.output: op for op in graph.ops if op.kind == "STEP"}
    found = {}
    for op in graph.ops:
        if op.kind != "CONV" or op.inputs[0] not in steps:
            continue
        if groups(op) == 1 and op.window.dilation == (1, 1) and op.window.fill == 0:
            sizes = np.abs(op.inputs[1].values)
            # Folding a batch norm may have rounded equal magnitudes differently.
            if np.allclose(sizes, sizes[:, :1, :1, :1], rtol=1e-5, atol=0):
                found[op] = steps[op.inputs[0]]
    return found


def mark_binary(graph: Graph) -> None:
    for op in graph.ops:
        if op.kind == "STEP":
            op.output.grid = STEP_GRID
    for op in binary_convolutions(graph):
        if op.output.grid:
            weights = op.inputs[1]
            weights.scales = np.abs(weights.values[:, 0, 0, 0]) / 2
            weights.scales = weight_scales(op)
            signs = np.where(weights.values < 0, np.float32(-2), np.float32(2))
            weights.data = signs * weights.scales[:, None, None, None]
