"""The networks that a recipe can name."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial

from torch import nn

from leafbit.errors import choose
from leafbit_train.layers import BinaryBlock, ConvNorm, NormLinear
from leafbit_train.quantizers import Int8

# With these, a pixel's int8 code is the pixel less 128, and nothing is rounded at the input.
MEAN = STD = (128 / 255,) * 3

PATCH = 4
STEM = 32


def binary_network(classes: int, stages: tuple[tuple[int, int], ...]) -> nn.Module:
    """An int8 stem on patches, then `(channels, binary blocks)` stages at half the size each.

    Batch norm keeps activations near unit size, so their int8 grids are constants. Powers of two
    make the grids exact in floating point, and every runtime then rounds onto them alike.
    """
    pixels, grid, trunk = Int8(1 / 128), Int8(1 / 32, -128), Int8(1 / 16, -64)
    stem = ConvNorm(3, STEM, PATCH, stride=PATCH, padding=0, source=pixels.scale)
    parts: OrderedDict[str, nn.Module] = OrderedDict()
    parts["stem"] = nn.Sequential(pixels, stem, nn.ReLU(), grid)
    inputs = STEM
    for number, (channels, blocks) in enumerate(stages, 1):
        parts[f"stage{number}"] = nn.Sequential(
            nn.MaxPool2d(2),
            grid,
            ConvNorm(inputs, channels, 1, stride=1, padding=0, source=grid.scale),
            trunk,
            *(BinaryBlock(channels, trunk) for _ in range(blocks)),
        )
        inputs, grid = channels, trunk
    parts["head"] = nn.Sequential(
        nn.AdaptiveAvgPool2d(1), nn.Flatten(), NormLinear(inputs, classes)
    )
    return nn.Sequential(parts)


NETWORKS: dict[str, Callable[[int], nn.Module]] = {
    "binary-small": partial(binary_network, stages=((64, 2), (128, 2), (256, 1))),
}


def build_network(name: str, classes: int) -> nn.Module:
    return choose("model", name, NETWORKS)(classes)
