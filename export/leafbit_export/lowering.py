"""Walks an ONNX graph: evaluates what is constant, and hands the rest to the handlers."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper

from leafbit.card import Card
from leafbit.errors import LeafbitError, listed
from leafbit_export.graph import Array, Graph, Grid, Tensor, constant
from leafbit_export.handlers import HANDLERS
from leafbit_export.operands import Node, Weights
from leafbit_export.views import Builder, Unsupported, View

# These only move elements about, so running them on a view's index gives the new view.
MOVES = {"Expand", "Flatten", "Gather", "Reshape", "Slice", "Split", "Squeeze", "Transpose"}
MOVES |= {"Unsqueeze"}
PASSES = {"Dropout", "Identity"}
MEASURES = {"Shape", "Size"}


def check_ops(model: onnx.ModelProto) -> None:
    """Refuses a graph that computes on the photo with ops that have no handler."""
    known = HANDLERS.keys() | MOVES | PASSES | MEASURES
    varying, unknown = {image_input(model).name}, set()
    for node in model.graph.node:
        # A subgraph can read the photo without naming it as an input.
        nested = any(attribute.HasField("g") for attribute in node.attribute)
        varies = nested or not varying.isdisjoint(node.input)
        if node.domain not in ("", "ai.onnx"):
            unknown.add(f"{node.domain}.{node.op_type}")
        elif varies and node.op_type not in known:
            unknown.add(node.op_type)
        if varies and node.op_type not in MEASURES:
            varying.update(node.output)
    if unknown:
        raise LeafbitError(
            f"These ONNX ops are not supported: {listed(sorted(unknown), len(unknown))}. "
            "docs/export.md lists those that are."
        )


def image_input(model: onnx.ModelProto) -> onnx.ValueInfoProto:
    weights = {tensor.name for tensor in model.graph.initializer}
    inputs: list[onnx.ValueInfoProto] = [v for v in model.graph.input if v.name not in weights]
    if len(inputs) != 1 or len(model.graph.output) != 1:
        raise LeafbitError(
            "A classifier has one input and one output, but this model has "
            f"{len(inputs)} and {len(model.graph.output)}."
        )
    return inputs[0]


def lower(model: onnx.ModelProto, card: Card) -> Graph:
    """The network from raw pixels to its output, which `source.py` has made a softmax."""
    builder = Builder()
    pixels, image = _normalized(builder, card)
    try:
        result = _lower_nodes(builder, model, View.of(image))
    except (AttributeError, LookupError, NotImplementedError, TypeError, ValueError) as error:
        raise LeafbitError(
            f"The model is malformed at {builder.name} ({error!r}). Export it to ONNX again."
        ) from error
    if not isinstance(result, View):
        raise LeafbitError("The model's output does not depend on the photo. Export it again.")
    if result.index.size != len(card.labels):
        raise LeafbitError(
            f"The model has {result.index.size} outputs but {len(card.labels)} labels. "
            "Give one label for each output, in order."
        )
    last = next(i for i, op in enumerate(builder.ops) if op.output is result.tensor)
    graph = Graph(pixels, builder.ops[: last + 1])
    graph.prune()
    return graph


def _normalized(builder: Builder, card: Card) -> tuple[Tensor, Tensor]:
    """The pixels, and the network's input. What the channels share costs nothing: it is a grid."""
    mean, step = 255 * np.array(card.mean), 1 / (255 * np.array(card.std))
    pixels = image = builder.new((1, card.height, card.width, 3))
    pixels.grid = Grid(float(np.float32(step.mean())), round(mean.mean()) - 128)
    shift = (pixels.grid.zero_point + 128 - mean) * pixels.grid.scale
    if not np.allclose(shift, 0, atol=1e-6):
        # A whole row of offsets, since three at a time would defeat vector instructions.
        image = builder.op("ADD", image, constant(np.tile(shift, (1, 1, card.width, 1))))
    if not np.allclose(step / pixels.grid.scale, 1, rtol=1e-6):
        image = builder.affine(image, gain=step / pixels.grid.scale)
    return pixels, image


def _lower_nodes(builder: Builder, model: onnx.ModelProto, image: View) -> Any:
    values: dict[str, Any] = {t.name: numpy_helper.to_array(t) for t in model.graph.initializer}
    values |= {"": None, image_input(model).name: image}
    opset = max(entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx"))
    for proto in model.graph.node:
        builder.name = _layer_name(proto)
        try:
            results = _lower_node(builder, proto, [values[name] for name in proto.input], opset)
        except Unsupported as problem:
            raise LeafbitError(
                f"The {proto.op_type} node {builder.name} is not supported: it {problem}."
            ) from problem
        values.update(zip(proto.output, results, strict=False))
    return values[model.graph.output[0].name]


def _lower_node(
    builder: Builder, proto: onnx.NodeProto, inputs: list[Any], opset: int
) -> Sequence[Any]:
    kind, node = proto.op_type, Node(proto, opset)
    if kind in PASSES:
        return inputs[:1]
    varying = [not isinstance(value, np.ndarray | Weights | None) for value in inputs]
    if kind == "DequantizeLinear" and not any(varying):
        return [Weights.dequantized(node, *inputs)]
    if any(varying) and kind not in MOVES | MEASURES:
        return [HANDLERS[kind](builder, node, *inputs)]
    if any(varying[1:]):
        raise Unsupported("takes its positions from the photo")
    if any(varying) and not isinstance(inputs[0], View):
        raise Unsupported("stands between a comparison and its Where")
    arrays = [value.index if isinstance(value, View) else value for value in inputs]
    results = _evaluate(proto, arrays, opset)
    if any(varying) and kind in MOVES:
        return [View(inputs[0].tensor, index) for index in results]
    return results


def _evaluate(proto: onnx.NodeProto, inputs: list[Any], opset: int) -> list[Array]:
    from onnx.reference import ReferenceEvaluator  # Slow to import, and not always needed.

    feeds = {name: np.asarray(x) for name, x in zip(proto.input, inputs, strict=True) if name}
    untyped = onnx.helper.make_empty_tensor_value_info
    graph = onnx.helper.make_graph(
        [proto], "node", [*map(untyped, feeds)], [*map(untyped, proto.output)]
    )
    # The evaluator knows quantization only from opset 19, which extends the earlier ones.
    opset = max(opset, 19) if proto.op_type == "QuantizeLinear" else opset
    return [np.asarray(x) for x in ReferenceEvaluator(graph, {"": opset}).run(None, feeds)]


def _layer_name(proto: onnx.NodeProto) -> str:
    """The name of the module in the user's code, where the exporter has left it on the weights."""
    modules = [name.removesuffix(".weight") for name in proto.input if name.endswith(".weight")]
    return str(modules[0] if modules else proto.name or proto.output[0])
