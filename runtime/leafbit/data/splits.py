"""Holds photos out of training without letting a leaf or a duplicate cross the line."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Literal

from leafbit.data.dataset import Dataset, Sample
from leafbit.data.overlap import recogniser

HELD_OUT = 0.1


def with_split(
    dataset: Dataset, split: Literal["val", "test"], seed: int = 0, trained_on: str = ""
) -> Dataset:
    """`dataset`, with that split taken from the training photos of each source that lacks it.

    It takes none that are in the listing `trained_on`.
    """
    given: list[Sample] = getattr(dataset, split)
    whole = {sample.source for sample in given}
    if all(sample.source in whole for sample in dataset.train):
        return dataset
    seen = recogniser(trained_on)
    kept, held = hold_out(
        dataset.train, HELD_OUT, seed, lambda s: s.source in whole or seen(s.digest)
    )
    return replace(dataset, **{"train": kept, split: given + held})


def hold_out(
    samples: Sequence[Sample],
    share: float,
    seed: int = 0,
    stays: Callable[[Sample], bool] = lambda _: False,
) -> tuple[list[Sample], list[Sample]]:
    """Parts `samples` into the rest and about `share` of each class of each source.

    No class leaves the rest, and nor does a photo that `stays`, or its group.
    """
    bundles = groups(samples)
    random.Random(seed).shuffle(bundles)
    total = Counter((sample.source, sample.label) for sample in samples)
    taken: Counter[tuple[int, str]] = Counter()
    held: set[Sample] = set()
    for group in bundles:
        counts = Counter((sample.source, sample.label) for sample in group)
        if not any(map(stays, group)) and all(
            taken[key] < min(share * total[key], total[key] - more) for key, more in counts.items()
        ):
            taken += counts
            held.update(group)
    return [s for s in samples if s not in held], [s for s in samples if s in held]


def spread(samples: Sequence[Sample]) -> list[Sample]:
    """`samples` in a fixed, shuffled order in which the classes take turns."""
    shuffled = random.Random(0).sample(samples, len(samples))
    turns: defaultdict[str, count[int]] = defaultdict(count)
    return sorted(shuffled, key=lambda sample: next(turns[sample.label]))


def groups(samples: Sequence[Sample]) -> list[list[Sample]]:
    """Photos joined by a chain of equal bytes or the same leaf."""
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while parent.setdefault(key, key) != key:
            parent[key] = key = parent[parent[key]]
        return key

    for sample in samples:
        if sample.leaf:
            parent[root(sample.digest)] = root(sample.leaf)
    joined: dict[str, list[Sample]] = {}
    for sample in samples:
        joined.setdefault(root(sample.digest), []).append(sample)
    return list(joined.values())
