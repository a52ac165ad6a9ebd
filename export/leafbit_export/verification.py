"""Compares an exported file with its source."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from leafbit.card import Card
from leafbit.errors import LeafbitError
from leafbit.litert import Probabilities
from leafbit.photos import Pixels, read_photos
from leafbit_export.graph import Array
from leafbit_export.pictures import grainy_leaves
from leafbit_export.selection import Selection

type Predictor = Callable[[Pixels], Probabilities]

PICTURES = 16
BATCH = 128
# Labels cannot show the collapse of a model that was wrong anyway, so agreement has a floor.
COLLAPSE = 0.8


@dataclass(frozen=True)
class Gate:
    max_loss: float = 1.0  # points of top-1
    min_agreement: float = 0.95  # where there are no labels


@dataclass(frozen=True)
class Verdict:
    finding: str
    passed: bool
    clearly: bool = True  # By more than the standard error of the measurement.


class Verifier:
    """Holds the source's answers, so that it is run once however many files are checked."""

    def __init__(self, source: Predictor, card: Card, photos: Selection | None, gate: Gate) -> None:
        self._source, self._card, self._photos, self._gate = source, card, photos, gate
        self._answers: list[int] = []

    def _expected(self, pixels: Pixels) -> Probabilities:
        if not np.isfinite(probabilities := self._source(pixels)).all():
            raise LeafbitError("The model computes NaN or infinity. Check its weights.")
        return probabilities

    @cached_property
    def _pictures(self) -> tuple[list[Pixels], Array]:
        pictures = grainy_leaves(PICTURES, self._card.height, self._card.width)
        return pictures, _logits(np.array([*map(self._expected, pictures)]))

    def on_pictures(self, file: Predictor, limit: float) -> Verdict:
        """Holds the error in the logits, as a share of their spread, to `limit`."""
        pictures, expected = self._pictures
        error = _logits(np.array([*map(file, pictures)])) - expected
        drift = np.median(error.std(1)) / max(np.median(expected.std(1)), 1e-2)
        finding = f"logits within {drift:.2%} of the source's on {PICTURES} drawn leaves"
        return Verdict(finding, bool(drift <= limit))

    def on_photos(self, file: Predictor) -> Verdict:
        """Goes through the photos until the outcome is clear or there are no more."""
        assert self._photos
        photos, classes = read_photos(self._photos.verification, self._card), self._photos.classes
        answers: list[int] = []
        while batch := list(islice(photos, BATCH)):
            known = len(self._answers) - len(answers)
            self._answers += [int(self._expected(pixels).argmax()) for pixels in batch[known:]]
            answers += [int(file(pixels).argmax()) for pixels in batch]
            verdict = _judge(answers, self._answers, classes, self._gate)
            if verdict.clearly:
                break
        return verdict


def _judge(found: list[int], expected: list[int], classes: list[int] | None, gate: Gate) -> Verdict:
    count = len(found)
    differs = np.not_equal(found, expected[:count])
    finding = f"agrees with the source on {1 - differs.mean():.1%} of {count} photos"
    losses, limit = differs.astype(int), 100 * (1 - gate.min_agreement)
    if classes is not None:
        before, after = (
            np.equal(answers[:count], classes[:count]) for answers in (expected, found)
        )
        finding += f", top-1 {after.mean():.1%} against {before.mean():.1%}"
        if 1 - differs.mean() < min(COLLAPSE, gate.min_agreement):
            return Verdict(finding, passed=False)
        losses, limit = before.astype(int) - after, gate.max_loss
    loss, error = 100 * losses.mean(), 100 * math.sqrt(np.square(losses).sum() + 1) / count
    # Rounding makes no model better, so a gain is luck and does not end the check early.
    clearly = max(loss, 0) + error <= limit or loss - 2 * error > limit
    return Verdict(finding, bool(loss <= limit), bool(clearly))


def _logits(probabilities: Array) -> Array:
    logits: Array = np.log(np.maximum(probabilities, 1e-30))
    return logits
