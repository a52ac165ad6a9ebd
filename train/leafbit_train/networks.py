"""The networks that a recipe can name: leafbit's own, and all of timm's."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import torch
from torch import nn

from leafbit.errors import LeafbitError
from leafbit_train.layers import BinaryBlock, BinaryConvNorm, ConvNorm, NormLinear, Sign
from leafbit_train.quantizers import Int8

# With these, a pixel's int8 code is the pixel less 128, and nothing is rounded at the input.
MEAN = STD = (128 / 255,) * 3
PIXEL_SCALE = 1 / 128

PATCH = 4
STEM = 32
CHAPTER = (32, 64, 128, 256, 256)


def binary_network(classes: int, stages: tuple[tuple[int, int], ...], tail: int = 0) -> nn.Module:
    """An int8 stem on patches, then `(channels, binary blocks)` stages at half the size each.

    A `tail` is an int8 1x1 layer of that many channels, which is cheap where few pixels are left.

    Batch norm keeps activations near unit size, so their int8 grids are constants. Powers of two
    make the grids exact in floating point, and every runtime then rounds onto them alike.
    """
    pixels, grid, trunk = Int8(PIXEL_SCALE), Int8(1 / 32, -128), Int8(1 / 16, -64)
    stem = ConvNorm(nn.Conv2d(3, STEM, PATCH, PATCH, bias=False), pixels)
    parts: OrderedDict[str, nn.Module] = OrderedDict()
    parts["stem"] = nn.Sequential(pixels, stem, nn.ReLU(), grid)
    inputs = STEM
    for number, (channels, blocks) in enumerate(stages, 1):
        parts[f"stage{number}"] = nn.Sequential(
            nn.MaxPool2d(2, ceil_mode=True),  # The last of five rows is a fifth of the photo.
            grid,
            ConvNorm(nn.Conv2d(inputs, channels, 1, bias=False), grid),
            trunk,
            *(BinaryBlock(channels, trunk) for _ in range(blocks)),
        )
        inputs, grid = channels, trunk
    if tail:
        mixing = ConvNorm(nn.Conv2d(inputs, tail, 1, bias=False), trunk)
        parts["tail"] = nn.Sequential(mixing, nn.ReLU(), Int8(1 / 32, -128))
    parts["head"] = _head(tail or inputs, classes)
    return nn.Sequential(parts)


def chapter_network(classes: int, binary: bool) -> nn.Module:
    """A real first layer, then blocks of batch norm, sign, binary convolution and pooling.

    The twin has ReLU for the sign. Each convolution has a batch norm of its own too, which folds
    into its scale.
    """
    pixels, grid = Int8(PIXEL_SCALE), Int8(1 / 16)

    def block(inputs: int, outputs: int) -> nn.Module:
        conv, pool = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False), nn.MaxPool2d(2)
        if not binary:
            before = [nn.BatchNorm2d(inputs), nn.ReLU()] if inputs > 3 else []
            return nn.Sequential(*before, conv, nn.BatchNorm2d(outputs), pool)
        if inputs == 3:
            return nn.Sequential(pixels, ConvNorm(conv, pixels), grid, pool, grid)
        return nn.Sequential(Sign(inputs), BinaryConvNorm(conv), grid, pool, grid)

    blocks = (block(*widths) for widths in pairwise((3, *CHAPTER)))
    return nn.Sequential(*blocks, _head(CHAPTER[-1], classes))


NETWORKS: dict[str, Callable[[int], nn.Module]] = {
    "binary-small": partial(binary_network, stages=((64, 3), (128, 3), (256, 1))),
    "binary-tiny": partial(binary_network, stages=((64, 2), (128, 2), (256, 1)), tail=192),
    "chapter-binary": partial(chapter_network, binary=True),
    "chapter-float": partial(chapter_network, binary=False),
}


def build_network(name: str, classes: int, pretrained: bool = False) -> nn.Module:
    if name in NETWORKS:
        return NETWORKS[name](classes)
    import timm  # It takes seconds.

    # timm also takes addresses as names, and a checkpoint must not be able to give it one.
    if ":" in name or not timm.is_model(name):
        raise LeafbitError(
            f"There is no model {name!r}. Choose one of timm's, or: {', '.join(NETWORKS)}."
        )
    try:
        network: Any = timm.create_model(name, pretrained, num_classes=classes)
    except Exception as error:  # The hub's errors share no base class.
        raise LeafbitError(
            f"timm could not load {name} ({str(error).splitlines()[0]}). Check the connection, "
            "or set pretrained = false in a recipe."
        ) from error
    if pretrained:
        _prepare_for_fine_tuning(network)
    result: nn.Module = network
    return result


@torch.no_grad()
def _prepare_for_fine_tuning(network: Any) -> None:
    for parameter in network.get_classifier().parameters():
        parameter.zero_()  # timm's start is large when there are few classes.
    # Every network here takes MEAN and STD. The shift that is left is small, and soon learned.
    gain = torch.tensor(STD) / torch.tensor(network.pretrained_cfg["std"])
    for module in network.modules():
        if isinstance(module, nn.Conv2d) and module.in_channels == 3:
            module.weight *= gain[:, None, None]


def _head(inputs: int, classes: int) -> nn.Module:
    return nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Flatten(), NormLinear(inputs, classes))
