"""Gives convolutions and pads the names and the operands that TFLite has for them."""

import numpy as np

from leafbit_export.convolutions import is_depthwise
from leafbit_export.graph import Graph, Op, constant


def builtin_operands(graph: Graph) -> None:
    for op in graph.ops:
        if op.kind == "CONV":
            _convolution(op)
        elif op.kind == "PAD":
            _pad(op)


def _convolution(op: Op) -> None:
    x, weights, bias = op.inputs
    if bias.values.dtype == np.float64:
        bias.data = bias.values.astype(np.float32)
    if is_depthwise(op) and x.channels > 1:
        op.kind, op.options = (
            "DEPTHWISE_CONV_2D",
            {"depthMultiplier": len(weights.values) // x.channels},
        )
        weights.data = weights.values.transpose(3, 1, 2, 0)
        weights.shape = weights.data.shape
    else:
        op.kind, op.options = "CONV_2D", {}


def _pad(op: Op) -> None:
    top, left, bottom, right = op.window.padding
    op.inputs.append(constant([(0, 0), (top, bottom), (left, right), (0, 0)], np.int32))
    if op.window.fill:
        grid = op.output.grid
        fill = (
            constant(grid.codes([op.window.fill]), np.int8) if grid else constant([op.window.fill])
        )
        fill.grid = grid
        op.kind = "PADV2"
        op.inputs.append(fill)
