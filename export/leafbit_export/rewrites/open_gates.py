"""Prepares swish and hard swish, `x * gate(x)`, for int8.

XNNPACK skips an int8 HARD_SWISH but takes its two halves. And both functions are zero far below
zero, so `x` need spend no codes there, though it often reaches minus a hundred.
"""

import math
from collections.abc import Iterator

from leafbit_export.convolutions import affine
from leafbit_export.graph import Graph, Op

SIGMOID_REACH = 8.0  # The sigmoid is within a tenth of a code of 0 and 1 beyond it.


def open_gates(graph: Graph) -> None:
    consumers = graph.consumers()

    def split(op: Op) -> Iterator[Op]:
        x = op.inputs[0]
        if op.kind == "HARD_SWISH":
            if len(consumers[x]) == 1:
                x.matters = (-3, math.inf)
            gate = x.like(f"gate of {op.output.name}")
            yield affine(x, gate, 1 / 6, 1 / 2, (0, 1))
            op.kind, op.inputs = "MUL", [x, gate]
        elif op.kind == "LOGISTIC":
            others = [other for other in consumers[x] if other is not op]
            if not others:
                x.matters = (-SIGMOID_REACH, SIGMOID_REACH)
            elif all(o.kind == "MUL" and {*o.inputs} == {x, op.output} for o in others):
                x.matters = (-SIGMOID_REACH, math.inf)
        yield op

    graph.expand(split)
