"""Runs every model on every target that takes it, over photos that are decoded once."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np

from leafbit.card import Card
from leafbit.data.dataset import Sample, label_indices
from leafbit.data.overlap import count_seen
from leafbit.diagnosis import Reading, diagnose
from leafbit.errors import LeafbitError, choose, listed
from leafbit.litert import Probabilities
from leafbit.looks import Looks, looks
from leafbit.machine import cpu_name
from leafbit.photos import read_photo, read_photos
from leafbit.progress import note, track
from leafbit_eval.measurement import Job, Speed
from leafbit_eval.metrics import Accuracy, among_classes, score
from leafbit_eval.models import Model
from leafbit_eval.targets import TARGETS, default_targets
from leafbit_export.pictures import grainy_leaves

DRAWN, DRAWN_COUNT = "drawn leaves", 64
TIMED_PHOTOS = 9


@dataclass(frozen=True)
class Result:
    """One model on one target and one set of photos. Drawn leaves have no `accuracy`."""

    model: Model
    target: str
    data: str
    threads: int
    samples: Sequence[Sample] = ()
    trained_on: int = 0  # At least this many of the photos.
    error: str | None = None
    speed: Speed = field(default_factory=Speed)
    photo_to_answer_ms: float | None = None
    probabilities: Probabilities | None = None
    accuracy: Accuracy | None = None
    agreement: float | None = None


@dataclass(frozen=True)
class _Decoded:
    """All the photos at one input size."""

    inputs: Path
    looks: list[Looks]
    reading_ms: float | None  # For one photo that is read on its own.


def evaluate(
    models: Sequence[Model],
    data: Mapping[str, Sequence[Sample]],
    targets: Sequence[str] = (),
    threads: int = 1,
) -> list[Result]:
    """With no `data`, the models are only timed and compared, on drawn leaves."""
    pairs, seen = _pair(models, targets), _check_photos(models, data)
    samples = list(chain.from_iterable(data.values()))
    sets, results = data or {DRAWN: ()}, list[Result]()
    with tempfile.TemporaryDirectory() as folder:
        cards = {(model.card.height, model.card.width): model.card for model, _ in pairs}
        decoded = {size: _decode(samples, card, Path(folder)) for size, card in cards.items()}
        for model, target in pairs:
            note(f"Running {model.name} on {target}")
            photos = decoded[model.card.height, model.card.width]
            job = Job(model, photos.inputs, Path(folder, str(len(results))), threads)
            rows = [
                Result(model, target, name, threads, part, seen.get((model.path, name), 0))
                for name, part in sets.items()
            ]
            try:
                results += _measure(job, rows, photos)
            except (LeafbitError, OSError) as error:
                results += [replace(row, error=str(error)) for row in rows]
    return _with_agreement(results)


def _pair(models: Sequence[Model], targets: Sequence[str]) -> list[tuple[Model, str]]:
    kinds = {name: choose("target", name, TARGETS).kinds for name in targets or default_targets()}
    present = {model.kind for model in models}
    if idle := [name for name in targets if present.isdisjoint(kinds[name])]:
        raise LeafbitError(
            f"{idle[0]} runs only {' and '.join(kinds[idle[0]])} files, and there is none among "
            f"{listed(model.name for model in models)}. Choose another --target."
        )
    if any(model.source for model in models):
        kinds["onnxruntime"] = ("onnx",)  # Agreement is measured against it.
    return [(model, name) for model in models for name in kinds if model.kind in kinds[name]]


def _check_photos(
    models: Sequence[Model], data: Mapping[str, Sequence[Sample]]
) -> dict[tuple[Path, str], int]:
    """Refuses classes that a model lacks, and counts the photos that it was trained on."""
    seen = {}
    for name, samples in data.items():
        digests = [sample.digest for sample in samples]
        for model in models:
            label_indices(samples, model.card.labels)
            seen[model.path, name] = count_seen(model.card, digests)
    return seen


def _decode(samples: Sequence[Sample], card: Card, folder: Path) -> _Decoded:
    alone, times, measures = [], [], []
    for sample in samples[:TIMED_PHOTOS]:
        began = time.perf_counter()
        alone.append(read_photo(sample.path, card))
        times.append(1000 * (time.perf_counter() - began))
    rest = [sample.path for sample in samples[TIMED_PHOTOS:]]
    photos = chain(alone, track(read_photos(rest, card), "Reading photos", len(rest)))
    inputs = folder / f"{card.height}x{card.width}"
    with inputs.open("wb") as file:
        for pixels in photos if samples else grainy_leaves(DRAWN_COUNT, card.height, card.width):
            file.write(pixels.tobytes())
            measures.append(looks(pixels))
    return _Decoded(inputs, measures, float(np.median(times)) if times else None)


def _measure(job: Job, rows: list[Result], photos: _Decoded) -> list[Result]:
    speed, card = TARGETS[rows[0].target].run(job), job.model.card
    values = np.fromfile(job.outputs, "<f4")
    if values.size != len(photos.looks) * len(card.labels) or not np.isfinite(values).all():
        raise LeafbitError("It did not return a probability for each photo and label.")
    outputs = values.reshape(-1, len(card.labels))
    readings = map(Reading, outputs, photos.looks, strict=True)
    answered = np.array([diagnose([reading], card).label is not None for reading in readings])
    total = None
    # A phone would not read a photo at this computer's speed.
    if photos.reading_ms and speed.p50_ms and speed.cpu == cpu_name():
        total = photos.reading_ms + speed.p50_ms
    measured, part = [], slice(0)
    for row in rows:
        part = slice(part.stop, part.stop + (len(row.samples) or DRAWN_COUNT))
        row = replace(row, speed=speed, photo_to_answer_ms=total, probabilities=outputs[part])
        if row.samples:
            truth = np.array(label_indices(row.samples, card.labels))
            ranked = among_classes(outputs[part], truth, card)
            accuracy = score(ranked, truth, answered[part], card)
            row = replace(row, probabilities=ranked, accuracy=accuracy)
        measured.append(row)
    return measured


def _with_agreement(results: list[Result]) -> list[Result]:
    answers = {
        (row.model.path, row.data): row.probabilities.argmax(1)
        for row in results
        if row.target == "onnxruntime" and row.probabilities is not None
    }
    for index, row in enumerate(results):
        source = answers.get((row.model.source, row.data)) if row.model.source else None
        if source is not None and row.probabilities is not None:
            agreement = float((row.probabilities.argmax(1) == source).mean())
            results[index] = replace(row, agreement=agreement)
    return results
