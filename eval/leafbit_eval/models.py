"""Finds the files that a MODEL argument stands for."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from leafbit.card import Card
from leafbit.errors import LeafbitError
from leafbit.litert import BINARY_OP
from leafbit.model_file import read_model
from leafbit.resources import CHECKPOINT, ONNX, locate
from leafbit_export.source import card_of, read_onnx

TFLITE = ("builtin", "binary")


@dataclass(frozen=True)
class Model:
    name: str
    path: Path
    kind: str  # checkpoint, onnx, builtin or binary; the last two are .tflite files
    card: Card
    source: Path | None = None  # The ONNX file that it is compared with.

    @property
    def size(self) -> int:
        return self.path.stat().st_size


def find_models(arguments: Iterable[str | Path]) -> list[Model]:
    """Each named file and each file in a named folder, after the source that lies beside it."""
    found: dict[Path, Model] = {}
    for argument in arguments:
        path = locate(argument).resolve()
        files = sorted(path.glob("*.tflite")) or [path / ONNX] if path.is_dir() else [path]
        if not files[0].exists():
            raise LeafbitError(f"{argument} holds no model. Give a run folder or a .tflite file.")
        for file in files:
            found |= {model.path: model for model in _with_source(_read(file))}
    return [replace(model, name=_distinct_name(model, found.values())) for model in found.values()]


def _distinct_name(model: Model, models: Iterable[Model]) -> str:
    """Files of one name go by as much of their paths as tells them apart."""
    paths = [other.path for other in models if other.name == model.name]
    return os.path.relpath(model.path, os.path.commonpath(paths)) if paths[1:] else model.name


def _read(path: Path) -> Model:
    if path.suffix.lower() != ".onnx":
        file = read_model(path)
        kind = "binary" if BINARY_OP.encode() in file.content else "builtin"
        return Model(path.name, path, kind, file.card)
    if not (card := card_of(read_onnx(path))):
        raise LeafbitError(f"{path} has no model card. `leafbit export` writes a copy that has.")
    return Model(_name(path), path, "onnx", card, source=path)


def _with_source(model: Model) -> list[Model]:
    folder = model.path.parent
    exported = folder / f"{model.path.stem.rpartition('-')[0]}.onnx"
    for path in (folder / ONNX, exported) if model.kind != "onnx" else (model.path,):
        if path.is_file() and card_of(read_onnx(path)) == model.card:
            family = [_read(path), replace(model, source=path)]
            if path.name == ONNX and (checkpoint := folder / CHECKPOINT).exists():
                family.insert(
                    0, Model(_name(checkpoint), checkpoint, "checkpoint", model.card, path)
                )
            return family
    return [model]


def _name(path: Path) -> str:
    """A run's files are all named alike, so they go by their folder."""
    return path.parent.name + path.suffix if path.name in (ONNX, CHECKPOINT) else path.name
