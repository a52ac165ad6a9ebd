"""Lets a strided convolution of few channels read each stride of a row as one wider pixel.

No data moves. XNNPACK pads the channels of every tap to its vector, so it wastes most of its work
on a stem's three. The kernel gains columns of zeros where the stride does not divide it.
"""

from collections.abc import Iterator

import numpy as np

from leafbit_export.convolutions import groups
from leafbit_export.graph import Graph, Op, Window, constant

NARROW = 5


def widen_patches(graph: Graph) -> None:
    graph.expand(_widen)


def _widen(op: Op) -> Iterator[Op]:
    x, window = op.inputs[0], op.window
    if op.kind == "CONV" and x.channels < NARROW and groups(op) == 1 and window.dilation == (1, 1):
        (rows, columns), (down, step) = window.kernel, window.stride
        top, left, bottom, _ = window.padding
        lead = -left % step
        taps, before, width = -(-(lead + columns) // step), -(-left // step), x.shape[2] // step
        after = op.output.shape[2] - 1 + taps - before - width
        if taps < columns and x.shape[2] % step == 0 and after >= 0:
            wide = x.like("patches", (*x.shape[:2], width, step * x.channels), x.grid)
            yield Op("RESHAPE", [x, constant(wide.shape, np.int32)], wide)
            weights = op.inputs[1]
            weights.shape = (len(weights.values), rows, taps, wide.channels)
            spare = [(0, 0), (0, 0), (lead, taps * step - lead - columns), (0, 0)]
            weights.data = np.pad(weights.values, spare).reshape(weights.shape)
            padding = top, before, bottom, after
            op.inputs[0] = wide
            op.window = Window((rows, taps), (down, 1), padding=padding, fill=window.fill)
    yield op
