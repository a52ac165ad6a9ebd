"""`leafbit export`."""

from pathlib import Path

import click

from leafbit.cli import PATH, share


def _rgb(text: str) -> list[float]:
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise ValueError(f"it takes numbers like 0.5,0.5,0.5, not {text}.") from None


@click.command()
@click.argument("source", help="A run folder, an .onnx file or a bundled name.")
@click.option("--out", type=PATH, required=True, help="The folder for the files.")
@click.option("--data", type=PATH, help="Photos to calibrate and verify with.")
@click.option(
    "--precision",
    multiple=True,
    show_default="int8, and binary",
    help="fp32, fp16, int8 or binary; repeatable.",
)
@click.option("--labels", type=PATH, help="A label a line, in output order.")
@click.option("--mean", type=_rgb, metavar="R,G,B", help="On a 0-1 scale, as in training.")
@click.option("--std", type=_rgb, metavar="R,G,B", help="On a 0-1 scale, as in training.")
@click.option("--max-loss", type=click.FloatRange(0), default=1.0, help="In points of top-1.")
@click.option("--min-agreement", type=share, default=0.95, help="For photos without labels.")
@click.option(
    "--calibration-photos", type=click.IntRange(1), show_default="100, and at least one a class"
)
def export(
    source: str,
    out: Path,
    data: Path | None,
    precision: list[str],
    labels: Path | None,
    mean: list[float] | None,
    std: list[float] | None,
    max_loss: float,
    min_agreement: float,
    calibration_photos: int | None,
) -> None:
    """Convert a model to .tflite files, and verify each."""
    from leafbit.data.dataset import find_unlabelled
    from leafbit_export import pipeline
    from leafbit_export.source import Description, load_source
    from leafbit_export.verification import Gate

    loaded = load_source(source, Description(labels, mean, std))
    photos, gate = find_unlabelled(data) if data else None, Gate(max_loss, min_agreement)
    for file in pipeline.export(loaded, out, precision, photos, gate, calibration_photos):
        print(file)
