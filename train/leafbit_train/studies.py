"""The experiments of the two papers, each as a set of runs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

from leafbit.atomic import write_files
from leafbit.data.dataset import Dataset
from leafbit.data.splits import hold_out, spread
from leafbit.progress import note
from leafbit_train.curves import History, curves
from leafbit_train.job import Job
from leafbit_train.loop import Diverged
from leafbit_train.place import joined
from leafbit_train.recipe import Recipe, load_recipe
from leafbit_train.training import fit

# The DM paper names no input size, weight decay or augmentation, so these three are ours.
PAPER = Recipe(
    pretrained=False,
    size=224,
    epochs=90,
    batch_size=64,
    lr=1.0,
    taper=1.0,
    lam=0.99,
    step_every=30,
    weight_decay=0.0,
    label_smoothing=0.0,
    augment="flips",
)


@dataclass(frozen=True)
class Trial:
    figure: str
    name: str
    recipe: Recipe
    shares: tuple[float, float] = (0.8, 0.2)  # for training and for testing


@dataclass(frozen=True)
class Scale:
    """None keeps the paper's own."""

    photos: int | None = None
    size: int | None = None
    epochs: int | None = None

    def applied(self, recipe: Recipe) -> Recipe:
        epochs = self.epochs or recipe.epochs
        step_every = math.ceil(recipe.step_every * epochs / recipe.epochs)
        size = self.size or recipe.size
        return replace(recipe, size=size, epochs=epochs, step_every=step_every, not_leaf_share=0)


def _optimizers() -> Iterator[Trial]:
    # The paper does not say whose momentum its baselines had, so PyTorch's is tried too.
    names = "dm", "sgd", "sgdm", "nag", "torch-sgdm", "torch-nag"
    for model, name in product(("resnet50", "densenet121"), names):
        yield Trial(model, name, replace(PAPER, model=model, optimizer=name))


def _sensitivity() -> Iterator[Trial]:
    settings: dict[str, dict[str, Any]] = {
        "mu 0": {"optimizer": "sgd"},  # There, lam does nothing.
        "mu 0.9 lam 0.9": {"optimizer": "nag"},
        "mu 0.9 lam 0.99": {},
        "mu 0.9 lam 0.999": {"lam": 0.999},
    }
    for name, changes in settings.items():
        yield Trial("densenet121", name, replace(PAPER, model="densenet121", **changes))


def _splits() -> Iterator[Trial]:
    shares = (0.8, 0.2), (0.6, 0.3), (0.3, 0.6), (0.2, 0.8)
    for model, (train, test) in product(("chapter-binary", "chapter-float"), shares):
        yield Trial(model, f"{100 * train:.0f}-{100 * test:.0f}", load_recipe(model), (train, test))


STUDIES = {"optimizers": _optimizers, "sensitivity": _sensitivity, "splits": _splits}
PRESETS = {"paper": Scale(), "scaled": Scale(photos=6000, size=64, epochs=15)}


def run_study(trials: Iterator[Trial], dataset: Dataset, scale: Scale, out: Path) -> str | None:
    """Trains what is not yet in `out`, and writes a table and the curves there."""
    samples = spread(dataset.train + dataset.val + dataset.test)[: scale.photos]
    table = [
        "| Network | Trial | Held-out top-1 | 95% interval | Training top-1 |",
        "|---" * 5 + "|",
    ]
    figures: dict[str, dict[str, History]] = {}
    with joined() as place:
        for trial in trials:
            note(f"{trial.figure}, {trial.name}")
            rest, held = hold_out(samples, trial.shares[1])
            kept = hold_out(rest, round(1 - trial.shares[0] / (1 - trial.shares[1]), 6))[0]
            job = Job(Dataset(kept, held), scale.applied(trial.recipe))
            try:
                history = fit(job, out / trial.figure / trial.name, place).history
            except Diverged:
                table.append(f"| {trial.figure} | {trial.name} | diverged | | |")
                continue
            figures.setdefault(trial.figure, {})[trial.name] = history
            top1 = history[-1].val_top1[0]
            margin = 1.96 * math.sqrt(top1 * (1 - top1) / len(held))
            cells = f"{top1:.1%} | ±{margin:.1%} | {history[-1].train_top1:.1%}"
            table.append(f"| {trial.figure} | {trial.name} | {cells} |")
    if place.rank:
        return None
    text = "\n".join(table)
    pictures = {out / f"{name}.png": curves(runs) for name, runs in figures.items()}
    write_files({out / "table.md": f"{text}\n".encode(), **pictures})
    return text
