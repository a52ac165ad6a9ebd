"""The optimizers that a recipe can name."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import torch
from torch import nn
from torch.optim.optimizer import Optimizer, ParamsT

from leafbit.errors import choose
from leafbit_train.dm import DM
from leafbit_train.recipe import Recipe

STAGES = 8  # of the taper

# `sgdm` and `nag` are the DM paper's: PyTorch's own step ten times as far at the same rate.
OPTIMIZERS: dict[str, Callable[[ParamsT, Recipe], Optimizer]] = {
    "dm": lambda groups, recipe: DM(groups, recipe.lr, recipe.mu, recipe.lam),
    "sgd": lambda groups, recipe: DM(groups, recipe.lr, mu=0),
    "sgdm": lambda groups, recipe: DM(groups, recipe.lr, mu=1, lam=0.9),
    "nag": lambda groups, recipe: DM(groups, recipe.lr, mu=0.9, lam=0.9),
    "torch-sgdm": lambda groups, recipe: torch.optim.SGD(groups, recipe.lr, 0.9),
    "torch-nag": lambda groups, recipe: torch.optim.SGD(groups, recipe.lr, 0.9, nesterov=True),
    # A recipe's rate is on DM's scale, where 1.0 is as usual as Adam's 0.001.
    "adam": lambda groups, recipe: torch.optim.Adam(groups, recipe.lr / 1000),
}


def build_optimizer(network: nn.Module, recipe: Recipe) -> Optimizer:
    """Each group has its `share` of the learning rate, for the schedule to apply.

    Only weights decay: shrinking a batch norm's gain would waste its int8 range.
    """
    parameters = list(network.parameters())
    groups: defaultdict[tuple[float, float], list[nn.Parameter]] = defaultdict(list)
    for index, parameter in enumerate(parameters):
        # In a pretrained network, the gradients of the first layers and of the classifier are
        # some thirty times those of the layers between, and would hold the rate down for all.
        in_classifier = index >= len(parameters) - 2
        depth = 0 if in_classifier else STAGES * index // len(parameters) / (STAGES - 1)
        share = 1 if recipe.optimizer == "adam" else recipe.taper ** (1 - depth)
        groups[share, recipe.weight_decay if parameter.ndim > 1 else 0].append(parameter)
    settings: list[dict[str, Any]] = [
        {"params": members, "share": share, "weight_decay": decay}
        for (share, decay), members in groups.items()
    ]
    return choose("optimizer", recipe.optimizer, OPTIMIZERS)(settings, recipe)
