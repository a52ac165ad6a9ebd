"""Folds each affine that is left into the convolutions and thresholds after it.

This is how a sign, which is `2 * step + 1` and is padded with +1, becomes a step padded with 0.
"""

from dataclasses import replace

from leafbit_export.convolutions import absorb_before, as_affine
from leafbit_export.graph import OPEN, Graph


def fold_forward(graph: Graph) -> None:
    producers = graph.producers()
    for op in graph.ops:
        before = producers.get(op.inputs[0])
        if not before or before.clamp != OPEN or before.output.grid:
            continue
        if not (parameters := as_affine(before)):
            continue
        gain, shift = parameters
        if op.kind == "CONV" and (not any(op.window.padding) or (shift == op.window.fill).all()):
            absorb_before(op, gain, shift)
            op.window = replace(op.window, fill=0.0)
        elif op.kind == "STEP" and (gain > 0).all():
            op.inputs[1].data = (op.inputs[1].values - shift) / gain
        else:
            continue
        op.inputs[0] = before.inputs[0]
    graph.prune()
