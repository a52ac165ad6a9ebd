"""Reads the ONNX file to export, and settles its card."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError

from leafbit.card import ONNX_KEY, Card
from leafbit.errors import LeafbitError, listed
from leafbit.resources import ONNX, locate
from leafbit.text import read_text
from leafbit_export.lowering import check_ops, image_input

MAX_BYTES = 2**30  # With the labels and the tables round them, the formats end at 2 GB.
MAX_NODES = 20_000
MAX_SIDE = 2048


@dataclass(frozen=True)
class Description:
    """What the user says of a model that has no card."""

    labels: Path | None = None
    mean: Sequence[float] | None = None
    std: Sequence[float] | None = None


@dataclass(frozen=True)
class Source:
    """A model with all its weights and its card in it, which ends in a softmax."""

    name: str
    path: Path
    model: onnx.ModelProto
    card: Card


def load_source(source: str | Path, description: Description | None = None) -> Source:
    path = locate(source)
    name = path.resolve().name if path.is_dir() else path.stem
    if path.is_dir():
        if not (path / ONNX).exists():
            raise LeafbitError(f"{path} holds no {ONNX}. Finish its training with `leafbit train`.")
        path /= ONNX
    model = read_onnx(path)
    image_input(model)
    _end_in_softmax(model)
    check_ops(model)
    _load_weights(model, path)
    card = _card(model, path, description or Description())
    onnx.helper.set_model_props(model, _properties(model) | {ONNX_KEY: card.to_json()})
    return Source(name, path, model, card)


def read_onnx(path: Path) -> onnx.ModelProto:
    """The graph, without the weights that it keeps in other files."""
    _check_size(path, path.stat().st_size)
    try:
        model = onnx.load(path, "protobuf", load_external_data=False)
    except DecodeError:
        model = onnx.ModelProto()
    if not model.graph.node or not model.opset_import:
        raise LeafbitError(f"{path} is not an ONNX model. Give a run folder or an .onnx file.")
    if len(model.graph.node) > MAX_NODES:
        raise LeafbitError(f"{path} has more than {MAX_NODES} nodes, which is leafbit's limit.")
    return model


def card_of(model: onnx.ModelProto) -> Card | None:
    text = _properties(model).get(ONNX_KEY)
    return Card.from_json(text) if text else None


def _properties(model: onnx.ModelProto) -> dict[str, str]:
    return {entry.key: entry.value for entry in model.metadata_props}


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise LeafbitError(f"{path} holds more than 1 GiB, which is leafbit's limit.")


def _load_weights(model: onnx.ModelProto, path: Path) -> None:
    _check_size(path, sum(4 * math.prod(tensor.dims) for tensor in model.graph.initializer))
    try:
        onnx.load_external_data_for_model(model, str(path.parent))
    except (onnx.checker.ValidationError, OSError, ValueError) as error:
        raise LeafbitError(
            f"{path} keeps its weights in a file that must lie beside it: {error}"
        ) from error


def _card(model: onnx.ModelProto, path: Path, given: Description) -> Card:
    kind = image_input(model).type.tensor_type
    shape = [axis.dim_value for axis in kind.shape.dim]
    batch, channels, height, width = shape if len(shape) == 4 else [0] * 4
    if kind.elem_type != onnx.TensorProto.FLOAT or batch > 1 or channels != 3 or not height * width:
        found = listed(axis.dim_value or "?" for axis in kind.shape.dim)
        raise LeafbitError(
            f"{path} must take float32 [1, 3, height, width] of a fixed height and width, "
            f"not {onnx.TensorProto.DataType.Name(kind.elem_type).lower()} [{found}]."
        )
    if max(height, width) > MAX_SIDE:
        raise LeafbitError(f"{path} takes more than {MAX_SIDE} pixels a side, leafbit's limit.")
    if card := card_of(model):
        if given != Description():
            raise LeafbitError(f"{path} has a model card. Leave out --labels, --mean and --std.")
        if (card.height, card.width) != (height, width):
            raise LeafbitError(f"{path} has a card for another input size. Export it again.")
        return card
    if not (given.labels and given.mean and given.std):
        raise LeafbitError(
            f"{path} has no model card. Give --labels FILE, --mean R,G,B and --std R,G,B "
            "as they were in training."
        )
    digest = hashlib.sha256(model.SerializeToString()).hexdigest()
    return Card.for_labels(
        _read_labels(given.labels),
        height=height,
        width=width,
        mean=tuple(given.mean),
        std=tuple(given.std),
        provenance={"source_sha256": digest},
    )


def _read_labels(path: Path) -> list[str]:
    labels = [line.strip() for line in read_text(path).rstrip().splitlines()]
    if not labels or not all(labels):
        raise LeafbitError(f"{path} has an empty line. Give one label a line, in output order.")
    return labels


def _end_in_softmax(model: onnx.ModelProto) -> None:
    graph, output = model.graph, model.graph.output[0]
    producers = {name: node for node in graph.node for name in node.output}
    last = producers.get(output.name)
    # Probabilities are wanted unrounded, whatever a quantizer has put after them.
    trailing = ("DequantizeLinear", "Flatten", "Identity", "QuantizeLinear", "Reshape", "Squeeze")
    for _ in graph.node:
        if last and last.op_type in trailing:
            last = producers.get(last.input[0])
    if last and last.op_type == "Sigmoid":
        raise LeafbitError(
            "The model ends in a sigmoid, but a diagnosis needs one choice among classes. "
            "Give a model that ends in logits or a softmax."
        )
    if last and last.op_type == "Softmax" and last.output[0] == output.name:
        return
    ends_in_softmax = last and last.op_type in ("Softmax", "LogSoftmax")
    logits = last.input[0] if last and ends_in_softmax else output.name
    row, result = f"{output.name}.row", f"{output.name}.probabilities"
    graph.node.append(onnx.helper.make_node("Flatten", [logits], [row], axis=0))
    graph.node.append(onnx.helper.make_node("Softmax", [row], [result], axis=1))
    if last and last.op_type == "LogSoftmax":
        last.op_type = "Softmax"
    output.CopyFrom(onnx.helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, [1, None]))
