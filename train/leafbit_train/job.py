"""What a run is asked to do, and the state that it starts from."""

import hashlib
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Self

import torch

from leafbit.card import NOT_A_LEAF, Card
from leafbit.data import overlap
from leafbit.data.dataset import Dataset, Sample, label_indices
from leafbit.data.folders import find_photos
from leafbit.data.splits import with_split
from leafbit.errors import LeafbitError, choose, listed
from leafbit.resources import CHECKPOINT, ONNX
from leafbit_train.augment import STRENGTHS
from leafbit_train.checkpoint import Checkpoint, load_checkpoint
from leafbit_train.conversion import convert
from leafbit_train.evening import even_out
from leafbit_train.examples import NO_SOURCE
from leafbit_train.networks import MEAN, NETWORKS, STD, build_network
from leafbit_train.optimizers import OPTIMIZERS
from leafbit_train.recipe import Recipe

VIEWS = 20_000  # Photos to train on in all, where the recipe gives no epochs.
FEWEST_EPOCHS, MOST_EPOCHS = 4, 60


@dataclass(frozen=True)
class Job:
    dataset: Dataset
    recipe: Recipe
    masks: Path | None = None
    not_leaves: Path | None = None
    parent: Checkpoint | None = None  # A run to start from.

    @property
    def teacher(self) -> Checkpoint | None:
        """Only a float parent has something to teach. A quantized one is just trained on."""
        return self.parent if self.parent and self.parent.is_float else None

    def settled(self) -> Self:
        """Checked, with its epochs counted, and with its non-leaves and a validation split."""
        recipe, dataset = self.recipe, self.dataset
        choose("optimizer", recipe.optimizer, OPTIMIZERS)
        choose("augment setting", recipe.augment, STRENGTHS)
        sources = len({sample.source for sample in dataset.train + dataset.val + dataset.test})
        if len(recipe.weights) not in (0, sources):
            raise LeafbitError(
                f"The recipe has weights for {len(recipe.weights)} sources of photos, "
                f"and was given {sources}. Give each that its first line names."
            )
        if self.not_leaves:
            others = [Sample(p, NOT_A_LEAF, source=NO_SOURCE) for p in find_photos(self.not_leaves)]
            if not others:
                raise LeafbitError(f"{self.not_leaves} holds no photos. Check the path.")
            dataset = replace(dataset, train=dataset.train + others)
        if not recipe.epochs:
            epochs = round(VIEWS / max(1, len(self.dataset.train)))
            recipe = replace(recipe, epochs=min(max(epochs, FEWEST_EPOCHS), MOST_EPOCHS))
        return replace(self, dataset=self._with_validation(dataset), recipe=recipe)

    def start(self, run: Path) -> Checkpoint:
        """The checkpoint in `run` if it is of this job, or else a fresh one."""
        card, recipe = self._card(), self.recipe
        if (run / CHECKPOINT).exists():
            earlier = load_checkpoint(run / CHECKPOINT)
            changed = [k for k, v in asdict(earlier.recipe).items() if v != getattr(recipe, k)]
            if earlier.card.provenance["inputs_sha256"] != card.provenance["inputs_sha256"]:
                changed.append("its inputs")
            if changed:
                raise LeafbitError(
                    f"{run} holds a run that differs in {listed(changed)}. Choose another --out."
                )
            return earlier
        if (run / ONNX).exists():
            raise LeafbitError(f"{run} already holds a {ONNX}. Choose another --out.")
        photos = overlap.listing((s.digest for s in self.dataset.train), self._parents_photos)
        fresh = Checkpoint(card, recipe, [], {}, {}, trained_on=photos)
        if self.parent and not self.teacher:
            return replace(fresh, weights=self.parent.weights, grids=self.parent.grids)
        torch.manual_seed(recipe.seed)
        if self.parent:
            network = self.parent.network()
        else:
            network = build_network(recipe.model, len(card.labels), recipe.pretrained)
        if self.parent or (recipe.pretrained and recipe.model not in NETWORKS):
            even_out(network, recipe.size, always=recipe.layers.startswith("binary"))
        return replace(fresh, weights=convert(network, recipe.layers, recipe.size).state_dict())

    @property
    def _parents_photos(self) -> str:
        return self.parent.trained_on if self.parent else ""

    def _with_validation(self, dataset: Dataset) -> Dataset:
        """A photo that the parent has learned would make the model seem surer than it is."""
        result = with_split(dataset, "val", self.recipe.seed, self._parents_photos)
        drawn = result.val[len(dataset.val) :]
        # The card is the only record in a large run whose checkpoint has no listing.
        if self.parent and (
            all(sample.label == NOT_A_LEAF for sample in result.val)
            or overlap.count_seen(self.parent.card, (sample.digest for sample in drawn))
        ):
            raise LeafbitError(
                "The earlier run was trained on the photos that would be held out for validation. "
                "Give a val split of photos that it has not seen."
            )
        return result

    def _card(self) -> Card:
        dataset, recipe = self.dataset, self.recipe
        found = {sample.label for sample in dataset.train}
        labels = sorted(found - {NOT_A_LEAF})
        if len(labels) < 2:
            raise LeafbitError(f"Training needs two or more classes, and found {len(labels)}.")
        if all(sample.label == NOT_A_LEAF for sample in dataset.val):
            raise LeafbitError("There are too few distinct photos to hold any out. Add more.")
        if recipe.not_leaf_share or NOT_A_LEAF in found:
            labels.append(NOT_A_LEAF)
        sketches = []
        if self.parent:
            labels, sketches = list(self.parent.card.labels), [self.parent.card]
        label_indices(dataset.train + dataset.val + dataset.test, labels)
        photos = [[(s.label, s.digest) for s in split] for split in (dataset.train, dataset.val)]
        inputs = photos, bool(self.masks), self.parent and self.parent.history
        provenance = {
            "leafbit": version("leafbit"),
            "recipe": asdict(recipe) | {"weights": list(recipe.weights)},
            "photos": {"train": len(dataset.train), "val": len(dataset.val)},
            "inputs_sha256": hashlib.sha256(ascii(inputs).encode()).hexdigest(),
            overlap.KEY: overlap.sketch((sample.digest for sample in dataset.train), *sketches),
        }
        size = {"height": recipe.size, "width": recipe.size}
        return Card.for_labels(labels, **size, mean=MEAN, std=STD, provenance=provenance)
