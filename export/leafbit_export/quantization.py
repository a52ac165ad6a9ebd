"""Post-training quantization: from a float graph and its statistics to a graph with grids."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from leafbit_export.calibration import Statistics
from leafbit_export.convolutions import column, respond, weight_codes, weight_scales
from leafbit_export.equalization import choose_units, rescale
from leafbit_export.graph import Array, Graph, Grid, Interval, Op, Tensor
from leafbit_export.rewrites.assign_types import INT8_KINDS, SAME_GRID, SIGMOID_GRID
from leafbit_export.ties import untie_activations, untie_weights

# An image's grid covers the extremes of this share of the photos. The rest lose a pixel or two.
COVERED = 0.9


def is_quantized(graph: Graph) -> bool:
    return any(op.output.grid for op in graph.ops)


def quantize(
    source: Graph, statistics: Mapping[str, Statistics], in_float: Collection[str]
) -> Graph:
    """A copy of the graph with a grid for every tensor that can have one and is not `in_float`."""
    graph = source.copy()
    units = _place_grids(graph, statistics, in_float)
    rescale(graph, units)
    for op in graph.ops:
        if op.kind == "CONV" and op.inputs[0].grid and op.output.grid:
            x = op.inputs[0]
            _round_weights(op, statistics[x.name].mean / units[x])
    return graph


def steps(source: Graph, statistics: Mapping[str, Statistics]) -> dict[Tensor, Array]:
    """The distance between two codes that `quantize` would give each channel."""
    graph = source.copy()
    units = _place_grids(graph, statistics, ())
    twins = zip(source.producers(), graph.producers(), strict=True)
    return {tensor: twin.grid.scale * units[twin] for tensor, twin in twins if twin.grid}


def grid_groups(graph: Graph) -> list[list[Tensor]]:
    """The tensors that can be rounded, each with those that must then be on the same grid."""
    group = {graph.input: [graph.input]}
    for op in graph.ops:
        group[op.output] = joined = [op.output]
        for x in op.activations if op.kind in SAME_GRID else ():
            if group[x] is not joined:
                joined += group[x]
                group.update(dict.fromkeys(group[x], joined))
    useful = {t for op in graph.ops if op.kind in INT8_KINDS for t in (*op.inputs, op.output)}
    useful -= {op.output for op in graph.ops if op.kind == "STEP"}  # It has an exact grid.
    distinct = {id(members): members for members in group.values()}.values()
    return [g for g in distinct if all(t in useful and not t.keep_float for t in g)]


def _round_weights(op: Op, average_input: Array) -> None:
    _, weights, bias = op.inputs
    assert op.inputs[0].grid
    scales, multiple = untie_weights(op) if weights.scales is None else (weight_scales(op), 1)
    step = scales * np.float32(multiple)
    rounded = weight_codes(op, step) * column(step)
    # Rounding the weights shifts each output on the average photo. The bias undoes that.
    shifted = bias.values - respond(rounded - weights.values, average_input)
    bias_step = step.astype(np.float64) * op.inputs[0].grid.scale
    weights.data, weights.scales = rounded, scales
    bias.data = np.rint(shifted / bias_step) * bias_step


def _place_grids(
    graph: Graph, statistics: Mapping[str, Statistics], in_float: Collection[str]
) -> dict[Tensor, Array]:
    """Sets the grids that fit once the channels are in the units that it returns."""
    groups = [g for g in grid_groups(graph) if not any(t.name in in_float for t in g)]
    extremes = {
        t: np.clip([statistics[t.name].low, statistics[t.name].high], *t.matters)
        for group in groups
        for t in group
        if t.name in statistics
    }
    reach = {t: np.abs(pair).max((0, 1)) for t, pair in extremes.items()}
    units, producers = choose_units(graph, reach), graph.producers()
    # These have no pixel to spare: there is only one, or the extreme is all that is read.
    whole = {t for t in extremes if math.prod(t.shape) == t.channels}
    whole |= {op.inputs[0] for op in graph.ops if op.kind == "REDUCE_MAX"}
    adjustable = []
    for group in groups:
        covered = COVERED if whole.isdisjoint(group) else 1
        ranges = [_range(extremes[t] / units[t], covered) for t in group if t in extremes]
        low, high = min(low for low, _ in ranges), max(high for _, high in ranges)
        given = [tensor.grid for tensor in group if tensor.grid]
        for op in (producers[tensor] for tensor in group if tensor in producers):
            if op.kind == "LOGISTIC":
                given.append(SIGMOID_GRID)
            if op.clamp[1] < math.inf and (units[op.output] != 1).any():
                # Saturation stands in for ReLU6's ceiling, so no channel may reach above it.
                high = min(high, op.clamp[1] / units[op.output].max())
                op.clamp = op.clamp[0], math.inf
        for tensor in group:
            tensor.grid = given[0] if given else Grid.covering(low, high)
        # A ceiling that is left to saturation must stay where it is.
        if not given and all(producers[t].clamp[1] == math.inf for t in group):
            adjustable.append(group)
    untie_activations(graph, adjustable)
    return units


def _range(extremes: Array, covered: float) -> Interval:
    low, high = extremes
    return float(np.quantile(low.min(1), 1 - covered)), float(np.quantile(high.max(1), covered))
