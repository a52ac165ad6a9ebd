"""Fits the int8 grids of a converted network. They then stay fixed, and training adapts to them."""

import copy
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from leafbit_train.conversion import Fitted

type Grids = Sequence[tuple[float, int]]

# A grid covers the extremes of this share of the photos. Training learns to live with the rest.
COVERED = 0.75


@torch.no_grad()
def fit_grids(network: nn.Module, batches: Iterable[Tensor]) -> Grids:
    probe = copy.deepcopy(network).train()  # Running statistics lag behind the weights.
    seen: defaultdict[nn.Module, list[Tensor]] = defaultdict(list)

    def watch(module: nn.Module, inputs: tuple[Tensor]) -> None:
        x = inputs[0]
        seen[module].append(torch.stack([x.amin((1, 2, 3)), x.amax((1, 2, 3))]).cpu())

    for module in fitted(probe):
        module.register_forward_pre_hook(watch)
    for batch in batches:
        probe(batch)
    grids = []
    for module in fitted(probe):
        lows, highs = torch.cat(seen[module], 1)
        low = min(max(lows.quantile(1 - COVERED).item(), module.floor), 0)
        scale = float(np.float32(max(max(highs.quantile(COVERED).item(), 0) - low, 1e-3) / 255))
        grids.append((scale, round(-128 - low / scale)))
    return grids


def set_grids(network: nn.Module, grids: Grids) -> None:
    for module, grid in zip(fitted(network), grids, strict=True):
        module.scale, module.zero_point = grid


def fitted(network: nn.Module) -> list[Fitted]:
    return [module for module in network.modules() if isinstance(module, Fitted)]
