"""A `.tflite` as leafbit ships it: the flatbuffer, then a zip with the card and the labels."""

import hashlib
import io
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from leafbit.card import Card
from leafbit.errors import LeafbitError

LABELS = "labels.txt"
CARD = "card.json"
CHECKSUM = "flatbuffer.sha256"
GOLDEN_INPUT = "golden.png"
GOLDEN_OUTPUT = "golden.json"


@dataclass(frozen=True)
class ModelFile:
    content: bytes
    card: Card


def bundle(flatbuffer: bytes, card: Card, extras: Mapping[str, bytes]) -> bytes:
    entries = {
        LABELS: "".join(f"{label}\n" for label in card.labels).encode(),
        CARD: card.to_json().encode(),
        CHECKSUM: _checksum(flatbuffer),
        **extras,
    }
    file = io.BytesIO(flatbuffer)
    file.seek(0, io.SEEK_END)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in entries.items():
            # A bare ZipInfo is stored, as metadata readers require, and carries no time.
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def read_model(path: Path) -> ModelFile:
    with path.open("rb") as file:
        if file.read(8)[4:] != b"TFL3":
            raise LeafbitError(f"{path} is not a .tflite model. `leafbit export` writes one.")
    if path.stat().st_size > 2**31:
        raise LeafbitError(f"{path} is larger than the 2 GiB that a .tflite can be. Copy it again.")
    content = path.read_bytes()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            card, checksum = archive.read(CARD), archive.read(CHECKSUM)
            flatbuffer = content[: archive.infolist()[0].header_offset]
    except Exception as error:  # zipfile has no one exception for a damaged archive.
        raise LeafbitError(
            f"{path} has no readable model card: it is damaged, or leafbit did not write it. "
            "Copy or export it again."
        ) from error
    if checksum != _checksum(flatbuffer):
        raise LeafbitError(f"{path} has changed since it was exported. Copy or export it again.")
    return ModelFile(content, Card.from_json(card))


def _checksum(flatbuffer: bytes) -> bytes:
    return hashlib.sha256(flatbuffer).hexdigest().encode()
