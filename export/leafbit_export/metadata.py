"""Standard TFLite metadata, and the golden pair with which a device can check itself."""

import io
import json
from typing import Any

import flatbuffers
import numpy as np
from PIL import Image

from leafbit.card import Card
from leafbit.litert import LiteModel
from leafbit.model_file import CARD, CHECKSUM, GOLDEN_INPUT, GOLDEN_OUTPUT, LABELS
from leafbit_export.graph import Grid
from leafbit_export.pictures import drawn_leaf

# Another CPU may round a few activations the other way. A wrong kernel, byte order or
# normalisation moves the probabilities many times as far.
GOLDEN_TOLERANCE = 0.05

_FEATURE, _IMAGE, _RGB, _NORMALIZATION, _DESCRIPTIONS, _AXIS_LABELS = 1, 2, 1, 1, 1, 2


def metadata(name: str, card: Card, pixels: Grid) -> bytes:
    """A ModelMetadata of metadata_schema.fbs. A tuple here is a table's fields, in order."""

    def file(name: str, kind: int = _DESCRIPTIONS) -> tuple[Any, ...]:
        return name, None, kind

    # This is the input's own quantization, so readers that apply both pass the pixels unchanged.
    normalization = pixels.zero_point + 128.0, 1 / pixels.scale
    image = (
        "image",
        f"A leaf as {card.width} x {card.height} RGB pixels from 0 to 255.",
        None,
        (_IMAGE, (_RGB,)),
        [(_NORMALIZATION, normalization)],
        (255.0, 0.0),
    )
    probabilities = (
        "probabilities",
        "The probability of each label.",
        None,
        (_FEATURE, ()),
        None,
        (1.0, 0.0),
        [file(LABELS, _AXIS_LABELS)],
    )
    subgraph = None, None, [image], [probabilities]
    files = [file(name) for name in (CARD, CHECKSUM, GOLDEN_INPUT, GOLDEN_OUTPUT)]
    model = name, "An image classifier from leafbit.", None, [subgraph], None, None, files, "1.0.0"
    builder = flatbuffers.Builder()
    builder.Finish(_write(builder, model), b"M001")
    return bytes(builder.Output())


def golden_pair(model: LiteModel, card: Card) -> dict[str, bytes]:
    pixels, picture = drawn_leaf(0, card.height, card.width), io.BytesIO()
    Image.fromarray(pixels).save(picture, "PNG")
    expected = [round(probability, 4) for probability in model(pixels).tolist()]
    answer = {"probabilities": expected, "tolerance": GOLDEN_TOLERANCE}
    return {GOLDEN_INPUT: picture.getvalue(), GOLDEN_OUTPUT: json.dumps(answer).encode()}


def _write(builder: flatbuffers.Builder, value: Any) -> Any:
    """The offset of a string, a vector or a table. A float is a vector of one; an int, an enum."""
    if isinstance(value, str):
        return builder.CreateString(value, errors="replace")
    if isinstance(value, float):
        return builder.CreateNumpyVector(np.array([value], np.float32))
    if isinstance(value, list):
        items = [_write(builder, item) for item in value]
        builder.StartVector(4, len(items), 4)
        for item in reversed(items):
            builder.PrependUOffsetTRelative(item)
        return builder.EndVector()
    offsets = [None if isinstance(field, int | None) else _write(builder, field) for field in value]
    builder.StartObject(len(value))
    for slot, (field, offset) in enumerate(zip(value, offsets, strict=True)):
        if offset:
            builder.PrependUOffsetTRelativeSlot(slot, offset, 0)
        elif field:
            builder.PrependInt8Slot(slot, field, 0)
    return builder.EndObject()
