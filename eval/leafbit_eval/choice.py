"""Chooses the file to ship."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from leafbit_eval.harness import Result
from leafbit_eval.models import TFLITE, Model

# Half a point is within the noise of a test on a few thousand photos, so speed decides there.
AS_ACCURATE = 0.005


@dataclass(frozen=True)
class Limits:
    max_latency_ms: float | None = None
    max_bytes: float | None = None
    min_top1: float | None = None


@dataclass(frozen=True)
class Choice:
    model: Model | None
    sentence: str


@dataclass(frozen=True)
class _Offer:
    """A file with its lowest accuracy on any target and photos, and its time on the best guide."""

    model: Model
    top1: float | None
    timed: Result

    @property
    def ms(self) -> float:
        return self.timed.speed.p50_ms or math.inf

    def faults(self, limits: Limits) -> list[str]:
        faults = []
        if limits.max_latency_ms is not None and self.ms > limits.max_latency_ms:
            faults.append(f"takes {self.ms:.3g} ms" if self.ms < math.inf else "was not timed")
        if limits.max_bytes is not None and self.model.size > limits.max_bytes:
            faults.append(f"is {self.model.size / 1000:,.0f} KB")
        if limits.min_top1 is not None and (self.top1 or 0) < limits.min_top1:
            faults.append(f"reaches {self.top1 or 0:.2%}")
        return faults


def choose_file(results: Sequence[Result], limits: Limits) -> Choice:
    """Within the limits, the fastest of the files that are about as accurate as the best."""
    offers = _offers(results)
    if not offers:
        return Choice(None, "There is nothing to ship, as no .tflite file ran.")
    fitting = [offer for offer in offers if not offer.faults(limits)]
    if not fitting:
        faults = "; ".join(f"{o.model.name} {' and '.join(o.faults(limits))}" for o in offers)
        return Choice(None, f"No file is within the limits: {faults}.")
    top = max(offer.top1 or 0 for offer in fitting)
    close = [offer for offer in fitting if (offer.top1 or 0) >= top - AS_ACCURATE]
    best = min(close, key=lambda offer: (offer.ms, offer.model.size))
    facts = f"{best.model.size / 1000:,.0f} KB"
    if best.ms < math.inf:
        facts += f" and {best.ms:.3g} ms on {best.timed.target}"
    if best.top1 is None:
        sentence = f"{best.model.name} is the fastest file, at {facts}; accuracy was not measured."
        return Choice(best.model, sentence)
    names = list(dict.fromkeys(row.data for row in results))
    photos = names[0] if len(names) == 1 else "the hardest photo set"
    return Choice(
        best.model, f"Ship {best.model.name}: {best.top1:.1%} top-1 on {photos}, {facts}."
    )


def _offers(results: Sequence[Result]) -> list[_Offer]:
    by_name: dict[str, list[Result]] = {}
    for row in results:
        if row.model.kind in TFLITE and not row.error:
            by_name.setdefault(row.model.name, []).append(row)
    return [
        _Offer(
            rows[0].model,
            min((row.accuracy.top1 for row in rows if row.accuracy), default=None),
            min(rows, key=lambda row: (not row.speed.p50_ms, row.target != "adb")),
        )
        for rows in by_name.values()
    ]
