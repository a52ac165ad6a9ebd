"""Chooses the photos that calibrate a file, and others that verify it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from leafbit.card import Card
from leafbit.data.dataset import Dataset, Sample, label_indices
from leafbit.data.splits import spread
from leafbit.errors import LeafbitError
from leafbit.progress import note

CALIBRATION = 100
VERIFICATION = 2048
FEWEST = 16


@dataclass(frozen=True)
class Selection:
    calibration: list[Path]
    verification: list[Path]
    classes: list[int] | None  # Of the verification photos, if they have the model's labels.


def select(dataset: Dataset, card: Card, calibration: int | None) -> Selection:
    """Takes `calibration` photos, by default 100 or one of each class if that is more."""
    # Test photos are for reporting, so they serve only where there are no others.
    pool = dataset.train or dataset.val or dataset.test
    unseen = dataset.val if dataset.train else []
    labels = {sample.label for sample in pool}
    labelled = not labels.isdisjoint(card.labels)
    if labelled:
        label_indices(pool + unseen, card.labels)
    elif labels - {""}:
        note("No class folder is named after a label, so only agreement can be checked.")

    if calibration is None:
        calibration = max(CALIBRATION, len(labels))
    digests: set[str] = set()
    remaining = _distinct(spread(pool), digests)
    first = list(islice(remaining, min(calibration, len(pool) if unseen else len(pool) // 2)))
    second = list(islice(_distinct(spread(unseen), digests) if unseen else remaining, VERIFICATION))
    if calibration and min(len(first), len(second)) < min(calibration, FEWEST // 2):
        raise LeafbitError(
            "--data has too few distinct photos to calibrate on some and verify on others. "
            f"Give at least {FEWEST}."
        )
    if not second:
        raise LeafbitError("--data holds no photos to verify on. Check the path.")
    classes = label_indices(second, card.labels) if labelled else None
    return Selection([s.path for s in first], [s.path for s in second], classes)


def _distinct(samples: Iterable[Sample], digests: set[str]) -> Iterator[Sample]:
    for sample in samples:
        if sample.digest not in digests:
            digests.add(sample.digest)
            yield sample
