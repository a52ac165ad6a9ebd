"""Pads the input of a pool, or of a convolution that the delegate may take, as whole rows.

XNNPACK folds a pad into a convolution of its own. Anywhere else it makes a call for each run of the
innermost axis, and with a pixel's channels there, the pad takes longer than a pool.
"""

from collections.abc import Iterator

import numpy as np

from leafbit.litert import BINARY_OP
from leafbit_export.graph import Graph, Op, Tensor, constant


def pad_rows(graph: Graph) -> None:
    is_binary = any(op.kind == BINARY_OP for op in graph.ops)
    readers = {"MAX_POOL_2D", "CONV_2D"} if is_binary else {"MAX_POOL_2D"}
    unfolded = {op.inputs[0] for op in graph.ops if op.kind in readers}

    def by_rows(op: Op) -> Iterator[Op]:
        x, y = op.inputs[0], op.output
        if op.kind != "PAD" or y not in unfolded:
            yield op
            return
        rows, padded = _rows(x), _rows(y)
        padding = op.inputs[1].values[1:3] * [[1], [x.channels]]
        yield Op("RESHAPE", [x, constant(rows.shape, np.int32)], rows)
        yield Op("PAD", [rows, constant(padding, np.int32)], padded)
        yield Op("RESHAPE", [padded, constant(y.shape, np.int32)], y)

    graph.expand(by_rows)


def _rows(image: Tensor) -> Tensor:
    return image.like("rows", (image.shape[1], image.shape[2] * image.channels), image.grid)
