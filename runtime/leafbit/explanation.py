"""A picture of where a model looked: the parts whose covering lowers its answer most."""

import io
from dataclasses import replace
from itertools import product

import numpy as np
from PIL import Image

from leafbit.classifier import Classifier
from leafbit.photos import Photo, read_photo

CELLS = 12  # a side
COVER = 3  # cells a side
SIDE = 384


def explain(classifier: Classifier, photo: Photo, label: str) -> bytes:
    """A PNG of the photo as the model sees it, dimmed where it does not matter for `label`."""
    card, index = classifier.card, classifier.card.labels.index(label)
    pixels = read_photo(photo, card)
    rows, columns = (np.arange(side) * CELLS // side for side in pixels.shape[:2])
    grey, whole = pixels.mean((0, 1)), _log_odds(classifier.model(pixels)[index])
    drops = np.zeros((CELLS, CELLS))
    for row, column in product(range(CELLS), repeat=2):
        covered = pixels.copy()
        covered[np.ix_(abs(rows - row) <= COVER // 2, abs(columns - column) <= COVER // 2)] = grey
        drops[row, column] = max(0, whole - _log_odds(classifier.model(covered)[index]))
    light = Image.fromarray((60 + 195 * drops / (drops.max() or 1)).astype(np.uint8))
    picture = Image.composite(
        Image.fromarray(read_photo(photo, replace(card, height=SIDE, width=SIDE))),
        Image.new("RGB", (SIDE, SIDE)),
        light.resize((SIDE, SIDE), Image.Resampling.BICUBIC),
    )
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()


def _log_odds(probability: float) -> float:
    return float(np.log((float(probability) + 1e-7) / (1 - float(probability) + 1e-7)))
