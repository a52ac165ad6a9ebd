"""`leafbit export`."""

from pathlib import Path
from typing import Annotated

import typer

from leafbit.cli import share
from leafbit.errors import LeafbitError


def export(
    source: Annotated[str, typer.Argument(help="A run folder, an .onnx file or a bundled name.")],
    out: Annotated[Path, typer.Option(help="The folder for the files.")],
    data: Annotated[Path | None, typer.Option(help="Photos to calibrate and verify with.")] = None,
    precision: Annotated[
        list[str] | None,
        typer.Option(help="fp32, fp16, int8 or binary; repeatable. [default: int8, and binary]"),
    ] = None,
    labels: Annotated[Path | None, typer.Option(help="A label a line, in output order.")] = None,
    mean: Annotated[str | None, typer.Option(help="R,G,B on a 0-1 scale, as in training.")] = None,
    std: Annotated[str | None, typer.Option(help="R,G,B on a 0-1 scale, as in training.")] = None,
    max_loss: Annotated[float, typer.Option(min=0, help="Points of top-1 that may be lost.")] = 1.0,
    min_agreement: Annotated[
        float, typer.Option(parser=share, metavar="SHARE", help="For photos without labels.")
    ] = 0.95,
    calibration_photos: Annotated[
        int | None, typer.Option(min=1, help="[default: 100, and at least one a class]")
    ] = None,
) -> None:
    """Convert a model to .tflite files, and verify each."""
    from leafbit.data.dataset import find_unlabelled
    from leafbit_export import pipeline
    from leafbit_export.source import Description, load_source
    from leafbit_export.verification import Gate

    loaded = load_source(source, Description(labels, _numbers("mean", mean), _numbers("std", std)))
    photos, gate = find_unlabelled(data) if data else None, Gate(max_loss, min_agreement)
    for file in pipeline.export(loaded, out, precision or (), photos, gate, calibration_photos):
        print(file)


def _numbers(option: str, text: str | None) -> list[float] | None:
    try:
        return None if text is None else [float(part) for part in text.split(",")]
    except ValueError as error:
        raise LeafbitError(f"--{option} takes numbers like 0.5,0.5,0.5, not {text}.") from error
