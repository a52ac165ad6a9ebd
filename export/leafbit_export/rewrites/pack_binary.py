"""Replaces each step, binary convolution and shortcut with the delegate's one op.

docs/formats.md specifies the op.
"""

import math

import numpy as np

from leafbit.litert import BINARY_OP
from leafbit_export.convolutions import integers
from leafbit_export.graph import Array, Graph, Op, Tensor, constant
from leafbit_export.rewrites.assign_types import computes_in_int8
from leafbit_export.rewrites.expand_steps import threshold_codes
from leafbit_export.rewrites.mark_binary import binary_convolutions

PLAIN, MIXED = 1, 2  # The op's formats.
GAIN_BITS = 21


def pack_binary(graph: Graph) -> None:
    consumers, replacements = graph.consumers(), dict[Op, Op]()
    for conv, step in binary_convolutions(graph).items():
        if not (step.inputs[0].grid and conv.output.grid):
            continue
        match consumers[conv.output]:
            case [add] if add not in replacements and (shortcut := _shortcut(add, conv.output)):
                operands = _operands(conv, step, _mix(add, conv.output, shortcut))
                replacements[add] = Op(BINARY_OP, [*operands, shortcut], add.output)
            case _:
                replacements[conv] = Op(BINARY_OP, _operands(conv, step, []), conv.output)
    graph.expand(lambda op: [replacements.get(op, op)])
    graph.prune()


def pack_signs(weights: Array) -> Array:
    """The last axis as little-endian 32-bit words, with a set bit for each negative weight."""
    negative = np.pad(weights < 0, [(0, 0)] * 3 + [(0, -weights.shape[3] % 32)])
    return np.ascontiguousarray(np.packbits(negative, 3, bitorder="little")).view("<i4")


def _operands(conv: Op, step: Op, mix: list[int]) -> list[Tensor]:
    weights, bias = integers(conv)
    grid = conv.output.grid
    assert grid and bias.scales is not None
    limits = grid.codes(conv.clamp).astype(int) - grid.zero_point
    settings = [*conv.window.stride, *conv.window.padding, *limits, grid.zero_point, *mix]
    return [
        step.inputs[0],
        constant(threshold_codes(step), np.int16),
        constant(pack_signs(weights.values), np.int32),
        # The kernel sums signs where the builtin form sums steps, which are (sign - 1) / 2.
        constant(bias.values - 255 * (weights.values.sum((1, 2, 3)) // 2), np.int32),
        constant(bias.scales / np.float32(grid.scale)),  # In float32, as XNNPACK has it.
        constant([MIXED if mix else PLAIN, *settings], np.int32),
    ]


def _shortcut(op: Op, branch: Tensor) -> Tensor | None:
    """The image that `op` adds to `branch` in int8, if it does."""
    others = [x for x in op.activations if x is not branch and x.shape == branch.shape]
    return others[0] if op.kind == "ADD" and others and computes_in_int8(op) else None


def _mix(add: Op, branch: Tensor, shortcut: Tensor) -> list[int]:
    """The sum in XNNPACK's fixed point, or nothing if it only adds codes and saturates."""
    grid = add.output.grid
    assert grid and branch.grid and shortcut.grid
    limits = grid.codes(add.clamp).tolist()
    if branch.grid == shortcut.grid == grid and limits == [-128, 127]:
        return []
    ratios = np.array([branch.grid.scale, shortcut.grid.scale], np.float32) / np.float32(grid.scale)
    shift = GAIN_BITS - math.frexp(ratios.max())[1]
    gains = np.rint(ratios * 2**shift).astype(int).tolist()
    offset = 2 ** (shift - 1) - gains[1] * shortcut.grid.zero_point
    return [*gains, offset, shift, grid.zero_point, *limits]
