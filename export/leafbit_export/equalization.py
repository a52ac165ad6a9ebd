"""Gives each channel of an activation a scale of its own, in a format that has one for all.

A convolution can multiply each of its outputs by any factor and divide each of its inputs by any,
and ReLU, pools, sums and concatenations carry such factors through. So channels are followed from
the convolution that makes them to those that read them, and stored in units that even out their
ranges. This is what keeps MobileNetV3's stem and DenseNet's concatenations alive in int8.
"""

import math
from collections.abc import Mapping

import numpy as np

from leafbit_export.convolutions import absorb_after, absorb_before
from leafbit_export.graph import Array, Graph, Op, Tensor

# Fully even ranges (1) would move all the unevenness into the next weights, which are int8 too,
# and leave a quiet channel no room for a photo that excites it.
STRENGTH = 0.7
# A channel that stayed silent in calibration is taken to reach this share of the loudest one.
FLOOR = 1 / 256

_FIXED = 0  # The identity of the channels that must keep their units.


def choose_units(graph: Graph, reach: Mapping[Tensor, Array]) -> dict[Tensor, Array]:
    """What a stored 1 is to stand for in each channel. `reach` covers the int8 tensors."""
    identities = _follow_channels(graph, reach)
    count = max(int(ids.max()) for ids in identities.values()) + 1
    total, weight = np.zeros(count), np.zeros(count)
    for tensor, ids in identities.items():
        if tensor in reach:
            pixels = math.prod(tensor.shape[:-1])
            np.add.at(total, ids, pixels * np.maximum(reach[tensor], FLOOR * reach[tensor].max()))
            np.add.at(weight, ids, pixels)
    unit = np.ones(count)
    unit[total > 0] = (total[total > 0] / weight[total > 0]) ** STRENGTH
    unit[_FIXED] = 1
    return {tensor: unit[ids] for tensor, ids in identities.items()}


def rescale(graph: Graph, units: Mapping[Tensor, Array]) -> None:
    for op in graph.ops:
        if op.kind == "CONV":
            absorb_before(op, units[op.inputs[0]])
            absorb_after(op, 1 / units[op.output])
        elif op.kind == "STEP":
            op.inputs[1].data = op.inputs[1].values / units[op.inputs[0]]


def _follow_channels(graph: Graph, reach: Mapping[Tensor, Array]) -> dict[Tensor, Array]:
    """Numbers all channels, with one number for those that must share a unit."""
    ids = {graph.input: np.full(graph.input.channels, _FIXED)}
    links: list[Array] = []
    count, producers = _FIXED + 1, graph.producers()

    def fix(*tensors: Tensor) -> None:
        links.extend(np.stack([ids[t], np.full_like(ids[t], _FIXED)]) for t in tensors)

    for op in graph.ops:
        y, sources = op.output, op.activations
        ids[y] = np.arange(count, count := count + y.channels)
        carried = _carried(op, producers)
        if op.kind == "CONCATENATION" and op.options["axis"] == 3:
            links.append(np.stack([ids[y], np.concatenate([ids[x] for x in sources])]))
        elif op.kind == "SLICE":
            links.append(
                np.stack([ids[y], ids[sources[0]][op.inputs[1].values[3] :][: y.channels]])
            )
        elif carried:
            links.extend(np.stack([ids[y], ids[x]]) for x in carried)
            fix(*(x for x in sources if x not in carried))
        elif op.kind == "STEP":
            fix(y)
        elif op.kind != "CONV":
            fix(y, *sources)
        elif op.window.fill or op.inputs[1].scales is not None:
            fix(*sources)
        # ReLU6's ceiling is left to int8's saturation, which a float tensor lacks.
        if op.clamp[0] not in (-math.inf, 0) or (op.clamp[1] < math.inf and y not in reach):
            fix(y)

    lowest, pairs = np.arange(count), np.concatenate(links, axis=1)
    while (lowest[pairs[0]] != lowest[pairs[1]]).any():
        np.minimum.at(lowest, lowest[pairs].ravel(), np.tile(lowest[pairs].min(0), 2))
        lowest = lowest[lowest]
    return {tensor: lowest[numbers] for tensor, numbers in ids.items()}


def _carried(op: Op, producers: Mapping[Tensor, Op]) -> list[Tensor]:
    """The inputs whose units the output has too."""
    sources = [x for x in op.activations if x.channels == op.output.channels]
    match op.kind:
        case "ADD" | "SUB" | "CONCATENATION" if sources == op.inputs:
            return sources
        case "MAX_POOL_2D" | "RESHAPE":
            return sources
        case "PAD" if op.window.fill == 0:
            return sources
        case "MEAN" | "REDUCE_MAX" if 3 not in op.inputs[1].values:
            return sources
        case "MUL" if op.inputs[0] is not op.inputs[1]:
            return [x for x in sources if not _is_gate(producers.get(x))][:1]
    return []


def _is_gate(op: Op | None) -> bool:
    return op is not None and (op.kind == "LOGISTIC" or op.clamp == (0, 1))
