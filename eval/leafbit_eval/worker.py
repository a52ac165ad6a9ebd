"""Runs one model on one runtime, in a process of its own: `python worker.py JOB.json`.

It is run as a script and needs only NumPy and that runtime, so that the interpreter can be one
from another environment or for another CPU.
"""

import json
import re
import sys
import time
from collections.abc import Callable
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np

WARM_UP_SECONDS = 0.2
FEWEST_RUNS = 20

Job = dict[str, Any]
Loader = Callable[[], Callable[[Any], Any]]


def pytorch(job: Job, device: str) -> Loader:
    from leafbit_train.checkpoint import load_checkpoint
    from leafbit_train.inference import predictor

    def load() -> Callable[[Any], Any]:
        checkpoint = load_checkpoint(Path(job["model"]))
        return predictor(checkpoint.shipped(), checkpoint.card, job["threads"], device)

    return load


def onnxruntime(job: Job) -> Loader:
    from leafbit_export.onnx_runner import predictor
    from leafbit_export.source import load_source

    source = load_source(Path(job["model"]))
    return lambda: predictor(source.model.SerializeToString(), source.card, job["threads"])


def tflite(job: Job, module: str, interpreter: str, load_delegate: str) -> Loader:
    create, open_delegate = attrgetter(interpreter, load_delegate)(import_module(module))

    def load() -> Callable[[Any], Any]:
        delegates = [open_delegate(job["delegate"])] if job["delegate"] else []
        model = create(job["model"], experimental_delegates=delegates, num_threads=job["threads"])
        model.allocate_tensors()
        source, result = (
            model.get_input_details()[0]["index"],
            model.get_output_details()[0]["index"],
        )

        def predict(pixels: Any) -> Any:
            model.set_tensor(source, pixels[None])
            model.invoke()
            return model.get_tensor(result)

        return predict

    return load


RUNTIMES: dict[str, Callable[..., Loader]] = {f.__name__: f for f in (pytorch, onnxruntime, tflite)}


def main(job: Job) -> None:
    """Writes the probabilities of every input, and then the times."""
    runtime, *arguments = job["runtime"]
    load = RUNTIMES[runtime](job, *arguments)
    began = time.perf_counter()
    predict = load()
    load_ms = 1000 * (time.perf_counter() - began)

    size = int(np.prod(job["shape"]))
    with open(job["inputs"], "rb") as inputs, open(job["outputs"], "wb") as outputs:
        while photo := inputs.read(size):
            pixels = np.frombuffer(photo, np.uint8).reshape(job["shape"])
            outputs.write(predict(pixels).astype("<f4").tobytes())

    times = []
    if job["seconds"]:
        _time(predict, pixels, WARM_UP_SECONDS)
        times = _time(predict, pixels, job["seconds"])
    status = Path("/proc/self/status")  # getrusage would report the parent's peak.
    peak = re.findall(r"VmHWM:\s*(\d+)", status.read_text() if status.exists() else "")
    report = {
        "load_ms": load_ms,
        "times_ms": times,
        "peak_bytes": 1024 * int(peak[0]) if peak else None,
        "runtime": f"{job['package']} {import_module(job['package']).__version__}",
    }
    Path(job["report"]).write_text(json.dumps(report))


def _time(predict: Callable[[Any], Any], pixels: Any, seconds: float) -> list[float]:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (began := time.perf_counter()) < end or len(times) < FEWEST_RUNS:
        predict(pixels)
        times.append(1000 * (time.perf_counter() - began))
    return times


if __name__ == "__main__":
    main(json.loads(Path(sys.argv[1]).read_text()))
