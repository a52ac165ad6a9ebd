"""`leafbit train`, `binarize` and `study`, and the options that `leafbit run` shares with them."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from leafbit.data.commands import Data
from leafbit.errors import LeafbitError, choose, require_extra

if TYPE_CHECKING:
    from leafbit_train.job import Job

Run = Annotated[Path, typer.Option(help="The run folder. A stopped run resumes there.")]
Model = Annotated[
    str | None, typer.Option(help="binary-small or a timm name. [default: MobileNetV3-Large]")
]
RecipeName = Annotated[str | None, typer.Option(help="A bundled recipe's name or a TOML file.")]
Optimizer = Annotated[str | None, typer.Option(help="dm, sgd, sgdm, nag or adam. [default: dm]")]
Epochs = Annotated[int | None, typer.Option(min=1, help="Passes over the photos.")]
Size = Annotated[int | None, typer.Option(help="The side of the model's input, in pixels.")]
Rate = Annotated[float | None, typer.Option(help="The peak learning rate.")]
Masks = Annotated[Path | None, typer.Option(help="Leaf masks, to paste leaves on other grounds.")]
NotLeaves = Annotated[Path | None, typer.Option(help="Photos of things to decline.")]
Quantize = Annotated[bool, typer.Option("--quantize", help="Train with int8 rounding in the loop.")]


def train(
    data: Data,
    out: Run,
    model: Model = None,
    recipe: RecipeName = None,
    optimizer: Optimizer = None,
    epochs: Epochs = None,
    size: Size = None,
    lr: Rate = None,
    masks: Masks = None,
    not_leaves: NotLeaves = None,
    quantize: Quantize = False,
    parent: Annotated[Path | None, typer.Option("--from", help="A float run to fine-tune.")] = None,
) -> None:
    """Train a network on labelled photos."""
    flags = {"model": model, "optimizer": optimizer, "epochs": epochs, "size": size, "lr": lr}
    layers = "int8" if quantize else None
    _train(make_job(data, recipe, masks, not_leaves, parent, layers=layers, **flags), out)


def binarize(
    run: Annotated[Path, typer.Argument(help="The run folder of a trained float network.")],
    data: Data,
    out: Run,
    weights_only: Annotated[
        bool, typer.Option("--weights-only", help="Keep the activations int8.")
    ] = False,
    epochs: Epochs = None,
    lr: Rate = None,
    masks: Masks = None,
    not_leaves: NotLeaves = None,
) -> None:
    """Turn a float network into a binary one, which learns from its float self."""
    flags = {"layers": "binary-weights" if weights_only else None, "epochs": epochs, "lr": lr}
    _train(make_job(data, "binarize", masks, not_leaves, run, **flags), out)


def study(
    name: Annotated[str, typer.Argument(help="optimizers, sensitivity or splits.")],
    data: Annotated[Path, typer.Argument(help="Labelled photos. Their own splits are ignored.")],
    out: Annotated[Path, typer.Option(help="The folder for its runs. A stopped study resumes.")],
    preset: Annotated[str, typer.Option(help="paper, or scaled for a CPU.")] = "paper",
    photos: Annotated[int | None, typer.Option(min=1, help="Use only this many.")] = None,
    size: Size = None,
    epochs: Epochs = None,
) -> None:
    """Repeat an experiment from the papers."""
    require_extra("Training", "torch", "train")
    from leafbit.data.dataset import find_dataset
    from leafbit_train.studies import PRESETS, STUDIES, Scale, run_study

    trials, usual = choose("study", name, STUDIES)(), choose("preset", preset, PRESETS)
    scale = Scale(photos or usual.photos, size or usual.size, epochs or usual.epochs)
    if table := run_study(trials, find_dataset(data), scale, out):
        print(table)


def make_job(
    data: list[Path],
    recipe: str | None,
    masks: Path | None,
    not_leaves: Path | None,
    parent: Path | None = None,
    **flags: Any,
) -> "Job":
    from leafbit.data.dataset import find_dataset
    from leafbit.resources import CHECKPOINT
    from leafbit_train.recipe import Recipe, given_settings, load_recipe

    require_extra("Training", "torch", "train")
    settings, dataset = load_recipe(recipe, **flags), find_dataset(*data)

    from leafbit_train.checkpoint import load_checkpoint
    from leafbit_train.job import Job

    if not parent:
        return Job(dataset, settings, masks, not_leaves)
    if not (parent / CHECKPOINT).is_file():
        raise LeafbitError(f"{parent} holds no {CHECKPOINT}. Give a folder from `leafbit train`.")
    earlier = load_checkpoint(parent / CHECKPOINT)
    settings = Recipe(**asdict(earlier.recipe) | given_settings(recipe, **flags))
    if not earlier.is_float or settings.model != earlier.recipe.model:
        raise LeafbitError(f"{parent} must hold a float {settings.model}. Give another run.")
    return Job(dataset, settings, masks, not_leaves, earlier)


def _train(job: "Job", out: Path) -> None:
    from leafbit_train import training

    if checkpoint := training.train(job, out):
        print(f"{out}: {training.validation_text(checkpoint)}")
