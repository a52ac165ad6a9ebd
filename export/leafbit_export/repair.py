"""Offers int8 graphs in which more and more of the tensors that hurt are repaired."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from leafbit_export.calibration import Statistics
from leafbit_export.convolutions import affine
from leafbit_export.graph import Array, Graph, Op, Tensor
from leafbit_export.quantization import grid_groups, quantize, steps
from leafbit_export.rewrites.open_gates import SIGMOID_REACH
from leafbit_export.sensitivity import sensitivities

# A tensor hurts if its rounding alone adds more variance than this to the average logit. The
# first is a deviation of 0.022, which moves a probability by up to a point.
LIMITS = (5e-4, 1.25e-4, 3e-5)
FLOAT_TENSORS = (8, 16, 32)
FLOAT_WORK = (0.005, 0.1, 1)  # of the multiply-adds, each of which takes four times as long
FLOAT_WEIGHTS = 0.25  # Beyond this share of the weights, the file would hardly be an int8 one.


@dataclass(frozen=True)
class Candidate:
    graph: Graph
    in_float: tuple[str, ...] = ()
    worst: tuple[str, ...] = ()  # Of the tensors that are still int8.


def candidates(source: Graph, statistics: Mapping[str, Statistics]) -> Iterator[Candidate]:
    tried = []
    for limit, most, work in zip(LIMITS, FLOAT_TENSORS, FLOAT_WORK, strict=True):
        graph = source.copy()
        # This repair costs one cheap op and no bytes, so it is made far sooner.
        _free_swishes(graph, _harm(graph, statistics), limit / 10)
        harm = _harm(graph, statistics)
        chosen = _keep_in_float(graph, harm, limit, most, work)
        if (len(graph.ops), chosen) not in tried:
            tried.append((len(graph.ops), chosen))
            result = quantize(graph, statistics, chosen)
            rounded = {op.output.name for op in result.ops if op.output.grid}
            ranking = (t.name for t in sorted(harm, key=harm.__getitem__, reverse=True))
            yield Candidate(
                result, chosen, tuple(n for n in dict.fromkeys(ranking) if n in rounded)
            )


def _harm(graph: Graph, statistics: Mapping[str, Statistics]) -> dict[Tensor, float]:
    effect = sensitivities(graph, statistics)
    return {
        tensor: float((effect[tensor] * step**2).sum()) / 12 / graph.output.channels
        for tensor, step in steps(graph, statistics).items()
    }


def _free_swishes(graph: Graph, harm: Mapping[Tensor, float], limit: float) -> None:
    """Gives the sigmoid of `x * sigmoid(x)` its own copy of `x`, so that `x` can be equalized."""
    consumers = graph.consumers()

    def free(op: Op) -> Iterator[Op]:
        x = op.inputs[0]
        products = [user.output for user in consumers[x] if user.kind == "MUL"]
        hurts = sum(harm.get(tensor, 0) for tensor in (x, *products)) > limit
        if op.kind == "LOGISTIC" and products and hurts:
            # Its name is that of `x`, since so are its statistics.
            op.inputs = [Tensor(x.name, x.shape, matters=(-SIGMOID_REACH, SIGMOID_REACH))]
            yield affine(x, op.inputs[0])
        yield op

    graph.expand(free)


def _keep_in_float(
    graph: Graph, harm: Mapping[Tensor, float], limit: float, most: int, work: float
) -> tuple[str, ...]:
    """The worst tensors, and the logits, which int8 would make coarse and prone to ties."""
    convolutions = [op for op in graph.ops if op.kind == "CONV"]
    budget = _cost(convolutions) * (FLOAT_WEIGHTS, work)
    logits = graph.ops[-1].inputs[0]

    def badness(group: list[Tensor]) -> float:
        return float("inf") if logits in group else max(harm.get(tensor, 0) for tensor in group)

    floats: set[Tensor] = set()
    chosen: list[str] = []
    for group in sorted(grid_groups(graph), key=badness, reverse=True):
        if badness(group) <= limit or len(chosen) == most:
            break
        wider = floats.union(group)
        touched = (op for op in convolutions if op.inputs[0] in wider or op.output in wider)
        if graph.input not in group and (_cost(touched) <= budget).all():
            floats = wider
            chosen.append(max(group[::-1], key=lambda tensor: harm.get(tensor, 0)).name)
    return tuple(chosen)


def _cost(convolutions: Iterable[Op]) -> Array:
    """Their weights and their multiply-adds."""
    total = np.zeros(2)
    for op in convolutions:
        total += op.inputs[1].values.size * np.array([1, math.prod(op.output.shape[:-1])])
    return total
