"""`leafbit eval`, and `run` and `demo`, which end with it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from leafbit.cli import PATH, report, share, together
from leafbit.errors import LeafbitError
from leafbit.progress import note
from leafbit_train.commands import job_options, make_job

if TYPE_CHECKING:
    from leafbit.data.dataset import Sample


def _size(text: str) -> float:
    if not (match := re.fullmatch(r"([\d.]+) *(B|KB|MB)", text.upper())):
        raise ValueError(f"{text} needs a unit, as in 300KB or 6MB.")
    return float(match[1]) * {"B": 1, "KB": 1e3, "MB": 1e6}[match[2]]


_comparison_options = together(
    click.option(
        "--target",
        "targets",
        multiple=True,
        show_default="pytorch, onnxruntime and litert",
        help="pytorch, pytorch-cuda, onnxruntime, litert, litert-stock, litert-arm64, tensorflow, "
        "tflite-runtime or adb; repeatable.",
    ),
    click.option("--max-latency", type=click.FloatRange(0), help="Of the file to ship, in ms."),
    click.option("--max-size", type=_size, metavar="SIZE", help="Such as 300KB or 6MB."),
    click.option("--min-accuracy", type=share, help="Top-1, such as 0.97 or 97%."),
    click.option("--json", "as_json", is_flag=True, help="Print JSON in place of the table."),
)


@click.command("eval")
@click.argument("models", nargs=-1, required=True, help="Files, run folders or bundled names.")
@click.option("--data", type=PATH, multiple=True, required=True, help="Test photos; repeatable.")
@click.option("--out", type=PATH, help="A folder for the report, JSON and CSV.")
@click.option("--threads", type=click.IntRange(1, 256), default=1, help="For each runtime.")
@_comparison_options
def evaluate(models: list[str], data: list[Path], **options: Any) -> int:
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
    return _compare(models, _by_source(data, samples), **options)


@click.command()
@job_options
@_comparison_options
def run(
    data: list[Path],
    out: Path,
    targets: list[str],
    max_latency: float | None,
    max_size: float | None,
    min_accuracy: float | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Train, export and evaluate, and write a report."""
    from leafbit.data.splits import with_split
    from leafbit.errors import choose
    from leafbit_eval.targets import TARGETS
    from leafbit_export.pipeline import export
    from leafbit_export.source import load_source

    for target in targets:
        choose("target", target, TARGETS)
    job = make_job(data, **options)
    dataset = with_split(with_split(job.dataset, "test", job.recipe.seed), "val", job.recipe.seed)
    if not dataset.test:
        raise LeafbitError("There are too few distinct photos to hold any out. Add more.")

    from leafbit_train.training import train

    if not train(replace(job, dataset=dataset), out):
        return 0  # Under torchrun, the first process does the rest.
    files = export(load_source(out), out, data=dataset)
    note("\n".join(map(str, files)))
    paths, sets = [file.path for file in files], _by_source(data, dataset.test)
    return _compare(paths, sets, out, targets, max_latency, max_size, min_accuracy, as_json)


@click.command()
@click.option("--out", type=PATH, default="leafbit-demo", help="The folder for the files.")
def demo(out: Path) -> int:
    """Export, verify and time the bundled models. Needs no photos."""
    from leafbit.resources import bundled
    from leafbit_export.pipeline import export
    from leafbit_export.source import load_source

    files = [file for run in bundled().values() for file in export(load_source(run), out)]
    note("\n".join(map(str, files)))
    return _compare([file.path for file in files], {}, out)


def _by_source(sources: list[Path], samples: list[Sample]) -> dict[str, list[Sample]]:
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
    data: Mapping[str, Sequence[Sample]],
    out: Path | None,
    targets: Sequence[str] = (),
    max_latency: float | None = None,
    max_size: float | None = None,
    min_accuracy: float | None = None,
    as_json: bool = False,
    threads: int = 1,
) -> int:
    """Prints the results. The status is 1 if a target failed or no file is within the limits."""
    from leafbit.atomic import check_output_folder, write_files
    from leafbit_eval import harness, tables
    from leafbit_eval.choice import Limits, choose_file
    from leafbit_eval.models import find_models

    if out:
        check_output_folder(out)
    results = harness.evaluate(find_models(models), data, targets, threads)
    limits = Limits(max_latency, max_size, min_accuracy)
    choice = choose_file(results, limits)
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
    if not choice.model and limits != Limits():
        report(choice.sentence)
        return 1
    return int(any(row.error for row in results))
