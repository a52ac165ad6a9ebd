"""Rounding to one bit and to eight, with gradients passed straight through."""

from typing import Any

import torch
from torch import Tensor, nn


def sign(x: Tensor, threshold: Tensor | float = 0.0) -> Tensor:
    """+1 from the threshold up and -1 below it. `torch.sign` gives 0 there, which no bit holds."""
    if torch.onnx.is_in_onnx_export():
        return torch.where(x >= threshold, 1.0, -1.0)
    return x.clone().ge_(threshold).mul_(2).sub_(1)  # `where` is not vectorized on the CPU


class _StraightThrough(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, _source: Tensor, value: Tensor) -> Tensor:
        return value

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient, None


def straight_through(source: Tensor, value: Tensor) -> Tensor:
    """Exactly `value`, with its gradient handed to `source`."""
    result: Tensor = _StraightThrough.apply(source, value)
    return result


def binarize(x: Tensor) -> Tensor:
    """`sign(x)`, with the gradient passed where `|x| < 1`."""
    return straight_through(nn.functional.hardtanh(x), sign(x.detach()))


def binary_weights(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Codes of +1 and -1, and each output channel's mean magnitude as its scale."""
    return sign(weight), weight.flatten(1).abs().mean(1)


def int8_weights(weight: Tensor) -> tuple[Tensor, Tensor]:
    """Codes in [-127, 127], and a scale for each output channel."""
    scale = weight.flatten(1).abs().amax(1).clamp_min(1e-8) / 127
    return (weight / per_channel(scale, weight)).round(), scale


def per_channel(values: Tensor, weight: Tensor) -> Tensor:
    """`values`, shaped to multiply the output channels of `weight`."""
    return values.reshape(-1, *[1] * (weight.ndim - 1))


class Int8(nn.Module):
    """Rounds activations to `(code - zero_point) * scale` for a code in [-128, 127].

    While its scale is 0 it has no grid, and passes them on as they are.
    """

    def __init__(self, scale: float = 0.0, zero_point: int = 0) -> None:
        super().__init__()
        self.scale, self.zero_point = scale, zero_point

    def forward(self, x: Tensor) -> Tensor:
        if not self.scale:
            return x
        if torch.onnx.is_in_onnx_export():
            grid = torch.tensor(self.scale), torch.tensor(self.zero_point, dtype=torch.int8)
            codes = _onnx("QuantizeLinear", [x, *grid], torch.int8)
            return _onnx("DequantizeLinear", [codes, *grid], torch.float32)
        low, high = ((code - self.zero_point) * self.scale for code in (-128, 127))
        x = nn.functional.hardtanh(x, low, high)
        return straight_through(x, x.detach().div(self.scale).round_().mul_(self.scale))


class Codes(nn.Module):
    """A constant that is stored as integers, with a scale for each output channel."""

    codes: Tensor
    scale: Tensor

    def __init__(self, codes: Tensor, scale: Tensor) -> None:
        super().__init__()
        self.register_buffer("codes", codes.contiguous())
        self.register_buffer("scale", scale)

    def forward(self) -> Tensor:
        if torch.onnx.is_in_onnx_export():
            return _onnx("DequantizeLinear", [self.codes, self.scale], torch.float32, axis=0)
        return self.codes * per_channel(self.scale, self.codes)


def _onnx(op: str, inputs: list[Tensor], dtype: torch.dtype, **attributes: int) -> Tensor:
    return torch.onnx.ops.symbolic(op, inputs, dict(attributes), dtype=dtype, shape=inputs[0].shape)
