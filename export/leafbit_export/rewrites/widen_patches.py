"""Lets a convolution over patches read each row of a patch as one pixel of many channels.

No data moves. XNNPACK pads the channels of every tap to its vector, so it wastes most of its work
on a stem's three.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from leafbit_export.convolutions import groups
from leafbit_export.graph import Graph, Op, constant

NARROW = 8


def widen_patches(graph: Graph) -> None:
    graph.expand(_widen)


def _widen(op: Op) -> Iterator[Op]:
    x, window = op.inputs[0], op.window
    side = window.kernel[1]
    patches = side == window.stride[1] > 1 and window.dilation == (1, 1) and not any(window.padding)
    narrow = op.kind == "CONV" and x.channels < NARROW and groups(op) == 1
    if narrow and patches and x.shape[2] % side == 0:
        weights = op.inputs[1]
        wide = x.like("patches", (*x.shape[:2], x.shape[2] // side, side * x.channels), x.grid)
        yield Op("RESHAPE", [x, constant(wide.shape, np.int32)], wide)
        weights.shape = (*weights.shape[:2], 1, wide.channels)
        weights.data = weights.values.reshape(weights.shape)
        op.inputs[0] = wide
        op.window = replace(window, kernel=(window.kernel[0], 1), stride=(window.stride[0], 1))
    yield op
