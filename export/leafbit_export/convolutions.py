"""Arithmetic on the weights of CONV ops.

A gain and a shift for each channel is a 1x1 depthwise convolution, called an affine here. Batch
norm, a constant operand and a lone activation all become one, so one set of rules folds them all.
"""

import numpy as np
from numpy.typing import ArrayLike

from leafbit_export.graph import OPEN, Array, Interval, Op, Tensor, Window, constant


def conv(x: Tensor, weights: ArrayLike, bias: ArrayLike, output: Tensor, window: Window) -> Op:
    # A bias is an integer of up to 32 bits in an int8 file, which float32 could not hold.
    offsets = constant(np.broadcast_to(bias, output.channels), np.float64)
    return Op("CONV", [x, constant(weights), offsets], output, window=window)


def affine(
    x: Tensor, output: Tensor, gain: ArrayLike = 1, shift: ArrayLike = 0, clamp: Interval = OPEN
) -> Op:
    op = conv(x, column(np.broadcast_to(gain, x.channels)), shift, output, Window())
    op.clamp = clamp
    return op


def groups(op: Op) -> int:
    return op.inputs[0].channels // op.inputs[1].channels


def is_depthwise(op: Op) -> bool:
    return op.kind == "CONV" and op.inputs[1].channels == 1


def as_affine(op: Op) -> tuple[Array, Array] | None:
    """The gain and the shift, if `op` is an affine."""
    if is_depthwise(op) and op.window == Window() and op.inputs[0].shape == op.output.shape:
        return op.inputs[1].values.ravel(), op.inputs[2].values
    return None


def respond(weights: Array, levels: Array) -> Array:
    """Each output's value, bias aside, where each input channel holds its one of `levels`."""
    summed = weights.sum((1, 2), np.float64, keepdims=True)
    response: Array = (summed * _over_inputs(levels, weights)).sum((1, 2, 3))
    return response


def absorb_before(op: Op, gain: Array, shift: Array | None = None) -> None:
    """Makes `op` give for `x` what it gave for `gain * x + shift`, padding aside."""
    _, weights, bias = op.inputs
    if shift is not None:
        bias.data = bias.values + respond(weights.values, shift)
    if (gain != 1).any():
        weights.data = weights.values * _over_inputs(gain.astype(np.float32), weights.values)
        weights.scales = None


def absorb_after(op: Op, gain: Array, shift: Array | float = 0.0) -> None:
    """Makes `op` give `gain * y + shift` where it gave `y`, before its clamp."""
    _, weights, bias = op.inputs
    bias.data = bias.values * gain + shift
    if (gain != 1).any():
        weights.data = weights.values * column(gain.astype(np.float32))
        weights.scales = None if weights.scales is None else weights.scales * np.abs(gain)


def weight_scales(op: Op) -> Array:
    """The scales that the weights came with, or else the finest that cover them."""
    x, weights, bias = op.inputs
    assert x.grid and op.output.grid
    scales = weights.scales
    if scales is None:
        flat = weights.values.reshape(op.output.channels, -1)
        scales = np.maximum(flat.max(1), -flat.min(1)) / 127
    # A channel whose weights have died must still fit its bias in 32 bits.
    floor = (np.abs(bias.values) + op.output.grid.scale) / x.grid.scale / 2**30
    result: Array = np.maximum(scales, floor).astype(np.float32)
    return result


def weight_codes(op: Op, scales: Array) -> Array:
    codes: Array = np.rint(op.inputs[1].values / column(scales))
    return codes


def integers(op: Op) -> tuple[Tensor, Tensor]:
    """The weights as int8 and the bias as int32, each with its scales."""
    grid = op.inputs[0].grid
    assert grid
    scales = weight_scales(op)
    weights = constant(weight_codes(op, scales), np.int8)
    bias = constant(np.rint(op.inputs[2].values / grid.scale / scales), np.int32)
    weights.scales, bias.scales = scales, scales * np.float32(grid.scale)
    return weights, bias


def column(values: Array) -> Array:
    return values.reshape(-1, 1, 1, 1)


def _over_inputs(values: Array, weights: Array) -> Array:
    """One value for each input channel, shaped to multiply `weights`."""
    by_group = values.reshape(-1, 1, 1, weights.shape[-1])
    return by_group if len(by_group) == 1 else by_group.repeat(len(weights) // len(by_group), 0)
