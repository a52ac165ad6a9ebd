"""`leafbit predict`. Commands import their work when they run, to keep `--help` quick."""

import gc
import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leafbit.cli import PATH, report
from leafbit.errors import LeafbitError
from leafbit.progress import note

if TYPE_CHECKING:
    from leafbit.classifier import Classifier
    from leafbit.diagnosis import Diagnosis


@click.command()
@click.argument("model", help="A .tflite file or a bundled model's name.")
@click.argument("photos", type=PATH, nargs=-1, required=True, help="Photos, or folders of them.")
@click.option("--crop", help="Consider only this crop's classes.")
@click.option("--same-plant", is_flag=True, help="Combine the photos into one diagnosis.")
@click.option("--explain", is_flag=True, help="Save pictures of where the model looked.")
@click.option("--out", type=PATH, default="leafbit-explained", help="The folder for those.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON a photo.")
def predict(
    model: str,
    photos: list[Path],
    crop: str | None,
    same_plant: bool,
    explain: bool,
    out: Path,
    as_json: bool,
) -> int:
    """Diagnose photos."""
    # The collector would search what is imported many times over, and again at the exit.
    gc.disable()
    from leafbit.classifier import Classifier
    from leafbit.diagnosis import diagnose, known_crop
    from leafbit.photos import try_photos

    gc.freeze()
    gc.enable()
    classifier, paths = Classifier(model), _expand(photos)
    crop, failed, plant = known_crop(crop, classifier.card), False, []
    names: Counter[str] = Counter()
    for path, pixels in zip(paths, try_photos(paths, classifier.card), strict=True):
        if isinstance(pixels, LeafbitError):
            report(str(pixels))
            failed = True
            continue
        reading = classifier.read(pixels)
        result = diagnose([reading], classifier.card, crop, str(path))
        if same_plant:
            plant.append(reading)
        else:
            _show(result, as_json)
        if explain:
            names[path.stem] += 1
            _explain(classifier, result, out / f"{path.stem}-explained-{names[path.stem]}.png")
    if plant:
        _show(diagnose(plant, classifier.card, crop), as_json)
    return int(failed)


def _expand(photos: list[Path]) -> list[Path]:
    from leafbit.data.folders import find_photos

    paths = []
    for given in photos:
        found = list(find_photos(given)) if given.is_dir() else [given]
        if not found:
            raise LeafbitError(f"{given} holds no photos. Check the path.")
        paths += found
    return paths


def _show(result: Diagnosis, as_json: bool) -> None:
    if as_json:
        print(json.dumps(asdict(result)))
        return
    answer = f"{result.name} ({result.confidence:.0%})" if result.label else "no answer"
    remark = result.reason or result.caveat
    subject = click.format_filename(result.photo or "The plant")
    print(f"{subject}: {answer}" + (f" [{remark}]" if remark else ""))


def _explain(classifier: Classifier, result: Diagnosis, picture: Path) -> None:
    from leafbit.atomic import write_files
    from leafbit.explanation import explain

    assert result.photo
    write_files({picture: explain(classifier, result.photo, result.top[0].label)})
    note(f"{picture} shows what speaks for {result.top[0].name}.")
