"""Makes the graph's input the raw uint8 pixels, in a way that keeps it inside XNNPACK."""

from dataclasses import replace

from leafbit_export.graph import Graph, Op


def take_uint8(graph: Graph) -> None:
    signed, real = graph.input, graph.input.like("float")
    graph.input = replace(signed, unsigned=True)
    # XNNPACK skips a QUANTIZE from uint8 to int8, but takes both conversions through float.
    for op in graph.ops:
        if op.kind == "DEQUANTIZE" and op.inputs == [signed]:
            op.inputs = [graph.input]
    graph.ops[:0] = [Op("DEQUANTIZE", [graph.input], real), Op("QUANTIZE", [real], signed)]
    graph.prune()
