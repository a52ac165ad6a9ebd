"""Three measures that tell a dark, blank or blurred photo, taken at the model's input size."""

from typing import NamedTuple

import numpy as np

from leafbit.card import Rule
from leafbit.photos import Pixels

STEP = 3  # Every third row and column says as much as all of them.


class Looks(NamedTuple):
    """All are of the green channel, which carries most of a photo's light and detail."""

    brightness: float  # the mean
    contrast: float  # the mean distance from that
    sharpness: float  # the mean size of the Laplacian, over the contrast

    def fault(self, rule: Rule) -> str | None:
        if self.brightness < rule.brightness:
            return "dark"
        if self.contrast < rule.contrast:
            return "blank"
        return "blurred" if self.sharpness < rule.sharpness else None


def looks(pixels: Pixels) -> Looks:
    green = pixels[:, :, 1].astype(np.int16)
    if min(green.shape) < 3:
        green = np.pad(green, 1, "edge")
    before, at, after = slice(0, -2, STEP), slice(1, -1, STEP), slice(2, None, STEP)
    centre = green[at, at]
    around = green[before, at] + green[after, at] + green[at, before] + green[at, after]
    brightness = int(centre.sum()) / centre.size
    contrast = float(np.abs(centre - brightness).sum()) / centre.size
    detail = int(np.abs(4 * centre - around).sum()) / centre.size
    return Looks(brightness, contrast, detail / max(contrast, 1))
