"""Calibrates a trained network's probabilities, and fits its rule for declining."""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from leafbit.card import Rule
from leafbit.looks import looks
from leafbit_train.checkpoint import Checkpoint
from leafbit_train.examples import NO_SOURCE, Examples

# A few photos that are all answered rightly would drive the temperature to zero.
TEMPERATURES = np.geomspace(0.5, 4, 64).tolist()
CONFIDENCES = [percent / 100 for percent in range(50, 100)]
NOT_LEAVES_ANSWERED = 0.02
# A photo is unfit below these shares of what the poorest 1% of the validation photos reach.
# Sharpness has little room: in a large input, rounding to 8 bits gives any blur half of that.
MARGINS = 0.6, 0.6, 0.9


def calibrated(checkpoint: Checkpoint, logits: Tensor, val: Examples) -> Checkpoint:
    """Each source counts alike, so that many easy lab photos cannot hide a few hard field ones."""
    sources, not_leaves, card = val.leaves(), val.sources == NO_SOURCE, checkpoint.card

    def surprise(temperature: float) -> float:
        losses = nn.functional.cross_entropy(logits / temperature, val.classes, reduction="none")
        return sum(losses[photos].mean().item() for photos in sources.values())

    temperature = min(TEMPERATURES, key=surprise)
    confidence, answer = ((logits / temperature).softmax(1) * torch.tensor(card.is_class)).max(1)
    outcomes = [(confidence[p], (answer == val.classes)[p]) for p in sources.values()]
    threshold = lowest_safe(outcomes, confidence[not_leaves], checkpoint.recipe.answer_accuracy)
    measures = [looks(val.photos[i]) for photos in sources.values() for i in photos.tolist()]
    brightness, contrast, sharpness = (np.quantile(measures, 0.01, 0) * MARGINS).round(3).tolist()
    rule = Rule(
        threshold, min(brightness, Rule.brightness), min(contrast, Rule.contrast), sharpness
    )
    return replace(checkpoint, card=replace(card, rule=rule), temperature=temperature)


def lowest_safe(sources: list[tuple[Tensor, Tensor]], not_leaves: Tensor, wanted: float) -> float:
    """The least confidence at which the `wanted` share of each source's answers is right.

    A source is its photos' confidences, and whether each answer is right. A hard one may never
    get there, and must not silence the model. So the search ends where declining stops paying:
    a right answer earns `1 - wanted`, and a wrong one costs `wanted`. It does not end below
    `wanted`. Calibrated answers lose there, and a gain on a few validation photos is luck.
    """

    def earnings(threshold: float) -> list[float]:
        return [
            ((right.double() - wanted) * (confidence >= threshold)).mean().item()
            for confidence, right in sources
        ]

    def fooled(threshold: float) -> float:
        return int((not_leaves >= threshold).sum()) / max(len(not_leaves), 1)

    def is_safe(threshold: float) -> bool:
        return min(earnings(threshold)) >= 0 and fooled(threshold) <= NOT_LEAVES_ANSWERED

    def total(threshold: float) -> float:
        return sum(earnings(threshold)) - wanted * fooled(threshold)

    end = max((c for c in CONFIDENCES if c >= wanted), key=total, default=CONFIDENCES[-1])
    return min([end, *filter(is_safe, CONFIDENCES)])
