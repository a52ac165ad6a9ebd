"""Random changes to training photos that leave the diagnosis as it is. They run on the device.

Cropping, zooming, mirroring, blurring and shading all act on rows and on columns apart, so two
matrix products do them at once, with the photo reader's triangular filter.
"""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, pad


@dataclass(frozen=True)
class Strength:
    stored: float = 1.0  # The side of the cached photos over the model's.
    zoom: tuple[float, float] = (1.0, 1.0)  # The window's side over the photo's.
    shift: float = 0.0
    light: float = 0.0
    colour: float = 0.0
    spoiled: float = 0.0  # The share that is blurred, and the share that is compressed.
    boxed: float = 0.0  # The share of the photos with boxes that is cropped to one.

    @property
    def resamples(self) -> bool:
        """If not, only whole pixels move, and photos stay as sharp as the photo reader's."""
        return self.zoom != (1, 1)


STRENGTHS = {
    "flips": Strength(),
    "light": Strength(shift=0.1, light=0.2, colour=0.03),
    "zoom": Strength(4 / 3, (0.75, 1.1), 0.1, light=0.2, colour=0.03),
    "field": Strength(4 / 3, (0.65, 1.2), 0.1, light=0.3, colour=0.07, spoiled=0.06, boxed=0.3),
}
BACKGROUND = Strength(zoom=(0.12, 0.35))  # So close that no other leaf's disease can be made out.
SOFTENING = -0.45, 0.2  # The step towards a 3 x 3 mean. A bicubic resize is about -0.3.
GRAIN = 4.0  # The largest standard deviation, in levels of 255. Lossy WebP removes about 2.5.


def windows(boxes: Tensor, strength: Strength, size: int) -> Tensor:
    """A view near each box of x, y, width and height: its centre and signed extent, [2, n, 2]."""
    count, shift = len(boxes), strength.shift
    stretch = _around_one(shift * strength.resamples, count, 2)
    extent = boxes[:, 2:] * _uniform(*strength.zoom, count, 1) * stretch
    slack = shift * boxes[:, 2:] + (boxes[:, 2:] - extent).clamp_min(0) / 2
    move = slack * _uniform(-1, 1, count, 2)
    centre = boxes[:, :2] + boxes[:, 2:] / 2 + (move * size).round() / size
    return torch.stack([centre, extent * (2 * torch.randint(2, (count, 2)) - 1)])


def view(photos: Tensor, window: Tensor, size: int, strength: Strength) -> Tensor:
    """What each window shows of its square NHWC photo, as floats, with x and y swapped."""
    count, stored = photos.shape[:2]
    centre, extent = window.to(photos.device)[:, :, :, None]
    along = (torch.arange(size, device=photos.device) + 0.5) / size - 0.5
    places = 1 - (1 - (centre + extent * along).abs()).abs()  # mirrored at the edges
    blurred = torch.rand(count, 1) < strength.spoiled
    softness = _around_one(strength.light * strength.resamples, count, 1)
    softness = softness + blurred * _uniform(0, 2, count, 2)
    width = (extent.abs() * stored / size * softness.to(extent)[:, :, None]).clamp_min(1)
    pixels = (torch.arange(stored, device=photos.device) + 0.5) / width
    filters = (pixels[:, :, None] - (places * stored / width)[..., None]).abs_().neg_().add_(1)
    shade = 1 + strength.light * _uniform(-1, 1, count, 2, 1).to(along) * along
    filters.relu_().mul_((shade / filters.sum(3))[..., None])
    if torch.is_autocast_enabled(photos.device.type):  # bfloat16 holds every pixel exactly.
        filters = filters.bfloat16()
    rows = filters[:, 1] @ photos.flatten(2).to(filters.dtype)
    columns = filters[:, 0] @ rows.unflatten(2, (stored, -1)).transpose(1, 2).flatten(2)
    return torch.unflatten(columns, 2, (size, -1))


def relight(photos: Tensor, strength: Strength) -> Tensor:
    """Changes brightness, contrast, tint and saturation, and turns every other photo."""
    count = len(photos)
    saturation = _around_one(4 * strength.colour, count, 1, 1)
    gain = _around_one(strength.light, count, 1, 1) * _around_one(strength.colour, count, 1, 3)
    mixing = (saturation * torch.eye(3) + (1 - saturation) / 3) * gain
    haze = 60 * strength.light * _uniform(-1, 1, count, 1, 1)
    lit = torch.baddbmm(haze.to(photos), photos.flatten(1, 2), mixing.to(photos))
    result = lit.clamp_(0, 255).reshape(photos.shape)
    result[::2] = result[::2].transpose(1, 2).clone()
    if len(spoiled := (torch.rand(count) < strength.spoiled).nonzero()[:, 0]):
        from torchvision.transforms.v2.functional import jpeg  # It takes seconds.

        planes = result[spoiled].byte().cpu().permute(0, 3, 1, 2)
        result[spoiled] = jpeg(planes, int(_uniform(30, 90, 1))).permute(0, 2, 3, 1).to(result)
    return result


def retouch(share: float, photos: Tensor) -> Tensor:
    """Gives a `share` of the NHWC photos the sharpness and grain of another camera or codec."""
    if not share:
        return photos
    count, size = photos.shape[:2]
    rows, chosen = photos.flatten(2), torch.rand(count, 1, 1) < share
    softening, graininess = (chosen * _uniform(*r, count, 1, 1) for r in (SOFTENING, (0, GRAIN)))
    soft = _window_sums(rows).div_(_window_sums(torch.ones_like(rows[:1])))
    result = rows.addcmul(soft.sub_(rows), softening.to(rows))
    # One pattern serves the batch, since drawing one for each photo would slow a step.
    grain = 2 * avg_pool2d(torch.randn(3, size + 1, size + 1), 2, 1).permute(1, 2, 0)
    result.addcmul_(grain.flatten(1).to(rows), graininess.to(rows))
    return result.clamp_(0, 255).reshape(photos.shape)


def cut_and_mix(share: float, photos: Tensor, *facts: Tensor) -> tuple[Tensor, ...]:
    """CutMix (Yun and others, 2019): a `share` of the NCHW photos shows a box of the one before.

    `facts` have a row for each photo, and are mixed by the areas.
    """
    if not share:
        return photos, *facts
    count, size = len(photos), photos.shape[-1]
    reach = _uniform(0, 1, count, 1, 1).sqrt() / 2 * (torch.rand(count, 1, 1) < share)
    inside = ((torch.arange(size) + 0.5) / size - _uniform(0, 1, count, 2, 1)).abs() < reach
    boxes = (inside[:, 0, :, None] & inside[:, 1, None, :]).to(photos)
    areas = boxes.float().mean((1, 2))[:, None]
    mixed = photos.lerp(photos.roll(1, 0), boxes[:, None])
    return mixed, *(fact.lerp(fact.roll(1, 0), areas) for fact in facts)


def _window_sums(rows: Tensor) -> Tensor:
    """Over 3 x 3 pixels, in whole rows of RGB. PyTorch's pools are slow on three channels."""
    padded = pad(rows, (3, 3, 1, 1))
    across = (padded[..., :-6] + padded[..., 6:]).add_(padded[..., 3:-3])
    return (across[:, :-2] + across[:, 2:]).add_(across[:, 1:-1])


def _uniform(low: float, high: float, *shape: int) -> Tensor:
    return torch.empty(shape).uniform_(low, high)


def _around_one(spread: float, *shape: int) -> Tensor:
    return _uniform(1 - spread, 1 + spread, *shape)
