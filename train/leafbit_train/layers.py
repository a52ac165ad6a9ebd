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

    def __init__(self, conv: nn.Conv2d, source: Int8, norm: nn.Module | None = None) -> None:
        super().__init__()
        self.conv, self.source = conv, source
        self.norm = nn.BatchNorm2d(conv.out_channels) if norm is None else norm

    def forward(self, x: Tensor) -> Tensor:
        latent = self.conv.weight
        codes, scale = self.quantize(latent.detach())
        weight = straight_through(latent, codes * per_channel(scale, codes))
        y: Tensor = self.norm(self.convolve(x, weight))
        return y

    def convolve(self, x: Tensor, weight: Tensor) -> Tensor:
        y: Tensor = self.conv._conv_forward(x, weight, self.conv.bias)
        return y

    def fixed(self) -> nn.Module:
        return FixedConv(*self.folded(), self.conv, self.conv.padding)

    def folded(self) -> tuple[Codes, Codes]:
        """The weight and the bias, with the batch norm in them."""
        codes, scale = self.quantize(self.conv.weight)
        gain, shift = torch.ones_like(scale), torch.zeros_like(scale)
        if isinstance(self.norm, nn.BatchNorm2d):
            gain, shift = _affine(self.norm)
        if self.conv.bias is not None:
            shift = shift + gain * self.conv.bias
        codes = codes * per_channel(sign(gain), codes)
        step = self.source.scale or 2**-8  # Any fine step serves until the input has a grid.
        # The floor keeps the bias of a channel whose gain has died within 32 bits.
        scale = torch.maximum(scale * gain.abs(), (shift.abs() + 1e-3) / step / 2**30)
        bias = Codes((shift / (scale * step)).round().int(), scale * step)
        return Codes(codes.to(torch.int8), scale), bias


class SignWeightsConvNorm(ConvNorm):
    """A convolution of real values with 1-bit weights, then batch norm."""

    quantize = staticmethod(binary_weights)


class BinaryConvNorm(SignWeightsConvNorm):
    """A convolution of signs with 1-bit weights, then batch norm. It pads with +1."""

    def __init__(self, conv: nn.Conv2d, norm: nn.Module | None = None) -> None:
        # An int8 file spreads -1 and +1 over 255 steps, which gives its bias this grid.
        super().__init__(conv, Int8(1 / 255), norm)

    def convolve(self, x: Tensor, weight: Tensor) -> Tensor:
        # Padding x with ones is padding x - 1 with zeros, which the backward pass can skip.
        bias = weight.sum((1, 2, 3)) + (0 if self.conv.bias is None else self.conv.bias)
        y: Tensor = self.conv._conv_forward(x - 1, weight, bias)
        return y

    def fixed(self) -> nn.Module:
        left, right, top, bottom = self.conv._reversed_padding_repeated_twice
        pad = nn.ConstantPad2d((left, right, top, bottom), 1.0)
        return nn.Sequential(pad, FixedConv(*self.folded(), self.conv, padding=0))


class FixedConv(nn.Module):
    def __init__(self, weight: Codes, bias: Codes, like: nn.Conv2d, padding: Any) -> None:
        super().__init__()
        self.weight, self.bias = weight, bias
        self.window = like.stride, padding, like.dilation, like.groups

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.conv2d(x, self.weight(), self.bias(), *self.window)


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
        folded.bias.add_(folded.weight @ shift)
        folded.weight.mul_(gain)
        return folded


class BinaryBlock(nn.Module):
    """`x + relu(norm(binary_conv(sign(norm(x)))))`.

    The input, the branch and the sum share one grid, so every runtime adds them exactly.
    """

    def __init__(self, channels: int, grid: Int8) -> None:
        super().__init__()
        self.branch = nn.Sequential(
            Sign(channels),
            BinaryConvNorm(nn.Conv2d(channels, channels, 3, padding=1, bias=False)),
            nn.ReLU(),
            grid,
        )
        self.grid = grid

    def forward(self, x: Tensor) -> Tensor:
        y: Tensor = self.grid(x + self.branch(x))
        return y


class Calibrated(nn.Module):
    def __init__(self, temperature: float) -> None:
        super().__init__()
        self.gain = 1 / temperature

    def forward(self, logits: Tensor) -> Tensor:
        return (logits * self.gain).softmax(1)


@torch.no_grad()
def fixed(network: nn.Module, temperature: float = 1.0) -> nn.Sequential:
    """A copy of `network` as it ships: batch norms folded, weights as integers, softmax added."""
    result = nn.Sequential(copy.deepcopy(network), Calibrated(temperature))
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
