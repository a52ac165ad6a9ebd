"""Drawn leaves: inputs for comparing and timing files. They say nothing about accuracy."""

import random

import numpy as np
from PIL import Image, ImageDraw

from leafbit.photos import Pixels


def drawn_leaf(seed: int, height: int, width: int) -> Pixels:
    """A spotted leaf in flat colours, which compress to almost nothing."""
    chance, side = random.Random(seed), 256

    def colour(*centre: int) -> tuple[int, ...]:
        return tuple(level + chance.randint(-35, 35) for level in centre)

    ground, vein = colour(150, 140, 150), colour(150, 185, 110)
    image = Image.new("RGB", (side, side), ground)
    draw = ImageDraw.Draw(image)
    half = chance.randint(50, 90)
    outline = [(half * np.sin(np.pi * (y / 224) ** 1.3), 16 + y) for y in range(0, 225, 8)]
    edge = [(128 + x, y) for x, y in outline] + [(128 - x, y) for x, y in outline[::-1]]
    draw.polygon(edge, colour(75, 125, 60))
    draw.line((128, 16, 128, 255), vein, 3)
    for x, y in outline[6:-4:4]:
        draw.line((128 - 0.8 * x, y, 128, y + 28, 128 + 0.8 * x, y), vein, 2)
    for x, y in chance.choices(outline[4:-4], k=chance.randint(0, 24)):
        centre = 128 + chance.uniform(-0.7, 0.7) * x, y
        draw.circle(centre, chance.randint(2, 9), colour(95, 65, 40), colour(190, 175, 70), 2)
    image = image.rotate(chance.uniform(0, 360), fillcolor=ground)
    return np.asarray(image.resize((width, height), Image.Resampling.NEAREST))


def grainy_leaves(count: int, height: int, width: int) -> list[Pixels]:
    """With a camera's grain, since in flat colours one rounding would repeat at every pixel."""
    grain = np.random.default_rng(0).integers(-12, 13, (count, height, width, 3), np.int16)
    leaves = (drawn_leaf(seed, height, width) + grain[seed] for seed in range(count))
    return [leaf.clip(0, 255).astype(np.uint8) for leaf in leaves]
