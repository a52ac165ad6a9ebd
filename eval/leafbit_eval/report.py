"""One self-contained `report.html`."""

import base64
import io
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jinja2
import numpy as np
from PIL import Image

from leafbit.data.dataset import label_indices
from leafbit.photos import read_photo
from leafbit_eval import charts
from leafbit_eval.choice import Choice
from leafbit_eval.harness import Result
from leafbit_eval.tables import TEXT_COLUMNS, grid, remarks

MISTAKES = 12
THUMBNAIL = 160
CONFUSED = 48  # A matrix of more classes is unreadable, so it keeps those with the most mistakes.


def report(results: Sequence[Result], choice: Choice) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("leafbit_eval", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    ran = [row for row in results if not row.error]
    by_data = {row.data: [other for other in ran if other.data == row.data] for row in ran}
    page = environment.get_template("report.html.jinja").render(
        choice=choice,
        remarks=remarks(results),
        table=grid(results),
        shipped=[row.model == choice.model for row in results],
        text_columns=TEXT_COLUMNS,
        sections=[_section(rows, choice) for rows in by_data.values()],
        runs=list({(row.model.name, row.target): row for row in ran}.values()),
    )
    return page.encode(errors="replace")


def _section(rows: list[Result], choice: Choice) -> dict[str, Any]:
    timed = [row for row in rows if row.speed.p50_ms]
    shown = next((row for row in rows if row.model == choice.model), rows[-1])
    if not shown.accuracy:
        return {"row": shown, "charts": {"Latency": charts.latencies(timed)} if timed else {}}
    one_each = list({row.model.name: row for row in rows}.values())
    drawn = {"Accuracy against latency": charts.accuracy_against_latency(timed)} if timed else {}
    drawn["Accuracy against share answered"] = charts.accuracy_against_share(one_each)
    return {
        "row": shown,
        "charts": drawn,
        "confusion": _confusion(shown),
        "mistakes": _mistakes(shown),
    }


def _confusion(row: Result) -> list[dict[str, Any]]:
    assert row.accuracy and row.probabilities is not None
    card, predicted = row.model.card, row.probabilities.argmax(1)
    truth = np.array(label_indices(row.samples, card.labels))
    wrong = predicted != truth
    errors = np.bincount([*truth[wrong], *predicted[wrong]], minlength=len(card.labels))
    scores = {card.labels.index(entry.label): entry for entry in row.accuracy.classes}
    kept = sorted(sorted(scores, key=lambda index: -errors[index])[:CONFUSED])
    return [
        {
            "name": card.names[index],
            "score": scores[index],
            "counts": np.bincount(predicted[truth == index], minlength=len(card.labels))[kept],
        }
        for index in kept
    ]


def _mistakes(row: Result) -> list[dict[str, Any]]:
    assert row.probabilities is not None
    card, predicted = row.model.card, row.probabilities.argmax(1)
    truth, confidence = label_indices(row.samples, card.labels), row.probabilities.max(1)
    wrong = np.flatnonzero(predicted != truth)
    mistakes = []
    for index in wrong[np.argsort(-confidence[wrong], kind="stable")[:MISTAKES]]:
        path, thumbnail = row.samples[index].path, io.BytesIO()
        pixels = read_photo(path, replace(card, height=THUMBNAIL, width=THUMBNAIL))
        Image.fromarray(pixels).save(thumbnail, "JPEG", quality=80)
        mistakes.append(
            {
                "file": path.name,
                "thumbnail": thumbnail.getvalue(),
                "said": card.names[predicted[index]],
                "confidence": confidence[index],
                "truth": card.names[truth[index]],
            }
        )
    return mistakes
