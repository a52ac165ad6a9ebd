"""`leafbit eval`, and `run` and `demo`, which end with it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leafbit.cli import report, share
from leafbit.data.commands import Data
from leafbit.errors import LeafbitError
from leafbit.progress import note
from leafbit_train import commands as training

if TYPE_CHECKING:
    from leafbit.data.dataset import Sample


def _bytes(text: str) -> float:
    if not (match := re.fullmatch(r"([\d.]+) *(B|KB|MB)", text.upper())):
        raise typer.BadParameter(f"{text} needs a unit, as in 300KB or 6MB.")
    return float(match[1]) * {"B": 1, "KB": 1e3, "MB": 1e6}[match[2]]


Targets = Annotated[
    list[str] | None,
    typer.Option(
        "--target",
        help="pytorch, pytorch-cuda, onnxruntime, litert, litert-stock, litert-arm64, tensorflow, "
        "tflite-runtime or adb; repeatable. [default: pytorch, onnxruntime and litert]",
    ),
]
MaxLatency = Annotated[float | None, typer.Option(min=0, help="Of the file to ship, in ms.")]
MaxSize = Annotated[
    float | None, typer.Option(parser=_bytes, metavar="SIZE", help="Such as 300KB or 6MB.")
]
MinAccuracy = Annotated[
    float | None, typer.Option(parser=share, metavar="SHARE", help="Top-1, such as 0.97 or 97%.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON in place of the table.")]


def evaluate(
    models: Annotated[list[str], typer.Argument(help="Model files, run folders or bundled names.")],
    data: Annotated[list[Path], typer.Option(help="Labelled photos; repeatable.")],
    targets: Targets = None,
    out: Annotated[Path | None, typer.Option(help="A folder for the report, JSON and CSV.")] = None,
    threads: Annotated[int, typer.Option(min=1, max=256, help="For each runtime.")] = 1,
    max_latency: MaxLatency = None,
    max_size: MaxSize = None,
    min_accuracy: MinAccuracy = None,
    as_json: AsJson = False,
) -> None:
    """Compare accuracy, size and latency, and say which file to ship."""
    from leafbit.data.dataset import distinct, find_dataset

    dataset, samples = find_dataset(*data), []
    for number, source in enumerate(distinct(data)):
        test, val, train = (
            [sample for sample in split if sample.source == number]
            for split in (dataset.test, dataset.val, dataset.train)
        )
        if val and not test:
            note(f"{source} has no test split, so its validation split is used.")
        samples += test or val or train
    limits = max_latency, max_size, min_accuracy
    _compare(models, _by_source(data, samples), out, targets, threads, limits, as_json)


def run(
    data: Data,
    out: Annotated[Path, typer.Option(help="The folder for the run, its files and the report.")],
    model: training.Model = None,
    recipe: training.RecipeName = None,
    optimizer: training.Optimizer = None,
    epochs: training.Epochs = None,
    size: training.Size = None,
    lr: training.Rate = None,
    masks: training.Masks = None,
    not_leaves: training.NotLeaves = None,
    quantize: training.Quantize = False,
    targets: Targets = None,
    max_latency: MaxLatency = None,
    max_size: MaxSize = None,
    min_accuracy: MinAccuracy = None,
    as_json: AsJson = False,
) -> None:
    """Train, export and evaluate: from labelled photos to a table and a report."""
    from leafbit.data.splits import with_split
    from leafbit.errors import choose
    from leafbit_eval.targets import TARGETS
    from leafbit_export.pipeline import export
    from leafbit_export.source import load_source

    for target in targets or ():
        choose("target", target, TARGETS)
    flags = {"model": model, "optimizer": optimizer, "epochs": epochs, "size": size, "lr": lr}
    layers = "int8" if quantize else None
    job = training.make_job(data, recipe, masks, not_leaves, None, layers=layers, **flags)
    dataset = with_split(with_split(job.dataset, "test", job.recipe.seed), "val", job.recipe.seed)
    if not dataset.test:
        raise LeafbitError("There are too few distinct photos to hold any out. Add more.")

    from leafbit_train.training import train

    if train(replace(job, dataset=dataset), out):
        files = export(load_source(out), out, data=dataset)
        note("\n".join(map(str, files)))
        limits = max_latency, max_size, min_accuracy
        sets = _by_source(data, dataset.test)
        _compare([file.path for file in files], sets, out, targets, 1, limits, as_json)


def demo(
    out: Annotated[Path, typer.Option(help="The folder for the files.")] = Path("leafbit-demo"),
) -> None:
    """Export the bundled models, verify and time them, and write a report. Needs no photos."""
    from leafbit.resources import bundled
    from leafbit_export.pipeline import export
    from leafbit_export.source import load_source

    files = [file for name in bundled() for file in export(load_source(name), out)]
    note("\n".join(map(str, files)))
    _compare([file.path for file in files], {}, out)


def _by_source(sources: list[Path], samples: list["Sample"]) -> dict[str, list["Sample"]]:
    """Under each source's name, or its path where names repeat."""
    from leafbit.data.dataset import distinct

    sources = distinct(sources)
    names = [source.resolve().name for source in sources]
    keys = [n if names.count(n) == 1 else str(s) for n, s in zip(names, sources, strict=True)]
    sets: dict[str, list[Sample]] = {}
    for sample in samples:
        sets.setdefault(keys[sample.source], []).append(sample)
    return sets


def _compare(
    models: Sequence[str | Path],
    data: Mapping[str, Sequence["Sample"]],
    out: Path | None,
    targets: Sequence[str] | None = None,
    threads: int = 1,
    limits: Sequence[float | None] = (),
    as_json: bool = False,
) -> None:
    """Prints the results, and fails if a target did or if no file is within the limits."""
    from leafbit.atomic import check_output_folder, write_files
    from leafbit_eval import harness, tables
    from leafbit_eval.choice import Limits, choose_file
    from leafbit_eval.models import find_models

    if out:
        check_output_folder(out)
    results = harness.evaluate(find_models(models), data, targets or (), threads)
    choice = choose_file(results, Limits(*limits))
    document = tables.as_json(results, choice)
    print(document if as_json else f"{tables.as_text(results)}\n\n{choice.sentence}")
    for remark in tables.remarks(results):
        note(remark)
    if out:
        from leafbit_eval.report import report as page

        files = {"report.html": page(results, choice), "results.json": document.encode()}
        write_files(
            {out / name: body for name, body in (files | tables.csv_files(results)).items()}
        )
        note(f"The report is {out / 'report.html'}")
    if not choice.model and Limits(*limits) != Limits():
        report(choice.sentence)
        raise typer.Exit(1)
    if any(row.error for row in results):
        raise typer.Exit(1)
