"""Replaces each step, binary convolution and shortcut with the delegate's one op.

docs/formats.md specifies the op.
"""

import numpy as np

from leafbit.litert import BINARY_OP
from leafbit_export.convolutions import integers
from leafbit_export.graph import Array, Graph, Op, constant
from leafbit_export.rewrites.expand_steps import threshold_codes
from leafbit_export.rewrites.mark_binary import binary_convolutions

FORMAT = 1


def pack_binary(graph: Graph) -> None:
    consumers, replacements = graph.consumers(), dict[Op, Op]()
    for conv, step in binary_convolutions(graph).items():
        if not (step.inputs[0].grid and conv.output.grid):
            continue
        packed, last = _packed(conv, step), conv
        match consumers[conv.output]:
            case [add] if add not in replacements and _is_shortcut(add):
                packed.inputs += [part for part in add.inputs if part is not conv.output]
                packed.output, last = add.output, add
        replacements[last] = packed
    graph.expand(lambda op: [replacements.get(op, op)])
    graph.prune()


def pack_signs(weights: Array) -> Array:
    """The last axis as little-endian 32-bit words, with a set bit for each negative weight."""
    negative = np.pad(weights < 0, [(0, 0)] * 3 + [(0, -weights.shape[3] % 32)])
    return np.ascontiguousarray(np.packbits(negative, 3, bitorder="little")).view("<i4")


def _packed(conv: Op, step: Op) -> Op:
    weights, bias = integers(conv)
    grid = conv.output.grid
    assert grid and bias.scales is not None
    limits = grid.codes(conv.clamp).astype(int) - grid.zero_point
    settings = [FORMAT, *conv.window.stride, *conv.window.padding, *limits, grid.zero_point]
    inputs = [
        step.inputs[0],
        constant(threshold_codes(step), np.int16),
        constant(pack_signs(weights.values), np.int32),
        # The kernel sums signs where the builtin form sums steps, which are (sign - 1) / 2.
        constant(bias.values - 255 * (weights.values.sum((1, 2, 3)) // 2), np.int32),
        constant(bias.scales / np.float32(grid.scale)),  # In float32, as XNNPACK has it.
        constant(settings, np.int32),
    ]
    return Op(BINARY_OP, inputs, conv.output)


def _is_shortcut(op: Op) -> bool:
    """Whether `op` only adds codes and saturates, which the kernel does exactly."""
    grid = op.output.grid
    return (
        op.kind == "ADD"
        and grid is not None
        and grid.codes(op.clamp).tolist() == [-128, 127]
        and all((x.grid, x.shape) == (grid, op.output.shape) for x in op.inputs)
    )
