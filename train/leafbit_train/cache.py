"""Photos that are decoded once and then mapped from the disk, so a set may exceed memory."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import numpy as np

from leafbit.cache import cached
from leafbit.card import Card
from leafbit.data.dataset import Sample
from leafbit.errors import LeafbitError
from leafbit.photos import Pixels, try_photos
from leafbit.progress import track
from leafbit_train.frames import frame


def decoded(samples: Sequence[Sample], card: Card, side: int, frames: range = range(0)) -> Pixels:
    """The photos and then the generated `frames`, as [count, side, side, 3]."""
    key = [version("leafbit"), version("pillow"), card.resize, side, frames]
    key += [sample.digest for sample in samples]

    def decode(path: Path) -> None:
        photos = all_photos(samples, replace(card, height=side, width=side))
        with path.open("wb") as file:
            file.writelines(pixels.tobytes() for pixels in photos)
            file.writelines(frame(seed, side).tobytes() for seed in frames)

    path = cached("photos", hashlib.sha256(ascii(key).encode()).hexdigest(), decode)
    return np.memmap(path, np.uint8, "r", shape=(len(samples) + len(frames), side, side, 3))


def all_photos(samples: Sequence[Sample], card: Card) -> Iterator[Pixels]:
    """The photos, and at the end one error that names all that could not be read."""
    errors = []
    results: Iterable[Pixels | LeafbitError] = try_photos((s.path for s in samples), card)
    for result in track(results, "Reading photos", len(samples)):
        if isinstance(result, LeafbitError):
            errors.append(str(result))
        else:
            yield result
    if errors:
        more = f" `leafbit data check` lists all {len(errors)}." if errors[3:] else ""
        raise LeafbitError(" ".join(errors[:3]) + more)
