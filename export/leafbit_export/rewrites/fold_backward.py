"""Folds each affine, with its clamp and its rounding, into the op before it."""

from leafbit_export.convolutions import absorb_after, as_affine
from leafbit_export.graph import OPEN, Graph, Op

CLAMPING = {"CONV", "ADD", "SUB", "MUL"}  # These apply an activation at no cost.


def fold_backward(graph: Graph) -> None:
    producers, consumers = graph.producers(), graph.consumers()
    folded = set()
    for op in graph.ops:
        between = op.inputs[0]
        before = producers.get(between)
        if before and not between.grid and len(consumers[between]) == 1 and _fold(before, op):
            op.output.name, before.output = between.name, op.output
            producers[op.output] = before
            folded.add(op)
    graph.expand(lambda op: [] if op in folded else [op])


def _fold(before: Op, op: Op) -> bool:
    if not (parameters := as_affine(op)):
        return False
    gain, shift = parameters
    if (gain != 1).any() or shift.any():
        if before.kind != "CONV" or before.clamp != OPEN:
            return False
        absorb_after(before, gain, shift)
    if op.clamp != OPEN:
        if before.kind not in CLAMPING:
            return False
        low, high = (min(max(limit, op.clamp[0]), op.clamp[1]) for limit in before.clamp)
        before.clamp = low, high
    return True
