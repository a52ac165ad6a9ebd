"""The optimizers that a recipe can name."""

from collections.abc import Callable

import torch
from torch import nn
from torch.optim.optimizer import Optimizer, ParamsT

from leafbit.errors import choose
from leafbit_train.dm import DM
from leafbit_train.recipe import Recipe

# `sgdm` and `nag` are the DM paper's: PyTorch's own momentum would step ten times as far.
OPTIMIZERS: dict[str, Callable[[ParamsT, Recipe], Optimizer]] = {
    "dm": lambda groups, recipe: DM(groups, recipe.lr, recipe.mu, recipe.lam),
    "sgd": lambda groups, recipe: DM(groups, recipe.lr, mu=0),
    "sgdm": lambda groups, recipe: DM(groups, recipe.lr, mu=1, lam=0.9),
    "nag": lambda groups, recipe: DM(groups, recipe.lr, mu=0.9, lam=0.9),
    # A recipe's rate is on DM's scale, where 1.0 is as usual as Adam's 0.001.
    "adam": lambda groups, recipe: torch.optim.Adam(groups, recipe.lr / 1000),
}


def build_optimizer(network: nn.Module, recipe: Recipe) -> Optimizer:
    """Decays weights only: shrinking a batch norm's gain would waste its int8 range."""
    parameters = list(network.parameters())
    groups = [
        {"params": [p for p in parameters if p.ndim > 1], "weight_decay": recipe.weight_decay},
        {"params": [p for p in parameters if p.ndim <= 1]},
    ]
    return choose("optimizer", recipe.optimizer, OPTIMIZERS)(groups, recipe)
