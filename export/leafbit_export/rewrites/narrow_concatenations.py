"""Gives no concatenation more inputs than XNNPACK takes."""

from collections.abc import Iterator

from leafbit_export.graph import Graph, Op, Tensor

WIDEST = 4


def narrow_concatenations(graph: Graph) -> None:
    joined: dict[tuple[object, ...], Tensor] = {}

    def narrow(op: Op) -> Iterator[Op]:
        if op.kind == "CONCATENATION":
            axis, parts = op.options["axis"], op.inputs
            # Each of DenseNet's concatenations is the one before it and one part more.
            if earlier := joined.get((axis, op.output.grid, *parts[:-1])):
                op.inputs = [earlier, parts[-1]]
            joined[axis, op.output.grid, *parts] = op.output
            while len(op.inputs) > WIDEST:
                group, rest = op.inputs[:WIDEST], op.inputs[WIDEST:]
                shape = list(op.output.shape)
                shape[axis] = sum(part.shape[axis] for part in group)
                merged = op.output.like(f"part{len(rest)}", tuple(shape), op.output.grid)
                yield Op(op.kind, group, merged, options=op.options)
                op.inputs = [merged, *rest]
        yield op

    graph.expand(narrow)
