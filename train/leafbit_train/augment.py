"""Random changes to training photos that leave the diagnosis as it is."""

import torch
from torch import Tensor

SHIFT = 0.1  # of the side
BRIGHTNESS = 0.2
TINT = 0.05


def augment(photos: Tensor) -> Tensor:
    """Mirrors, turns, shifts and relights square uint8 NHWC photos. Returns floats in [0, 255]."""
    count, side = photos.shape[:2]
    reach = round(side * SHIFT)
    # Moving whole pixels keeps the photos as sharp as those that the model will be asked about.
    lines = torch.arange(side) + torch.randint(-reach, reach + 1, (2, count, 1))
    lines = side - 1 - (side - 1 - lines.abs()).abs()
    lines = torch.where(torch.rand(2, count, 1) < 0.5, lines, lines.flip(2))
    turned = torch.rand(count, 1) < 0.5
    rows = lines[0] * torch.where(turned, 1, side) + torch.arange(count)[:, None] * side * side
    columns = lines[1] * torch.where(turned, side, 1)
    pixels = photos.reshape(-1, 3).index_select(0, (rows[:, :, None] + columns[:, None]).flatten())

    gain = _around_one(BRIGHTNESS, count, 1, 1) * _around_one(TINT, count, 1, 3)
    lit = pixels.reshape(count, side, side * 3).float().mul_(gain.repeat(1, 1, side))
    return lit.clamp_(0, 255).reshape(photos.shape)


def _around_one(spread: float, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(1 - spread, 1 + spread)
