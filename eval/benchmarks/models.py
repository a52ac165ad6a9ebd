"""Whole networks: binary beside int8, and `leafbit eval` beside LiteRT's timer."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch

from benchmarks.timing import heading, interleaved, row
from leafbit.card import Card
from leafbit.litert import LiteModel, kernels
from leafbit.machine import cpu_name
from leafbit.resources import bundled
from leafbit_eval.harness import evaluate
from leafbit_eval.models import find_models
from leafbit_export.pictures import grainy_leaves
from leafbit_export.pipeline import Exported, export
from leafbit_export.source import load_source
from leafbit_train.conversion import convert
from leafbit_train.grids import fit_grids, set_grids
from leafbit_train.inference import normalize
from leafbit_train.layers import fixed
from leafbit_train.networks import MEAN, STD, build_network
from leafbit_train.onnx_file import to_onnx

# Untrained, as weights make no difference to speed.
OTHERS = (
    ("mobilenetv4_conv_small", 96, "int8"),
    ("resnet18", 224, "int8"),
    ("resnet18", 224, "binary"),
)


def untrained(name: str, size: int, layers: str, folder: Path) -> Exported:
    card = Card.for_labels([*map(str, range(35))], height=size, width=size, mean=MEAN, std=STD)
    network = convert(build_network(name, len(card.labels)), layers, size)
    images = normalize(torch.tensor(np.array(grainy_leaves(4, size, size))), card)
    for module in network.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = None
            module.weight.data.fill_(1)  # timm starts a residual branch at zero.
    network(images)
    set_grids(network, fit_grids(network, [images]))
    path = folder / f"{name}-{size}px.onnx"
    path.write_bytes(to_onnx(fixed(network), card))
    return export(load_source(path), folder, [layers])[0]


def ready(file: Exported, threads: int, kernel: str | None) -> LiteModel:
    model = LiteModel(file.content, threads, kernel)
    model(grainy_leaves(1, *model.input_shape[1:3])[0])
    return model


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        ours = [file for name in bundled() for file in export(load_source(name), folder)]
        files = ours + [untrained(*other, folder) for other in OTHERS]
        models = {}
        for file in files:
            for kernel in kernels()[:-1] if file.path.stem.endswith("binary") else [None]:
                name = file.path.stem + (f", {kernel}" if kernel else "")
                models[name] = len(file.content), [ready(file, n, kernel) for n in (1, 2)]
        times = interleaved(
            {
                f"{name} {index}": model.interpreter.invoke
                for name, (_, pair) in models.items()
                for index, model in enumerate(pair)
            }
        )
        print(f"{cpu_name()}, ms\n")
        heading("File", "KB", "Partitions", "One thread", "Two threads", "Gain")
        for name, (size, (model, _)) in models.items():
            one, two = times[f"{name} 0"], times[f"{name} 1"]
            row(
                name, f"{size / 1000:,.0f}", len(model.nodes()), one, two, f"{one.ms / two.ms:.2f}x"
            )
        print()
        heading("File", "leafbit eval, ms", "litert-benchmark, ms")
        for file in (file for file in ours if file.path.stem.endswith("int8")):
            p50 = evaluate(find_models([file.path]), {}, ["litert"])[-1].speed.p50_ms
            row(file.path.stem, f"{p50:.3f}", f"{_litert_benchmark(file.path):.3f}")


def _litert_benchmark(path: Path) -> float:
    program, result = Path(sys.executable).with_name("litert-benchmark"), path.with_suffix(".json")
    options = "--num_runs=2000", "--num_threads=1", f"--result_json={result}"
    subprocess.run([program, f"--model={path}", *options], check=True, capture_output=True)
    return float(json.loads(result.read_text())["latency"]["median_ms"])


if __name__ == "__main__":
    main()
