"""From labelled photos to a run folder."""

import hashlib
from collections import deque
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import numpy as np
import torch

from leafbit import overlap
from leafbit.atomic import check_output_folder, write_files
from leafbit.card import Card
from leafbit.dataset import Dataset, Sample, label_indices
from leafbit.errors import LeafbitError, choose, listed
from leafbit.photos import read_photos
from leafbit.progress import note, track
from leafbit.resources import CHECKPOINT, ONNX
from leafbit.splits import digest, with_split
from leafbit_train.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from leafbit_train.loop import Examples, epochs
from leafbit_train.networks import MEAN, STD, build_network
from leafbit_train.onnx_file import to_onnx
from leafbit_train.optimizers import OPTIMIZERS
from leafbit_train.recipe import Recipe


def train(dataset: Dataset, run: Path, recipe: Recipe) -> Checkpoint:
    """Trains into `run`, or goes on from the checkpoint there if it is of the same job."""
    check_output_folder(run)
    choose("optimizer", recipe.optimizer, OPTIMIZERS)
    dataset = with_split(dataset, "val", recipe.seed)
    checkpoint = _starting_point(run, _card(dataset, recipe), recipe)
    card, done = checkpoint.card, len(checkpoint.history)
    if done:
        note(f"{run} has {done} of its {recipe.epochs} epochs already.")
    if done < recipe.epochs:
        val = _load(dataset.val, card)
        # A test photo that cannot be read should stop a run now, and not hours from now.
        deque(read_photos((sample.path for sample in dataset.test), card), maxlen=0)
        for checkpoint in epochs(checkpoint, _load(dataset.train, card), val):  # noqa: B020
            save_checkpoint(run / CHECKPOINT, checkpoint)
            done, last = len(checkpoint.history), checkpoint.history[-1]
            note(
                f"Epoch {done}/{recipe.epochs}: loss {last.loss:.3f}, validation top-1 "
                f"{last.val_top1:.2%}, {last.seconds * (recipe.epochs - done) / 60:.0f} min left"
            )
    write_files({run / ONNX: to_onnx(checkpoint.network(), card)})
    return checkpoint


def _card(dataset: Dataset, recipe: Recipe) -> Card:
    labels = sorted({sample.label for sample in dataset.train})
    if len(labels) < 2:
        raise LeafbitError(f"Training needs two or more classes, and found {len(labels)}.")
    if not dataset.val:
        raise LeafbitError("There are too few distinct photos to hold any out. Add more.")
    label_indices(dataset.val + dataset.test, labels)
    photos = [[(s.label, digest(s)) for s in split] for split in (dataset.train, dataset.val)]
    provenance = {
        "leafbit": version("leafbit"),
        "recipe": asdict(recipe),
        "photos": {"train": len(dataset.train), "val": len(dataset.val)},
        "data_sha256": hashlib.sha256(ascii(photos).encode()).hexdigest(),
        overlap.KEY: overlap.sketch(key for _, key in photos[0]),
    }
    return Card.for_labels(
        labels, height=recipe.size, width=recipe.size, mean=MEAN, std=STD, provenance=provenance
    )


def _starting_point(run: Path, card: Card, recipe: Recipe) -> Checkpoint:
    if not (run / CHECKPOINT).exists():
        if (run / ONNX).exists():
            raise LeafbitError(f"{run} already holds a {ONNX}. Choose another --out.")
        torch.manual_seed(recipe.seed)
        weights = build_network(recipe.model, len(card.labels)).state_dict()
        return Checkpoint(card, recipe, [], weights, {})
    earlier = load_checkpoint(run / CHECKPOINT)
    changed = [
        key for key, value in asdict(earlier.recipe).items() if value != getattr(recipe, key)
    ]
    if earlier.card.provenance["data_sha256"] != card.provenance["data_sha256"]:
        changed.append("photos")
    if changed:
        raise LeafbitError(
            f"{run} holds a run that differs in: {listed(changed)}. Choose another --out."
        )
    return earlier


def _load(samples: list[Sample], card: Card) -> Examples:
    photos = read_photos((sample.path for sample in samples), card)
    shape = np.dtype((np.uint8, (card.height, card.width, 3)))
    pixels = np.fromiter(track(photos, "Reading photos", len(samples)), shape, len(samples))
    return Examples(torch.from_numpy(pixels), torch.tensor(label_indices(samples, card.labels)))
