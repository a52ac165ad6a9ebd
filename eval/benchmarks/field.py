"""How the bundled models answer and decline, on lab photos, field photos and things to decline."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.timing import heading, row
from leafbit import Classifier
from leafbit.data.dataset import find_dataset
from leafbit.data.folders import find_photos
from leafbit.resources import bundled
from leafbit_eval.metrics import wilson


def share(outcomes: list[bool]) -> str:
    low, high = wilson(sum(outcomes), len(outcomes)) if outcomes else (0, 1)
    return f"{np.mean(outcomes):.1%} ({100 * low:.1f} to {100 * high:.1f})"


def main(
    labelled: list[Path], decline: Annotated[list[Path], typer.Option(help="Photos to decline.")]
) -> None:
    columns: dict[str, list[str]] = {}
    for classifier in map(Classifier, bundled()):
        crops = dict(zip(classifier.card.labels, classifier.card.crops, strict=True))
        for folder in labelled:
            dataset = find_dataset(folder)
            test = dataset.test or dataset.train  # A folder with no splits is taken whole.
            plain = [(s.label, classifier.predict(s.path)) for s in test]
            told = [(s.label, classifier.predict(s.path, crops[s.label])) for s in test]
            figures = {
                f"top-1 on {len(test):,} photos": [d.top[0].label == truth for truth, d in plain],
                "top-1 with the crop given": [d.top[0].label == truth for truth, d in told],
                "declined": [d.label is None for _, d in plain],
                "right, of its answers": [d.label == truth for truth, d in plain if d.label],
            }
            for name, outcomes in figures.items():
                columns.setdefault(f"{folder.name}: {name}", []).append(share(outcomes))
        for folder in decline:
            declined = [classifier.predict(path).label is None for path in find_photos(folder)]
            name = f"{folder.name}: declined, of {len(declined)} photos"
            columns.setdefault(name, []).append(share(declined))
    heading("Test photos", *bundled())
    for name, cells in columns.items():
        row(name, *cells)


if __name__ == "__main__":
    typer.run(main)
