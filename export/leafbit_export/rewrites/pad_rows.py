"""Pads the input of a pool as whole rows.

XNNPACK folds a pad into a convolution. Anywhere else it makes a call for each run of the innermost
axis, and with a pixel's channels there, the pad takes longer than the pool.
"""

from collections.abc import Iterator

import numpy as np

from leafbit_export.graph import Graph, Op, Tensor, constant


def pad_rows(graph: Graph) -> None:
    pooled = {op.inputs[0] for op in graph.ops if op.kind == "MAX_POOL_2D"}

    def by_rows(op: Op) -> Iterator[Op]:
        x, y = op.inputs[0], op.output
        if op.kind != "PAD" or y not in pooled:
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
