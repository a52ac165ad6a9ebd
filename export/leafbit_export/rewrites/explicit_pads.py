"""Pads with an op of its own wherever TFLite's SAME and VALID cannot say the padding."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from leafbit_export.graph import Graph, Op, Tensor, Window

_KEEP_SIGN = {"CONCATENATION", "MAX_POOL_2D"}


def explicit_pads(graph: Graph) -> None:
    non_negative: set[Tensor] = set()

    def split(op: Op) -> Iterator[Op]:
        x, window = op.inputs[0], op.window
        if (
            op.clamp[0] >= 0
            or (op.output.grid and op.output.grid.zero_point == -128)
            or (op.kind in _KEEP_SIGN and non_negative.issuperset(op.inputs))
        ):
            non_negative.add(op.output)
        if op.kind != "PAD" and any(window.padding) and not _is_same(op):
            # XNNPACK takes only pads of zero, and zero cannot win a pool of values above it.
            fill = 0.0 if op.kind == "MAX_POOL_2D" and x in non_negative else window.fill
            pad = Window(padding=window.padding, fill=fill)
            padded = x.like("padded", (1, *pad.result(x.shape), x.channels), x.grid)
            yield Op("PAD", [x], padded, window=pad)
            op.inputs[0], op.window = padded, replace(window, padding=(0, 0, 0, 0))
        yield op

    graph.expand(split)


def _is_same(op: Op) -> bool:
    """SAME gives `ceil(size / stride)` outputs, and puts the odd pixel of padding at the end."""
    shape, result = op.inputs[0].shape, op.output.shape[1:3]
    return (
        (op.kind == "MAX_POOL_2D" or op.window.fill == 0)
        and np.array_equal(result, -(-np.array(shape[1:3]) // op.window.stride))
        and np.array_equal(op.window.padding[:2], op.window.overhang(shape, result).clip(0) // 2)
    )
