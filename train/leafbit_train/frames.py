"""Generated pictures with no leaf in them: blank frames, sky, soil and clutter."""

import numpy as np
from PIL import Image, ImageDraw

from leafbit.photos import Pixels

# The darkest and the lightest colour of sky and of soil, and how rough each is.
_SURFACES = (((70, 130, 215), (240, 240, 245), 0.45), ((45, 32, 22), (175, 140, 105), 0.95))


def frame(seed: int, side: int) -> Pixels:
    chance = np.random.default_rng(seed)
    if (kind := seed % 5) < len(_SURFACES):
        *ends, roughness = _SURFACES[kind]
        dark, light = np.array(ends) * chance.uniform(0.6, 1.15) + chance.normal(0, 8, (2, 3))
        pixels = dark + (light - dark) * _clouds(chance, side, roughness)
    else:
        ground = np.asarray(_clutter(chance, side, shapes=0 if kind == 2 else 40))
        pixels = ground * (0.7 + 0.6 * _clouds(chance, side, chance.uniform(0.2, 0.9)))
    grain = chance.normal(0, chance.uniform(0, 8), pixels.shape)
    result: Pixels = (pixels + grain).clip(0, 255).astype(np.uint8)
    return result


def _clouds(chance: np.random.Generator, side: int, roughness: float) -> np.ndarray:
    """Noise at every scale, mostly between 0 and 1."""
    total = np.zeros((side, side))
    for octave in range(1, side.bit_length()):
        coarse = Image.fromarray(chance.standard_normal((2**octave,) * 2, np.float32))
        total += roughness**octave * np.asarray(coarse.resize((side, side)))
    clouds: np.ndarray = 0.5 + total[:, :, None] / total.std() / 5
    return clouds


def _clutter(chance: np.random.Generator, side: int, shapes: int) -> Image.Image:
    def colour() -> tuple[int, ...]:
        levels = chance.uniform(20, 235) + chance.normal(0, chance.uniform(0, 70), 3)
        return tuple(levels.clip(0, 255).astype(int).tolist())

    image = Image.new("RGB", (side, side), colour())
    draw = ImageDraw.Draw(image)
    for _ in range(chance.integers(shapes + 1)):
        corners = chance.uniform(0, side, 2) + chance.normal(0, side / 5, (2, 2))
        box = np.sort(corners, 0).ravel().tolist()
        (draw.rectangle, draw.ellipse, draw.line)[chance.integers(3)](box, colour())
    return image
