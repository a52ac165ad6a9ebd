"""From a photo to a diagnosis."""

import os
from collections.abc import Iterable
from pathlib import Path

from leafbit.diagnosis import Diagnosis, Reading, diagnose
from leafbit.errors import LeafbitError
from leafbit.litert import LiteModel
from leafbit.looks import looks
from leafbit.model_file import read_model
from leafbit.photos import Photo, Pixels, read_photo
from leafbit.resources import locate_tflite

__all__ = ["Classifier", "Diagnosis"]


class Classifier:
    """A bundled model by name, or a `.tflite` that `leafbit export` wrote."""

    def __init__(self, model: str | Path, threads: int = 1) -> None:
        file = read_model(locate_tflite(model))
        self.card = file.card
        self.model = LiteModel(file.content, threads)
        expected = (1, self.card.height, self.card.width, 3), (1, len(self.card.labels))
        if (self.model.input_shape, self.model.output_shape) != expected:
            raise LeafbitError(f"{model} does not fit its card's size or labels. Export it again.")

    def predict(self, photo: Photo, crop: str | None = None) -> Diagnosis:
        """Diagnoses a photo: a path, a Pillow image or a uint8 RGB array of any size."""
        name = os.fspath(photo) if isinstance(photo, str | os.PathLike) else None
        return diagnose([self.read(read_photo(photo, self.card))], self.card, crop, name)

    def predict_plant(self, photos: Iterable[Photo], crop: str | None = None) -> Diagnosis:
        """One diagnosis from several photos of one plant. Those that are unfit are left out."""
        if isinstance(photos, str) or not (photos := list(photos)):
            raise LeafbitError("Give a list of one or more photos.")
        readings = [self.read(read_photo(photo, self.card)) for photo in photos]
        return diagnose(readings, self.card, crop)

    def read(self, pixels: Pixels) -> Reading:
        """For pixels that the photo reader has fitted to the card."""
        return Reading(self.model(pixels), looks(pixels))
