"""Lets ops that only move values keep them in int8, where the source does not round again."""

from leafbit_export.graph import Graph
from leafbit_export.rewrites.assign_types import SAME_GRID


def share_grids(graph: Graph) -> None:
    for op in graph.ops:
        grids = {x.grid for x in op.activations}
        exact = op.kind != "PAD" or op.window.fill == 0
        if op.kind in SAME_GRID and exact and len(grids) == 1 and not op.output.grid:
            op.output.grid = grids.pop()
