"""Measures what each channel of each activation holds on real photos."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from leafbit.errors import LeafbitError
from leafbit.litert import LiteModel
from leafbit.photos import Pixels
from leafbit_export.graph import Array, Graph, Op, Tensor, constant
from leafbit_export.precisions import build
from leafbit_export.rewrites.narrow_concatenations import narrow_concatenations


@dataclass(frozen=True)
class Statistics:
    low: Array  # [photos, channels]
    high: Array
    mean: Array  # [channels]
    square: Array


def calibrate(graph: Graph, photos: Iterable[Pixels], threads: int) -> dict[str, Statistics]:
    """By the name of the tensor. The network's own output, which is never rounded, has none."""
    probe = graph.copy()
    tensors = [probe.input, *(op.output for op in probe.ops[:-1] if len(op.output.shape) == 4)]
    # XNNPACK reduces each tensor while it is in the cache, so only a few numbers come back.
    readings = {tensor: _readings(tensor) for tensor in tensors}
    probe.expand(lambda op: [op, *readings.get(op.output, [])])
    probe.ops[:0] = readings[probe.input]
    parts = [ops[-1].output for ops in readings.values()]
    sizes = [part.channels for part in parts]
    result = Tensor("readings", (1, 4, 1, sum(sizes)))
    probe.ops.append(Op("CONCATENATION", parts, result, options={"axis": 3}))
    narrow_concatenations(probe)

    model = LiteModel(build(probe, "fp32"), threads)
    lows, highs, moments = [], [], np.zeros((2, sum(sizes)))
    for pixels in photos:
        low, high, *averages = model(pixels)[:, 0]
        lows.append(low.copy())
        highs.append(high.copy())
        moments += averages
    if not np.isfinite(moments).all():
        raise LeafbitError("The model computes NaN or infinity on the photos. Check its weights.")
    columns = np.stack(lows), np.stack(highs), *moments / len(lows)
    pieces = zip(*(np.split(column, np.cumsum(sizes)[:-1], -1) for column in columns), strict=True)
    return {t.name: Statistics(*piece) for t, piece in zip(tensors, pieces, strict=True)}


def _readings(x: Tensor) -> list[Op]:
    """Ops whose last gives each channel's least, greatest, mean and mean square, as four rows."""
    square, axes, line = x.like("square"), constant([1, 2], np.int32), (1, 1, 1, x.channels)
    jobs = ("REDUCE_MIN", x), ("REDUCE_MAX", x), ("MEAN", x), ("MEAN", square)
    reductions = [Op(kind, [source, axes], source.like(kind, line)) for kind, source in jobs]
    rows = x.like("readings", (1, 4, 1, x.channels))
    stack = Op("CONCATENATION", [op.output for op in reductions], rows, options={"axis": 1})
    return [Op("MUL", [x, x], square), *reductions, stack]
