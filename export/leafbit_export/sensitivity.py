"""Estimates how much the rounding of each tensor disturbs the network's answer.

Rounding adds noise of variance `step^2 / 12`. Taking all noise as independent, a variance passes
through an op multiplied by the op's mean squared slope. So one pass backwards from the logits,
with squared weights and the calibration's statistics, gives every channel's effect on them.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from leafbit_export.calibration import Statistics
from leafbit_export.convolutions import groups
from leafbit_export.graph import OPEN, Array, Graph, Op, Tensor


def sensitivities(graph: Graph, statistics: Mapping[str, Statistics]) -> dict[Tensor, Array]:
    """By tensor and channel, the variance in the logits for noise of variance one."""
    effect: dict[Tensor, Array] = defaultdict(lambda: np.zeros(1))
    effect[graph.output] = np.ones(graph.output.channels)
    for op in reversed(graph.ops):
        after = np.broadcast_to(effect[op.output], op.output.channels)
        if op.clamp != OPEN and (y := statistics.get(op.output.name)):
            # For a rectified normal variable this is near the share of values that pass.
            after = after * np.minimum(1, 1.5 * y.mean**2 / (y.square + 1e-30))
        for x, before in _before(op, after, statistics):
            if before.size != x.channels:
                before = np.full(x.channels, before.sum() / x.channels)
            effect[x] = effect[x] + before
    return effect


def _before(
    op: Op, after: Array, statistics: Mapping[str, Statistics]
) -> Iterator[tuple[Tensor, Array]]:
    x = op.inputs[0]
    match op.kind:
        case "CONV":
            power = np.einsum("oyxi,oyxi->oi", *[op.inputs[1].values] * 2) * after[:, None]
            yield x, power.reshape(groups(op), -1, power.shape[1]).sum(1).ravel()
        case "MEAN":
            yield x, after * math.prod(op.output.shape) / math.prod(x.shape)
        case "MUL" if op.activations == op.inputs:
            for factor, other in (op.inputs, op.inputs[::-1]):
                yield factor, after * statistics[other.name].square
        case "LOGISTIC":
            y = statistics[op.output.name]
            yield x, after * (y.mean - y.square) ** 2
        case "CONCATENATION" if op.options["axis"] == 3:
            ends = np.cumsum([part.channels for part in op.inputs])
            yield from zip(op.inputs, np.split(after, ends[:-1]), strict=True)
        case _:
            yield from ((source, after) for source in op.activations)
