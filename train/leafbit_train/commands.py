"""`leafbit train`, and the options that `leafbit run` shares with it."""

from pathlib import Path
from typing import Annotated

import typer

from leafbit.errors import require_extra

Data = Annotated[list[Path], typer.Argument(help="Folders with a subfolder for each class.")]
Model = Annotated[str | None, typer.Option(help="The network. [default: binary-small]")]
RecipeName = Annotated[str | None, typer.Option(help="A bundled recipe's name or a TOML file.")]
Optimizer = Annotated[str | None, typer.Option(help="dm, sgd, sgdm, nag or adam. [default: dm]")]
Epochs = Annotated[int | None, typer.Option(help="Passes over the photos. [default: 30]")]


def train(
    data: Data,
    out: Annotated[Path, typer.Option(help="The run folder. A stopped run resumes there.")],
    model: Model = None,
    recipe: RecipeName = None,
    optimizer: Optimizer = None,
    epochs: Epochs = None,
) -> None:
    """Train a network on labelled photos."""
    from leafbit.dataset import find_dataset
    from leafbit_train.recipe import load_recipe

    require_extra("Training", "torch", "train")
    settings = load_recipe(recipe, model=model, optimizer=optimizer, epochs=epochs)
    dataset = find_dataset(*data)

    from leafbit_train import training

    checkpoint = training.train(dataset, out, settings)
    print(f"{out}: validation top-1 {checkpoint.history[-1].val_top1:.2%}")
