"""The photos of a run as batches: sources mixed by weight, cropped, pasted and relit."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from leafbit.card import NOT_A_LEAF, Card
from leafbit.data.dataset import Sample, label_indices
from leafbit.data.folders import find_photos
from leafbit.errors import LeafbitError
from leafbit_train.augment import BACKGROUND, STRENGTHS, Strength, relight, retouch, view, windows
from leafbit_train.cache import decoded
from leafbit_train.recipe import Recipe

NO_SOURCE = -1  # of the pictures that show no leaf
MASK_SIDE = 64
CALM = 0.25  # This share of a run comes last, on photos like those that it will be shown.
SMALLEST_BOX = 0.3  # A smaller one has too few pixels.
_WHOLE = 0.0, 0.0, 1.0, 1.0


class Examples:
    """`frames` are the seeds of the generated non-leaves that follow the samples."""

    def __init__(self, samples: Sequence[Sample], card: Card, side: int, frames: range) -> None:
        self._decoded = partial(decoded, samples, card, frames=frames)
        self.photos = self._decoded(side)
        self.samples = [*samples, *[Sample(Path(), NOT_A_LEAF)] * len(frames)]
        self.classes = torch.tensor(label_indices(self.samples, card.labels))
        self.sources = torch.tensor(
            [NO_SOURCE if sample.label == NOT_A_LEAF else sample.source for sample in self.samples]
        )

    def pixels(self, batch: Tensor, device: torch.device) -> Tensor:
        return torch.from_numpy(self.photos[batch.numpy()]).to(device)

    def by_source(self) -> dict[int, Tensor]:
        return {s: (self.sources == s).nonzero()[:, 0] for s in self.sources.unique().tolist()}

    def leaves(self) -> dict[int, Tensor]:
        return {s: photos for s, photos in self.by_source().items() if s != NO_SOURCE}


class Training(Examples):
    def __init__(
        self,
        samples: Sequence[Sample],
        card: Card,
        recipe: Recipe,
        frames: range,
        masks: Path | None,
    ) -> None:
        self.recipe, self.strength = recipe, STRENGTHS[recipe.augment]
        self.cutmix = recipe.cutmix
        self.size = min(recipe.early_size or recipe.size, recipe.size)
        super().__init__(samples, card, round(self.size * self.strength.stored), frames)
        found = _find_masks(masks, samples) if masks else {}
        self.masks = decoded(list(found.values()), card, MASK_SIDE) if found else None
        self.mask_of = torch.full_like(self.classes, -1)
        self.mask_of[list(found)] = torch.arange(len(found))
        masked = set(self.sources[list(found)].tolist())
        others = {s: photos for s, photos in self.by_source().items() if s not in masked}
        self.backgrounds = torch.cat([*others.values()] or [torch.arange(len(samples))])

    def draw(self, epoch: int = 0) -> Tensor:
        """Begins an epoch, and gives its photos in order. A source of weight 2 is there twice."""
        if epoch >= int((1 - CALM) * self.recipe.epochs):
            self.strength = STRENGTHS["light"] if self.strength.resamples else self.strength
            self.size, self.photos = self.recipe.size, self._decoded(self.recipe.size)
            self.cutmix = 0.0
        sources = self.by_source()
        weights = dict(enumerate(self.recipe.weights))
        counts = {s: weights.get(s, 1) * len(photos) for s, photos in self.leaves().items()}
        counts[NO_SOURCE] = self.recipe.not_leaf_share * sum(counts.values())
        parts = []
        for source, photos in sources.items():
            turns = torch.arange(max(1, round(counts[source]))) % len(photos)
            parts.append(photos[torch.randperm(len(photos))][turns])
        order = torch.cat(parts)
        return order[torch.randperm(len(order))]

    def augmented(self, batch: Tensor, device: torch.device) -> Tensor:
        """NHWC floats in [0, 255]."""
        strength, size = self.strength, self.size
        boxes = torch.tensor([_box(self.samples[index], strength) for index in batch.tolist()])
        window = windows(boxes, strength, size)
        photos = view(self.pixels(batch, device), window, size, strength)
        pasted = (self.mask_of[batch] >= 0) & (torch.rand(len(batch)) < self.recipe.paste)
        if self.masks is not None and (count := int(pasted.sum())):
            masks = torch.from_numpy(self.masks[self.mask_of[batch[pasted]].numpy(), :, :, :1])
            leaves = view(masks.to(device), window[:, pasted], size, Strength()) / 255
            others = self.backgrounds[torch.randint(len(self.backgrounds), (count,))]
            close = windows(torch.tensor([_WHOLE] * count), BACKGROUND, size)
            behind = view(self.pixels(others, device), close, size, strength)
            photos[pasted] = behind.lerp_(photos[pasted], leaves)
        return retouch(self.recipe.retouch, relight(photos, strength))


def _box(sample: Sample, strength: Strength) -> Sequence[float]:
    boxes = [box for box in sample.boxes if min(box[2:]) >= SMALLEST_BOX]
    if boxes and torch.rand(()) < strength.boxed:
        return boxes[torch.randint(len(boxes), ())]
    return _WHOLE


def _find_masks(folder: Path, samples: Sequence[Sample]) -> dict[int, Sample]:
    """By a photo's position, the mask that has its class folder and its stem."""
    masks = {(path.parent.name, path.stem): path for path in find_photos(folder)}
    found = {
        index: Sample(path, sample.label)
        for index, sample in enumerate(samples)
        if (path := masks.get((sample.label, sample.path.stem)))
    }
    if not found:
        raise LeafbitError(f"{folder} masks no photo. Name each mask CLASS/STEM.png after one.")
    return found
