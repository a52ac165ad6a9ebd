"""What is wrong with a set of labelled photos."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from leafbit.card import Card
from leafbit.data.dataset import Dataset, Sample
from leafbit.data.splits import groups
from leafbit.errors import LeafbitError, listed
from leafbit.photos import try_photos
from leafbit.progress import track

IMBALANCE = 10  # the largest class over the smallest

_SMALL = Card.for_labels([], height=16, width=16, mean=(0, 0, 0), std=(1, 1, 1))


@dataclass(frozen=True)
class Finding:
    kind: str
    detail: str
    fault: bool = True  # It would stop training or falsify a result. The others are remarks.


def counts(dataset: Dataset) -> dict[str, list[int]]:
    """For each class, its photos in train, val and test."""
    splits = [Counter(sample.label for sample in split) for split in vars(dataset).values()]
    return {label: [split[label] for split in splits] for label in sorted(set().union(*splits))}


def findings(dataset: Dataset) -> Iterator[Finding]:
    samples = dataset.train + dataset.val + dataset.test
    photos = track(try_photos((s.path for s in samples), _SMALL), "Reading photos", len(samples))
    yield from (Finding("unreadable", str(p)) for p in photos if isinstance(p, LeafbitError))
    samples = [sample for sample in samples if sample.path.is_file()]

    copies = defaultdict(list)
    for sample in samples:
        copies[sample.digest].append(sample)
    for same in copies.values():
        if len({sample.label for sample in same}) > 1:
            yield Finding("conflicting labels", _paths(same))
        elif len(same) > 1:
            yield Finding("duplicates", _paths(same), fault=False)
    yield from leaks(dataset, samples)

    sizes = {label: train for label, (train, *_) in counts(dataset).items()}
    if dataset.train and (absent := [label for label, size in sizes.items() if not size]):
        yield Finding("no training photos", listed(absent))
    least, most = (pick(sizes, key=sizes.__getitem__) for pick in (min, max))
    if sizes[most] > IMBALANCE * sizes[least] > 0:
        detail = f"{most} has {sizes[most]} training photos and {least} has {sizes[least]}"
        yield Finding("imbalance", detail, fault=False)


def leaks(dataset: Dataset, samples: list[Sample]) -> Iterator[Finding]:
    """Each leaf or photo among `samples` that lies in more than one split."""
    splits = {name: set(split) for name, split in vars(dataset).items()}
    for group in groups(samples):
        sides = [name for name, split in splits.items() if not split.isdisjoint(group)]
        if len(sides) > 1:
            yield Finding(f"leak between {' and '.join(sides)}", _paths(group))


def _paths(samples: Iterable[Sample]) -> str:
    return listed(sample.path for sample in samples)
