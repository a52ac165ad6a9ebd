"""Results as records, and those as a text table, JSON and CSV."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from leafbit_eval.choice import Choice
from leafbit_eval.harness import Result
from leafbit_eval.metrics import Accuracy

type Record = dict[str, Any]

# The heading and the format of each column. The text table has the first eight.
COLUMNS = {
    "Model": "{model}",
    "Target": "{target}",
    "Photos": "{data}",
    "Top-1": "{top1:.2%}",
    "Agreement": "{agreement:.2%}",
    "KB": "{kilobytes:,.0f}",
    "p50 ms": "{p50_ms:.3f}",
    "p95 ms": "{p95_ms:.3f}",
    "95% interval": "{top1_low:.1%} to {top1_high:.1%}",
    "Top-3": "{top3:.1%}",
    "Macro F1": "{macro_f1:.3f}",
    "Calibration error": "{calibration_error:.3f}",
    "Declined": "{declined:.1%}",
    "Top-1 when answering": "{top1_answered:.1%}",
    "Photo to answer ms": "{photo_to_answer_ms:.2f}",
    "Load ms": "{load_ms:.1f}",
    "Peak MB": "{megabytes:,.0f}",
}
TEXT_COLUMNS = 3  # These come first, and the rest are numbers.


def record(row: Result) -> Record:
    unknown = dict.fromkeys(field.name for field in fields(Accuracy))
    return {
        "model": row.model.name,
        "target": row.target,
        "data": row.data,
        "photos": len(row.samples),
        "trained_on": row.trained_on,
        **(asdict(row.accuracy) if row.accuracy else unknown),
        "agreement": row.agreement,
        "size_bytes": row.model.size,
        "threads": row.threads,
        **asdict(row.speed),
        "photo_to_answer_ms": row.photo_to_answer_ms,
        "error": row.error,
    }


def grid(results: Sequence[Result], columns: int | None = None) -> list[list[str]]:
    """Headings, then a line of cells a result. A column with nothing in it is left out."""
    lines = [list(COLUMNS)[:columns]]
    for values in map(record, results):
        values["kilobytes"] = values["size_bytes"] / 1e3
        values["megabytes"] = values["peak_bytes"] and values["peak_bytes"] / 1e6
        known = {key: value for key, value in values.items() if value is not None}
        lines.append([_cell(COLUMNS[heading], known) for heading in lines[0]])
    filled = [column for column in zip(*lines, strict=True) if set(column[1:]) != {"-"}]
    return [list(line) for line in zip(*filled, strict=True)]


def remarks(results: Sequence[Result]) -> list[str]:
    """What a reader must know to trust the table."""
    found = [
        f"{row.target} did not run {row.model.name}. {row.error}" for row in results if row.error
    ]
    found += [
        f"At least {row.trained_on} of the photos in {row.data} were trained on, "
        "so accuracy there is overstated."
        for row in results
        if row.trained_on
    ]
    if not any(row.samples for row in results):
        found.append("Drawn leaves show only speed and agreement. Accuracy needs real photos.")
    return list(dict.fromkeys(found))


def as_text(results: Sequence[Result]) -> str:
    lines = grid(results, 8)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    sides = "<" * TEXT_COLUMNS + ">" * len(widths)
    layout = "  ".join(f"{{:{side}{width}}}" for side, width in zip(sides, widths, strict=False))
    return "\n".join(layout.format(*line) for line in lines)


def as_json(results: Sequence[Result], choice: Choice) -> str:
    ship = choice.model.name if choice.model else None
    document = {"results": [*map(record, results)], "ship": ship, "recommendation": choice.sentence}
    return json.dumps(document, indent=1)


def csv_files(results: Sequence[Result]) -> dict[str, bytes]:
    rows, classes = [*map(record, results)], []
    for row in rows:
        keys = {key: row[key] for key in ("model", "target", "data")}
        classes += [keys | scores for scores in row.pop("classes") or ()]
    return {"results.csv": _csv(rows)} | ({"classes.csv": _csv(classes)} if classes else {})


def _cell(layout: str, known: Record) -> str:
    try:
        return layout.format_map(known)
    except KeyError:
        return "-"


def _csv(rows: Sequence[Record]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows([rows[0], *([*map(_inert, row.values())] for row in rows)])
    return file.getvalue().encode("utf-8-sig", "replace")  # Without the mark, Excel misreads UTF-8.


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else value
