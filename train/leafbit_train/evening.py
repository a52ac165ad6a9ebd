"""Brings trained weights to one size, so that one learning rate suits every network.

Before a batch norm, the size of a convolution's weights changes no result, but a step turns them
by the rate over that size squared. Published networks have filters from 0.1 to 11 long.
"""

from collections import Counter
from statistics import median
from typing import Any

import torch
from torch import nn

# The default rate was chosen on a network of this kind, whose layers gain from being uneven.
USUAL = 0.5, 2.0


def even_out(network: nn.Module, size: int, always: bool) -> None:
    """Makes each layer's average filter 1 long, unless they are about that already."""
    pairs = _pairs(network, size)
    lengths = [conv.weight.detach().flatten(1).norm(dim=1).mean() for conv, _ in pairs]
    if pairs and not always and USUAL[0] < median(lengths) < USUAL[1]:
        return
    for (conv, norm), length in zip(pairs, lengths, strict=True):
        gain = 1 / length if length else 1
        conv.weight.data *= gain
        norm.running_mean *= gain
        norm.running_var = gain**2 * (norm.running_var + norm.eps) - norm.eps


def _pairs(network: nn.Module, size: int) -> list[tuple[Any, Any]]:
    """Each convolution that only a batch norm reads, with that norm."""
    convolutions, norms = {}, {}

    def watch(module: nn.Module, inputs: Any, output: Any) -> None:
        if isinstance(module, nn.Conv2d) and module.bias is None:
            convolutions[output.grad_fn] = module
        elif isinstance(module, nn.BatchNorm2d) and module.track_running_stats:
            norms[inputs[0].grad_fn] = module

    with nn.modules.module.register_module_forward_hook(watch):
        pending = [network.eval()(torch.zeros(1, 3, size, size)).grad_fn]
    readers: Counter[Any] = Counter()
    while pending:
        for step, _ in pending.pop().next_functions:
            readers[step] += 1
            pending += [step] if step and readers[step] == 1 else []
    return [(conv, norms[x]) for x, conv in convolutions.items() if x in norms and readers[x] == 1]
