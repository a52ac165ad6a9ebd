"""What a target is given, and what it brings back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np

from leafbit_eval.models import Model

SECONDS = 1.0  # of timed runs


@dataclass(frozen=True)
class Job:
    model: Model
    inputs: Path  # uint8 [photos, height, width, 3]
    outputs: Path  # The target writes little-endian float32 [photos, labels] here.
    threads: int


@dataclass(frozen=True)
class Speed:
    """A target that is emulated leaves out its times, which would mean nothing."""

    runtime: str | None = None
    cpu: str | None = None
    kernel: str | None = None
    p50_ms: float | None = None
    p95_ms: float | None = None
    load_ms: float | None = None
    peak_bytes: int | None = None

    @classmethod
    def from_report(cls, report: dict[str, Any]) -> Self:
        if not (times := report.pop("times_ms")):
            return cls(report["runtime"], report["cpu"], report["kernel"])
        p50, p95 = np.percentile(times, [50, 95]).tolist()
        return cls(p50_ms=p50, p95_ms=p95, **report)


class Target(Protocol):
    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of model that it runs."""

    def run(self, job: Job) -> Speed:
        """Raises a LeafbitError that says how to get the target, or why it failed."""
