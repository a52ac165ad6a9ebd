"""Stores convolution weights as float16. The runtime widens them once, when it loads the file."""

from collections.abc import Iterator

import numpy as np

from leafbit_export.graph import Graph, Op, constant


def halve_weights(graph: Graph) -> None:
    graph.expand(_halve)


def _halve(op: Op) -> Iterator[Op]:
    if op.kind in ("CONV_2D", "DEPTHWISE_CONV_2D"):
        weights = op.inputs[1].values
        if np.abs(weights).max() <= np.finfo(np.float16).max:
            op.inputs[1] = op.output.like("weights", weights.shape)
            yield Op("DEQUANTIZE", [constant(weights, np.float16)], op.inputs[1])
    yield op
