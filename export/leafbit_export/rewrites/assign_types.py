"""Decides which ops compute in int8, and converts between int8 and float round the others.

A tensor with a grid is always stored as int8, so a file rounds wherever its source does.
"""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from leafbit.litert import BINARY_OP
from leafbit_export.convolutions import integers, weight_scales
from leafbit_export.flatbuffer import ACTIVATIONS
from leafbit_export.graph import OPEN, Graph, Grid, Interval, Op, Tensor, constant

SAME_GRID = {"CONCATENATION", "MAX_POOL_2D", "PAD", "RESHAPE", "SLICE"}
# No MEAN: runtimes round an int8 one differently, and XNNPACK is as fast through float.
INT8_KINDS = SAME_GRID | {"ADD", "CONV", "LOGISTIC", "MUL", "STEP", "SUB"}
SIGMOID_GRID = Grid(1 / 256, -128)

_ARITHMETIC = {"ADD", "SUB", "MUL"}
# The ratios of input scale to output scale that XNNPACK takes.
_RATIOS = {"ADD": (2**-10, 2**8), "SUB": (2**-10, 2**8)}


def assign_types(graph: Graph, integer: bool) -> None:
    """With `integer` false, all ops compute in float."""
    pending: list[Op] = []

    @cache
    def converted(x: Tensor, grid: Grid | None) -> Tensor:
        if x.data is not None or x.grid == grid:
            return x
        source = converted(x, None) if x.grid and grid else x
        result = x.like("int8" if grid else "float", grid=grid)
        pending.append(Op("QUANTIZE" if grid else "DEQUANTIZE", [source], result))
        return result

    def assign(op: Op) -> Iterator[Op]:
        result = op.output
        if op.kind == BINARY_OP:
            yield op
            return
        in_int8 = integer and computes_in_int8(op)
        if in_int8:
            _to_integers(op)
        if not in_int8 or op.kind in SAME_GRID:
            op.inputs = [converted(x, result.grid if in_int8 else None) for x in op.inputs]
        yield from pending
        pending.clear()
        if in_int8:
            yield op
            return
        if result.grid:
            op.output = result.like("float")
        real = op.output
        yield from _clamped(op)
        if result.grid:
            yield Op("QUANTIZE", [real], result)

    graph.expand(assign)


def computes_in_int8(op: Op) -> bool:
    grid, grids = op.output.grid, [x.grid for x in op.activations if x.grid]
    if not grid or len(grids) < len(op.activations) or _fused_clamp(op) is None:
        return False
    grids += [_grid_of(x) for x in op.inputs if x.data is not None and op.kind in _ARITHMETIC]
    ratios = [source.scale / grid.scale for source in grids]
    match op.kind:
        case "CONV":
            return bool(ratios[0] * weight_scales(op).max() < 2**8)
        case "MUL":
            return 2**-16 <= math.prod(ratios) * grid.scale < 2**8
        case "LOGISTIC":
            return grid == SIGMOID_GRID
        case kind if kind in _RATIOS:
            return _RATIOS[kind][0] <= min(ratios) and max(ratios) < _RATIOS[kind][1]
    return op.kind in SAME_GRID


def _to_integers(op: Op) -> None:
    op.clamp = _fused_clamp(op) or OPEN
    if op.kind == "CONV":
        op.inputs[1:] = integers(op)
    for x in op.inputs:
        if x.data is not None and op.kind in _ARITHMETIC:
            x.grid = _grid_of(x)
            x.data = x.grid.codes(x.data)


def _grid_of(x: Tensor) -> Grid:
    return Grid.covering(float(x.values.min()), float(x.values.max()))


def _fused_clamp(op: Op) -> Interval | None:
    """The activation that, with the saturation of the output, does the op's clamp."""
    assert op.output.grid
    codes = op.output.grid.codes
    return next((c for c in ACTIVATIONS if np.array_equal(codes(c), codes(op.clamp))), None)


def _clamped(op: Op) -> Iterator[Op]:
    """A float op, then the part of its clamp that no fused activation can do."""
    (low, high), result = op.clamp, op.output
    rest = []
    if op.clamp not in ACTIVATIONS:
        op.clamp = (0, math.inf) if low == 0 else OPEN
        rest += [("MAXIMUM", low)] if low != op.clamp[0] else []
        rest += [("MINIMUM", high)] if high != op.clamp[1] else []
    for kind, limit in rest:
        op.output = result.like(f"before {kind.lower()}")
        yield op
        op = Op(kind, [op.output, constant(limit)], result)
    yield op
