"""The order of the rewrites, from a lowered graph to the flatbuffer of each precision."""

from collections.abc import Callable
from functools import partial

from leafbit_export.flatbuffer import to_flatbuffer
from leafbit_export.graph import Graph
from leafbit_export.rewrites.assign_types import assign_types
from leafbit_export.rewrites.builtin_operands import builtin_operands
from leafbit_export.rewrites.expand_steps import expand_steps
from leafbit_export.rewrites.explicit_pads import explicit_pads
from leafbit_export.rewrites.fold_backward import fold_backward
from leafbit_export.rewrites.fold_forward import fold_forward
from leafbit_export.rewrites.fold_pads import fold_pads
from leafbit_export.rewrites.halve_weights import halve_weights
from leafbit_export.rewrites.mark_binary import mark_binary
from leafbit_export.rewrites.narrow_concatenations import narrow_concatenations
from leafbit_export.rewrites.pack_binary import pack_binary
from leafbit_export.rewrites.pad_rows import pad_rows
from leafbit_export.rewrites.share_grids import share_grids
from leafbit_export.rewrites.take_uint8 import take_uint8
from leafbit_export.rewrites.widen_patches import widen_patches

type Rewrite = Callable[[Graph], None]


def _finish(integer: bool) -> list[Rewrite]:
    types = partial(assign_types, integer=integer)
    return [
        expand_steps,
        widen_patches,
        explicit_pads,
        types,
        take_uint8,
        builtin_operands,
        pad_rows,
    ]


SIMPLIFY: list[Rewrite] = [fold_backward, fold_pads, fold_forward, narrow_concatenations]
PRECISIONS: dict[str, list[Rewrite]] = {
    "fp32": _finish(integer=False),
    "fp16": [*_finish(integer=False), halve_weights],
    "int8": [mark_binary, share_grids, *_finish(integer=True)],
    "binary": [mark_binary, share_grids, pack_binary, *_finish(integer=True)],
}
INTEGER = ("int8", "binary")


def rewritten(graph: Graph, rewrites: list[Rewrite]) -> Graph:
    graph = graph.copy()
    for rewrite in rewrites:
        rewrite(graph)
    return graph


def build(graph: Graph, precision: str, metadata: bytes = b"") -> bytes:
    return to_flatbuffer(rewritten(graph, PRECISIONS[precision]), metadata)
