"""Accuracy figures from probabilities and true classes."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leafbit.card import Card
from leafbit.diagnosis import TOP
from leafbit.litert import Probabilities

BINS = 15
Z = 1.959964  # 95% of a normal distribution lies within this many deviations.


@dataclass(frozen=True)
class ClassScore:
    label: str
    photos: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Accuracy:
    """Only `declined` and `top1_answered` heed the card's rule for declining."""

    top1: float
    top1_low: float
    top1_high: float
    top3: float
    macro_f1: float
    calibration_error: float
    declined: float
    top1_answered: float | None
    classes: list[ClassScore]


def among_classes(
    probabilities: Probabilities, truth: NDArray[np.int_], card: Card
) -> Probabilities:
    """With the output for "not a leaf" at zero for photos of leaves, as top-1 ignores declining."""
    is_class = np.array(card.is_class)
    return np.where(is_class | ~is_class[truth, None], probabilities, np.float32(0))


def score(
    probabilities: Probabilities, truth: NDArray[np.int_], answered: NDArray[np.bool_], card: Card
) -> Accuracy:
    predicted, confidence = probabilities.argmax(1), probabilities.max(1)
    right = predicted == truth
    top = np.argsort(-probabilities, 1, kind="stable")[:, :TOP]
    classes = _by_class(predicted, truth, card)
    return Accuracy(
        float(right.mean()),
        *wilson(int(right.sum()), len(right)),
        top3=float((top == truth[:, None]).any(1).mean()),
        macro_f1=float(np.mean([entry.f1 for entry in classes])),
        calibration_error=calibration_error(confidence, right),
        declined=float(1 - answered.mean()),
        top1_answered=float(right[answered].mean()) if answered.any() else None,
        classes=classes,
    )


def wilson(successes: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson interval, which unlike the usual one holds up near 100%."""
    centre = successes + Z**2 / 2
    half = Z * math.sqrt(successes * (trials - successes) / trials + Z**2 / 4)
    return max(0, (centre - half) / (trials + Z**2)), min(1, (centre + half) / (trials + Z**2))


def calibration_error(confidence: Probabilities, right: NDArray[np.bool_]) -> float:
    """The gap between confidence and accuracy in equal bins of confidence, averaged over photos."""
    bins = np.searchsorted(np.linspace(0, 1, BINS + 1)[1:-1], confidence)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def _by_class(predicted: NDArray[np.int_], truth: NDArray[np.int_], card: Card) -> list[ClassScore]:
    """For each class that is among the photos or the answers."""
    hits, said, present = (
        np.bincount(classes, minlength=len(card.labels)).tolist()
        for classes in (truth[predicted == truth], predicted, truth)
    )
    return [
        ClassScore(label, real, hit / max(named, 1), hit / max(real, 1), 2 * hit / (named + real))
        for label, hit, named, real in zip(card.labels, hits, said, present, strict=True)
        if named or real
    ]
