"""`leafbit predict`. Commands import their work when they run, to keep `--help` quick."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from leafbit.cli import report
from leafbit.errors import LeafbitError


def predict(
    model: Annotated[str, typer.Argument(help="A .tflite file or a bundled model's name.")],
    photos: Annotated[list[Path], typer.Argument(help="Photos, or folders of them.")],
    crop: Annotated[str | None, typer.Option(help="Consider only this crop's classes.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON a photo.")] = False,
) -> None:
    """Diagnose photos."""
    from leafbit.classifier import Classifier
    from leafbit.dataset import find_photos
    from leafbit.photos import try_photos

    classifier = Classifier(model)
    paths = []
    for given in photos:
        found = list(find_photos(given)) if given.is_dir() else [given]
        if not found:
            raise LeafbitError(f"{given} holds no photos. Check the path.")
        paths += found

    failed = False
    for path, pixels in zip(paths, try_photos(paths, classifier.card), strict=True):
        if isinstance(pixels, LeafbitError):
            report(str(pixels))
            failed = True
            continue
        result = classifier.diagnose(pixels, crop, str(path))
        if as_json:
            print(json.dumps(asdict(result)))
        else:
            answer = f"{result.name} ({result.confidence:.0%})" if result.label else result.reason
            print(f"{typer.format_filename(path)}: {answer}")
    raise typer.Exit(int(failed))
