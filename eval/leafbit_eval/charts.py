"""The report's charts, as SVG."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter

from leafbit.data.dataset import label_indices
from leafbit_eval.harness import Result

_MARKERS = "osD^vP*X"
_STYLE = {
    "text.parse_math": False,  # A dollar sign in a file's name is no formula.
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.3,
}


@rc_context(_STYLE)  # type: ignore[arg-type]
def accuracy_against_latency(rows: Sequence[Result]) -> bytes:
    axes = _axes("Median latency, ms", "Top-1, with its 95% interval")
    for number, row in enumerate(rows):
        assert row.accuracy and row.speed.p50_ms
        top1 = row.accuracy.top1
        reach = [[max(0, top1 - row.accuracy.top1_low)], [max(0, row.accuracy.top1_high - top1)]]
        marker = _MARKERS[number % len(_MARKERS)]
        axes.errorbar(row.speed.p50_ms, top1, reach, fmt=marker, markersize=8, capsize=3)
    axes.set_xscale("log")
    axes.margins(0.15)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    return _svg(axes, axes.containers, [f"{row.model.name}, {row.target}" for row in rows])


@rc_context(_STYLE)  # type: ignore[arg-type]
def latencies(rows: Sequence[Result]) -> bytes:
    axes = _axes("Median latency, ms", "")
    bars = [axes.barh(-number, row.speed.p50_ms or 0) for number, row in enumerate(rows)]
    axes.set_yticks([])
    return _svg(axes, bars, [f"{row.model.name}, {row.target}" for row in rows])


@rc_context(_STYLE)  # type: ignore[arg-type]
def accuracy_against_share(rows: Sequence[Result]) -> bytes:
    """What a stricter or a laxer rule for declining would give. A dot marks the card's rule."""
    axes, lines = _axes("Share of the photos answered, surest first", "Top-1 among them"), []
    for row in rows:
        assert row.accuracy and row.probabilities is not None
        right = row.probabilities.argmax(1) == label_indices(row.samples, row.model.card.labels)
        answered = np.arange(1, len(right) + 1)
        top1 = right[np.argsort(-row.probabilities.max(1), kind="stable")].cumsum() / answered
        shown = slice(len(right) // 20, None)  # The first few photos give only noise.
        lines += axes.plot(answered[shown] / len(right), top1[shown])
        if row.accuracy.top1_answered is not None:
            rule = 1 - row.accuracy.declined, row.accuracy.top1_answered
            axes.plot(*rule, "o", color=lines[-1].get_color())
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    return _svg(axes, lines, [row.model.name for row in rows])


def _axes(across: str, up: str) -> Axes:
    axes = Figure((4.8, 3.0)).add_subplot(xlabel=across, ylabel=up, axisbelow=True)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return axes


def _svg(axes: Axes, series: Sequence[Any], names: Sequence[str]) -> bytes:
    # The space keeps a name that starts with an underscore from being hidden.
    labels = [" " + name.encode(errors="replace").decode() for name in names]
    axes.legend(series, labels, loc="upper left", bbox_to_anchor=(0, -0.2), frameon=False)
    file = io.BytesIO()
    axes.figure.figure.savefig(file, format="svg", bbox_inches="tight", metadata={"Date": None})
    return file.getvalue()
