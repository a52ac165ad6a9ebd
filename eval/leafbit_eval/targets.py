"""The places where a model can run."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from leafbit.errors import LeafbitError, require_extra
from leafbit.litert import kernels
from leafbit.machine import cpu_name
from leafbit.programs import call
from leafbit.resources import delegate_path
from leafbit_eval.adb import Phone
from leafbit_eval.measurement import SECONDS, Job, Speed, Target
from leafbit_eval.models import TFLITE


@dataclass(frozen=True)
class Python:
    """An interpreter for `worker.py`."""

    command: tuple[str, ...] = (sys.executable,)
    environment: dict[str, str] = field(default_factory=dict)
    delegate: Path = field(default_factory=delegate_path)
    emulates: str | None = None


@dataclass(frozen=True)
class Worker:
    kinds: tuple[str, ...]
    package: str
    runtime: tuple[str, ...]  # A function of `worker.py`, and its arguments.
    find_python: Callable[[], Python] = Python

    def run(self, job: Job) -> Speed:
        python, card, binary = self.find_python(), job.model.card, job.model.kind == "binary"
        orders, report = job.outputs.with_suffix(".job"), job.outputs.with_suffix(".report")
        settings = {
            "runtime": self.runtime,
            "package": self.package,
            "model": job.model.path,
            "delegate": python.delegate if binary else None,
            "shape": (card.height, card.width, 3),
            "inputs": job.inputs,
            "outputs": job.outputs,
            "report": report,
            "threads": job.threads,
            "seconds": 0 if python.emulates else SECONDS,
        }
        orders.write_text(json.dumps(settings, default=str))
        script = Path(__file__).with_name("worker.py")
        # -P keeps this package's modules from hiding others of the same name.
        call(*python.command, "-P", script, orders, env=os.environ | python.environment)
        kernel = ("neon" if python.emulates else kernels()[0]) if binary else None
        machine = {"cpu": python.emulates or cpu_name(), "kernel": kernel}
        return Speed.from_report(json.loads(report.read_text()) | machine)


def _with_extra(package: str, extra: str) -> Python:
    require_extra("It", package, extra)
    return Python()


def _tensorflow() -> Python:
    python = os.environ.get("LEAFBIT_TENSORFLOW")
    return Python((python,)) if python else _with_extra("tensorflow", "tensorflow")


def _tflite_runtime() -> Python:
    if python := os.environ.get("LEAFBIT_TFLITE_RUNTIME"):
        return Python((python,))
    raise LeafbitError(
        "It needs Python 3.11 and NumPy 1. Run: python3.11 -m venv DIR; "
        "DIR/bin/pip install tflite-runtime 'numpy<2'; export LEAFBIT_TFLITE_RUNTIME=DIR/bin/python"
    )


def arm64_python() -> Python:
    root, qemu = os.environ.get("LEAFBIT_ARM64"), shutil.which("qemu-aarch64")
    if not (root and qemu):
        raise LeafbitError(
            "It needs qemu-user and an ARM system. In leafbit's source folder, run "
            "`make build/arm64`, and set LEAFBIT_ARM64 to that folder."
        )
    system = Path(root).resolve()
    return Python(
        (qemu, "-L", str(system), "-cpu", "cortex-a53", f"{system}/usr/bin/python3"),
        {"PYTHONHOME": f"{system}/usr", "PYTHONPATH": f"{system}/packages"},
        system / delegate_path().name,
        emulates="Cortex-A53 under qemu",
    )


_LITERT = "tflite", "ai_edge_litert.interpreter", "Interpreter", "load_delegate"
_TENSORFLOW = "tflite", "tensorflow", "lite.Interpreter", "lite.experimental.load_delegate"
_TFLITE_RUNTIME = "tflite", "tflite_runtime.interpreter", "Interpreter", "load_delegate"
_TORCH = partial(_with_extra, "torch", "train")

TARGETS: dict[str, Target] = {
    "pytorch": Worker(("checkpoint",), "torch", ("pytorch", "cpu"), _TORCH),
    "pytorch-cuda": Worker(("checkpoint",), "torch", ("pytorch", "cuda"), _TORCH),
    "onnxruntime": Worker(("onnx",), "onnxruntime", ("onnxruntime",)),
    "litert": Worker(TFLITE, "ai_edge_litert", _LITERT),
    "litert-stock": Worker(("builtin",), "ai_edge_litert", _LITERT),
    "litert-arm64": Worker(TFLITE, "ai_edge_litert", _LITERT, arm64_python),
    "tensorflow": Worker(TFLITE, "tensorflow", _TENSORFLOW, _tensorflow),
    "tflite-runtime": Worker(TFLITE, "tflite_runtime", _TFLITE_RUNTIME, _tflite_runtime),
    "adb": Phone(),
}


def default_targets() -> list[str]:
    return ["pytorch"] * bool(find_spec("torch")) + ["onnxruntime", "litert"]
