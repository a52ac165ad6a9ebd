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
CONFIDENCES = (np.arange(50, 100) / 100).tolist()
NOT_LEAVES_ANSWERED = 0.02
# A photo is unfit below this share of what the poorest 1% of the validation photos reach.
MARGIN = 0.6


def calibrated(checkpoint: Checkpoint, logits: Tensor, val: Examples) -> Checkpoint:
    """Each source counts alike, so that many easy lab photos cannot hide a few hard field ones."""
    sources, card = val.by_source(), checkpoint.card
    not_leaves = sources.pop(NO_SOURCE, torch.arange(0))

    def surprise(temperature: float) -> float:
        losses = nn.functional.cross_entropy(logits / temperature, val.classes, reduction="none")
        return sum(losses[photos].mean().item() for photos in sources.values())

    temperature = min(TEMPERATURES, key=surprise)
    confidence, answer = ((logits / temperature).softmax(1) * torch.tensor(card.is_class)).max(1)
    right, wanted = answer == val.classes, checkpoint.recipe.answer_accuracy

    def is_safe(threshold: float) -> bool:
        answered = confidence >= threshold
        return bool(answered[not_leaves].sum() <= NOT_LEAVES_ANSWERED * len(not_leaves)) and all(
            (right & answered)[photos].sum() >= wanted * answered[photos].sum()
            for photos in sources.values()
        )

    threshold = next(filter(is_safe, CONFIDENCES), CONFIDENCES[-1])
    measures = [looks(val.photos[i]) for photos in sources.values() for i in photos.tolist()]
    brightness, contrast, sharpness = (MARGIN * np.quantile(measures, 0.01, 0)).round(3).tolist()
    rule = Rule(
        threshold, min(brightness, Rule.brightness), min(contrast, Rule.contrast), sharpness
    )
    return replace(checkpoint, card=replace(card, rule=rule), temperature=temperature)
