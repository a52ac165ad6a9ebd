"""Layers that train with their quantization in the loop, and the fixed forms that they ship in.

Weights have one scale for each output channel, so folding a batch norm into them changes the
scales and no code. Training can therefore keep its batch norms and still round as the file will.
"""

import copy
from typing import Any

import torch
from torch import Tensor, nn

from leafbit_train.quantizers import (
    Codes,
    Int8,
    binarize,
    binary_weights,
    int8_weights,
    per_channel,
    sign,
    straight_through,
)


class Sign(nn.Module):
    """Batch norm, then sign. A gain could not change the sign, so only a shift is learned."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm2d(channels)
        self.norm.weight.requires_grad_(False)

    def forward(self, x: Tensor) -> Tensor:
        return binarize(self.norm(x))

    def fixed(self) -> nn.Module:
        gain, shift = _affine(self.norm)
        return Threshold(-shift / gain)


class Threshold(nn.Module):
    threshold: Tensor

    def __init__(self, threshold: Tensor) -> None:
        super().__init__()
        self.register_buffer("threshold", threshold.reshape(1, -1, 1, 1))

    def forward(self, x: Tensor) -> Tensor:
        return sign(x, self.threshold)


class ConvNorm(nn.Module):
    """A convolution with int8 weights, then batch norm. `source` is the grid of its input."""

    quantize = staticmethod(int8_weights)

    def __init__(
        self, inputs: int, outputs: int, kernel: int, stride: int, padding: int, source: float
    ) -> None:
        super().__init__()
        self.conv = nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False)
        self.norm = nn.BatchNorm2d(outputs)
        self.source = source

    def forward(self, x: Tensor) -> Tensor:
        latent = self.conv.weight
        codes, scale = self.quantize(latent.detach())
        weight = straight_through(latent, codes * per_channel(scale, codes))
        y: Tensor = self.norm(self.convolve(x, weight))
        return y

    def convolve(self, x: Tensor, weight: Tensor) -> Tensor:
        return self.conv._conv_forward(x, weight, None)

    def fixed(self) -> nn.Module:
        return FixedConv(*self.folded(), self.conv.stride, self.conv.padding)

    def folded(self) -> tuple[Codes, Codes]:
        """The weight and the bias, with the batch norm in them."""
        codes, scale = self.quantize(self.conv.weight)
        gain, shift = _affine(self.norm)
        codes = codes * per_channel(sign(gain), codes)
        # The floor keeps the bias of a channel whose gain has died within 32 bits.
        scale = torch.maximum(scale * gain.abs(), (shift.abs() + 1e-3) / self.source / 2**30)
        bias_scale = scale * self.source
        bias = Codes((shift / bias_scale).round().int(), bias_scale)
        return Codes(codes.to(torch.int8), scale), bias


class BinaryConvNorm(ConvNorm):
    """A convolution of signs with 1-bit weights, then batch norm. It pads with +1."""

    quantize = staticmethod(binary_weights)

    def __init__(self, inputs: int, outputs: int, kernel: int, stride: int, padding: int) -> None:
        # An int8 file spreads -1 and +1 over 255 steps, which gives its bias this grid.
        super().__init__(inputs, outputs, kernel, stride, padding, source=1 / 255)
        self.padding = padding

    def convolve(self, x: Tensor, weight: Tensor) -> Tensor:
        # Padding x with ones is padding x - 1 with zeros, which the backward pass can skip.
        return self.conv._conv_forward(x - 1, weight, weight.sum((1, 2, 3)))

    def fixed(self) -> nn.Module:
        conv = FixedConv(*self.folded(), self.conv.stride, padding=0)
        return nn.Sequential(nn.ConstantPad2d(self.padding, 1.0), conv)


class FixedConv(nn.Module):
    def __init__(self, weight: Codes, bias: Codes, stride: Any, padding: Any) -> None:
        super().__init__()
        self.weight, self.bias, self.stride, self.padding = weight, bias, stride, padding

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.conv2d(x, self.weight(), self.bias(), self.stride, self.padding)


class NormLinear(nn.Module):
    """Batch norm, then a float linear layer that starts at zero."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.norm = nn.BatchNorm1d(inputs)
        self.norm.requires_grad_(False)  # The linear layer can learn any gain and shift itself.
        self.linear = nn.Linear(inputs, outputs)
        nn.init.zeros_(self.linear.weight)

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.linear(self.norm(x))
        return y

    def fixed(self) -> nn.Module:
        gain, shift = _affine(self.norm)
        folded = copy.deepcopy(self.linear)
        folded.bias += folded.weight @ shift
        folded.weight *= gain
        return folded


class BinaryBlock(nn.Module):
    """`x + relu(norm(binary_conv(sign(norm(x)))))`.

    The input, the branch and the sum share one grid, so every runtime adds them exactly.
    """

    def __init__(self, channels: int, grid: Int8) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            Sign(channels),
            BinaryConvNorm(channels, channels, kernel=3, stride=1, padding=1),
            nn.ReLU(),
            grid,
        )
        self.grid = grid

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.grid(x + self.branch(x))
        return y


@torch.no_grad()
def fixed(network: nn.Module) -> nn.Module:
    """A copy of `network` as it ships: batch norms folded, weights as integers, softmax added."""
    result = nn.Sequential(copy.deepcopy(network).cpu(), nn.Softmax(1))
    for parent in list(result.modules()):
        for name, child in parent.named_children():
            if isinstance(child, Sign | ConvNorm | NormLinear):
                setattr(parent, name, child.fixed())
    return result.eval().requires_grad_(False)


def _affine(norm: nn.BatchNorm1d | nn.BatchNorm2d) -> tuple[Tensor, Tensor]:
    """The gain and shift that `norm` applies at inference."""
    assert norm.running_mean is not None and norm.running_var is not None
    gain = norm.weight / (norm.running_var + norm.eps).sqrt()
    return gain, norm.bias - gain * norm.running_mean
