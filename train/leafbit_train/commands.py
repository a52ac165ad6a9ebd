"""`leafbit train`, `binarize` and `study`, and the options that `leafbit run` shares with them."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leafbit.cli import PATH, together
from leafbit.data.commands import sources_argument
from leafbit.errors import LeafbitError, choose, require_extra

if TYPE_CHECKING:
    from leafbit_train.job import Job

_out = click.option("--out", type=PATH, required=True, help="A stopped run resumes in this folder.")
_epochs = click.option("--epochs", type=click.IntRange(1), help="Passes over the photos.")
_size = click.option("--size", type=int, help="The side of the model's input, in pixels.")
_tuning = together(
    _epochs,
    click.option("--lr", type=float, help="The peak learning rate."),
    click.option("--masks", type=PATH, help="Leaf masks, to paste leaves on other grounds."),
    click.option("--not-leaves", type=PATH, help="Photos of things to decline."),
)
job_options = together(
    sources_argument,
    _out,
    click.option(
        "--model", show_default="MobileNetV3-Large", help="binary-small, binary-tiny or timm's."
    ),
    click.option("--recipe", help="A bundled recipe's name or a TOML file."),
    click.option("--optimizer", show_default="dm", help="dm, sgd, sgdm, nag or adam."),
    _size,
    _tuning,
    click.option("--quantize", "layers", flag_value="int8", help="Round to int8 in the loop."),
)


@click.command()
@job_options
@click.option("--from", "parent", type=PATH, help="A run to fine-tune.")
def train(out: Path, **options: Any) -> None:
    """Train a network on labelled photos."""
    _train(make_job(**options), out)


@click.command()
@click.argument("parent", type=PATH, metavar="RUN", help="The folder of a trained float network.")
@sources_argument
@_out
@click.option(
    "--weights-only", "layers", flag_value="binary-weights", help="Keep the activations int8."
)
@_tuning
def binarize(out: Path, **options: Any) -> None:
    """Turn a trained float network into a binary one."""
    _train(make_job(recipe="binarize", **options), out)


@click.command()
@click.argument("name", help="optimizers, sensitivity or splits.")
@click.argument("data", type=PATH, help="Labelled photos. Their own splits are ignored.")
@_out
@click.option("--preset", default="paper", help="paper, or scaled for a CPU.")
@click.option("--photos", type=click.IntRange(1), help="Use only this many.")
@_size
@_epochs
def study(name: str, data: Path, out: Path, preset: str, **changes: int | None) -> None:
    """Repeat an experiment from the papers."""
    require_extra("Training", "torch", "train")
    from leafbit.data.dataset import find_dataset
    from leafbit_train.studies import PRESETS, STUDIES, run_study

    trials, usual = choose("study", name, STUDIES)(), choose("preset", preset, PRESETS)
    scale = replace(usual, **{key: value for key, value in changes.items() if value is not None})
    if table := run_study(trials, find_dataset(data), scale, out):
        print(table)


def make_job(
    data: list[Path],
    recipe: str | None,
    masks: Path | None,
    not_leaves: Path | None,
    parent: Path | None = None,
    **flags: Any,
) -> Job:
    from leafbit.data.dataset import find_dataset
    from leafbit.resources import CHECKPOINT
    from leafbit_train.recipe import Recipe, given_settings, load_recipe

    require_extra("Training", "torch", "train")
    given = given_settings(recipe, **flags)
    settings, dataset = load_recipe(None, **given), find_dataset(*data)

    from leafbit_train.checkpoint import load_checkpoint
    from leafbit_train.job import Job

    if not parent:
        return Job(dataset, settings, masks, not_leaves)
    if not (parent / CHECKPOINT).is_file():
        raise LeafbitError(f"{parent} holds no {CHECKPOINT}. Give a folder from `leafbit train`.")
    earlier = load_checkpoint(parent / CHECKPOINT)
    settings = Recipe(**asdict(earlier.recipe) | given)
    if settings.model != earlier.recipe.model:
        raise LeafbitError(f"{parent} holds no {settings.model}. Give another run.")
    if settings.layers != earlier.recipe.layers and not earlier.is_float:
        raise LeafbitError(f"{parent} is quantized already. Give a float run.")
    return Job(dataset, settings, masks, not_leaves, earlier)


def _train(job: Job, out: Path) -> None:
    from leafbit_train import training

    if checkpoint := training.train(job, out):
        print(f"{out}: {training.validation_text(checkpoint)}")
