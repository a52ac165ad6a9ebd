"""Holds photos out of training without letting a leaf or a duplicate cross the line."""

import hashlib
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Literal

from leafbit.dataset import Dataset, Sample

HELD_OUT = 0.1


def with_split(dataset: Dataset, split: Literal["val", "test"], seed: int = 0) -> Dataset:
    """`dataset` as it is if it has that split, or else with one taken from its training photos."""
    if getattr(dataset, split):
        return dataset
    kept, held = hold_out(dataset.train, HELD_OUT, seed)
    return replace(dataset, **{"train": kept, split: held})


def hold_out(
    samples: Sequence[Sample], share: float, seed: int = 0
) -> tuple[list[Sample], list[Sample]]:
    """Parts `samples` into the rest and about `share` of each class. No class leaves the rest."""
    groups = _groups(samples)
    random.Random(seed).shuffle(groups)
    total = Counter(sample.label for sample in samples)
    taken: Counter[str] = Counter()
    held: set[Sample] = set()
    for group in groups:
        counts = Counter(sample.label for sample in group)
        if all(
            taken[label] < share * total[label] and taken[label] + more < total[label]
            for label, more in counts.items()
        ):
            taken += counts
            held.update(group)
    return [s for s in samples if s not in held], [s for s in samples if s in held]


def spread(samples: Sequence[Sample]) -> list[Sample]:
    """`samples` in a fixed, shuffled order in which the classes take turns."""
    shuffled = random.Random(0).sample(samples, len(samples))
    turns: defaultdict[str, count[int]] = defaultdict(count)
    return sorted(shuffled, key=lambda sample: next(turns[sample.label]))


def digest(sample: Sample) -> str:
    return hashlib.sha256(sample.path.read_bytes()).hexdigest()


def _groups(samples: Sequence[Sample]) -> list[list[Sample]]:
    """Photos joined by a chain of equal bytes or the same leaf."""
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while parent.setdefault(key, key) != key:
            parent[key] = key = parent[parent[key]]
        return key

    digests = [digest(sample) for sample in samples]
    for sample, key in zip(samples, digests, strict=True):
        if sample.leaf:
            parent[root(key)] = root(sample.leaf)
    groups: dict[str, list[Sample]] = {}
    for sample, key in zip(samples, digests, strict=True):
        groups.setdefault(root(key), []).append(sample)
    return list(groups.values())
