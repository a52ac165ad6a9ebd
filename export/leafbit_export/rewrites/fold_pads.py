"""Makes an explicit pad the padding of the convolution that follows it."""

from dataclasses import replace

import numpy as np

from leafbit_export.graph import Graph


def fold_pads(graph: Graph) -> None:
    producers = graph.producers()
    for op in graph.ops:
        pad = producers.get(op.inputs[0])
        if op.kind != "CONV" or not pad or pad.kind != "PAD":
            continue
        same_fill = not any(op.window.padding) or op.window.fill == pad.window.fill
        if same_fill and pad.output.grid in (None, pad.inputs[0].grid):
            padding = tuple(np.add(op.window.padding, pad.window.padding).tolist())
            op.window = replace(op.window, padding=padding, fill=pad.window.fill)
            op.inputs[0] = pad.inputs[0]
    graph.prune()
