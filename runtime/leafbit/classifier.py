"""From a photo to a diagnosis."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from leafbit.card import Card
from leafbit.errors import LeafbitError, choose
from leafbit.litert import LiteModel, Probabilities
from leafbit.model_file import read_model
from leafbit.photos import Photo, Pixels, read_photo
from leafbit.resources import locate_tflite

TOP = 3


@dataclass(frozen=True)
class Candidate:
    label: str
    name: str
    probability: float


@dataclass(frozen=True)
class Diagnosis:
    """When the model declines, `label` and `name` are None and `reason` says why."""

    photo: str | None
    label: str | None
    name: str | None
    confidence: float
    reason: str | None
    top: tuple[Candidate, ...]


class Classifier:
    """A bundled model by name, or a `.tflite` that `leafbit export` wrote."""

    def __init__(self, model: str | Path, threads: int = 1) -> None:
        file = read_model(locate_tflite(model))
        self.card = file.card
        self._model = LiteModel(file.content, threads)
        expected = (1, self.card.height, self.card.width, 3), (1, len(self.card.labels))
        if (self._model.input_shape, self._model.output_shape) != expected:
            raise LeafbitError(f"{model} does not fit its card's size or labels. Export it again.")

    def predict(self, photo: Photo, crop: str | None = None) -> Diagnosis:
        """Diagnoses a photo: a path, a Pillow image or a uint8 RGB array of any size."""
        name = str(photo) if isinstance(photo, str | Path) else None
        return self.diagnose(read_photo(photo, self.card), crop, name)

    def diagnose(
        self, pixels: Pixels, crop: str | None = None, photo: str | None = None
    ) -> Diagnosis:
        """Like `predict`, for pixels that the photo reader has already fitted to the card."""
        return decide(self._model(pixels), self.card, crop, photo)


def answers(confidence: ArrayLike, card: Card) -> NDArray[np.bool_]:
    """Whether the card's rule lets the model answer, for one confidence or for many."""
    return np.asarray(confidence, np.float64) >= card.min_confidence


def decide(
    probabilities: Probabilities, card: Card, crop: str | None = None, photo: str | None = None
) -> Diagnosis:
    """Applies the card's rule. Naming the crop drops the others but raises no probability."""
    ranking = np.argsort(-probabilities, kind="stable").tolist()
    if crop is not None:
        crops = {name: name for name in card.crops if name}
        if not crops:
            raise LeafbitError("This model's labels name no crops, so leave the crop out.")
        crop = choose("crop", crop.strip().casefold(), crops)
        ranking = [index for index in ranking if card.crops[index] == crop]
    top = tuple(
        Candidate(card.labels[index], card.names[index], float(probabilities[index]))
        for index in ranking[:TOP]
    )
    best = top[0]
    if answers(best.probability, card):
        return Diagnosis(photo, best.label, best.name, best.probability, None, top)
    reason = f"unsure: no {crop + ' ' if crop else ''}class reaches {card.min_confidence:.0%}"
    return Diagnosis(photo, None, None, best.probability, reason, top)
