"""Makes an explicit pad the padding of the convolution or the max pool that follows it."""

from dataclasses import replace

import numpy as np

from leafbit_export.graph import Graph


def fold_pads(graph: Graph) -> None:
    producers = graph.producers()
    for op in graph.ops:
        pad = producers.get(op.inputs[0])
        if op.kind not in ("CONV", "MAX_POOL_2D") or not pad or pad.kind != "PAD":
            continue
        any_fill = op.kind == "CONV" and not any(op.window.padding)
        same_fill = any_fill or op.window.fill == pad.window.fill
        if same_fill and pad.output.grid in (None, pad.inputs[0].grid):
            padding = tuple(np.add(op.window.padding, pad.window.padding).tolist())
            op.window = replace(op.window, padding=padding, fill=pad.window.fill)
            op.inputs[0] = pad.inputs[0]
    graph.prune()
