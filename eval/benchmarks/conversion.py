"""`leafbit export` beside the other routes to int8, each from a cold start in its own process."""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import typer

from benchmarks.timing import cost, heading, interleaved, row
from leafbit.card import Card
from leafbit.data.dataset import Sample, find_dataset, label_indices
from leafbit.data.splits import spread
from leafbit.litert import LiteModel
from leafbit.machine import cores, cpu_name
from leafbit.photos import Pixels, read_photos

NAMES = "mobilenetv3_small_100,mobilenetv4_conv_small,resnet18,densenet121"
CALIBRATION, TEST = 100, 340
PEERS = Path(__file__).with_name("peers")
PATIENCE = 150  # seconds


def main(
    data: Path,
    work: Path,
    litert_torch: Path | None = None,
    onnx2tf: Path | None = None,
    only: str = NAMES,
) -> None:
    """--litert-torch and --onnx2tf are the Pythons of environments that have those tools."""
    dataset, work = find_dataset(data), work.resolve()
    train, test = spread(dataset.train), spread(dataset.test)[:TEST]
    print(f"{cpu_name()}, {cores()} core(s)\n")
    heading("Network", "Route", "Seconds", "Peak MB", "Top-1", "Latency, ms")
    for name in only.split(","):
        card = Card.from_json((work / f"{name}.json").read_text())
        with tempfile.TemporaryDirectory() as temporary:
            folder, stem = Path(temporary), work / name
            photos = read_photos((sample.path for sample in train[:CALIBRATION]), card)
            np.save(folder / "pixels.npy", np.array(list(photos), np.float32) / 255)
            ours = _ours(stem, card, data)
            # The peers verify nothing. With any loss allowed, our gate ends after 128 photos.
            brief = [*ours, "--max-loss", 100]
            routes = {"leafbit": brief, "leafbit, whole gate": ours}
            if name == NAMES.partition(",")[0]:
                routes["leafbit, ten times the photos"] = [*brief, "--calibration-photos", 1000]
            for peer, python in {"litert_torch": litert_torch, "onnx2tf": onnx2tf}.items():
                script, out = PEERS / f"with_{peer}.py", f"{name}-int8.tflite"
                if python:
                    routes[peer] = [python.absolute(), script, stem, folder / "pixels.npy", out]
            costs = {route: _convert(command, folder / route) for route, command in routes.items()}
            files = {route: folder / route / f"{name}-int8.tflite" for route in routes}
            models = {r: LiteModel(file.read_bytes()) for r, file in files.items() if file.exists()}
        top1 = {route: _top1(model, test, card) for route, model in models.items()}
        times = interleaved({route: m.interpreter.invoke for route, m in models.items()}, 1)
        for route, cells in costs.items():
            row(name, route, *cells, top1.get(route, "no file"), times.get(route, ""))


def _ours(stem: Path, card: Card, data: Path) -> list[Any]:
    mean, std = (",".join(map(str, values)) for values in (card.mean, card.std))
    return [
        *(sys.executable, "-m", "leafbit", "export", f"{stem}.onnx", "--out", "."),
        *("--labels", stem.with_name("labels.txt"), "--mean", mean, "--std", std),
        *("--data", data.resolve()),
    ]


def _convert(command: Sequence[Any], folder: Path) -> tuple[str, str]:
    folder.mkdir()
    seconds, peak = cost(["timeout", PATIENCE, *command], folder)
    return f"{seconds:.1f}" if seconds < PATIENCE else f"over {PATIENCE}", f"{peak:.0f}"


def _top1(model: LiteModel, samples: Sequence[Sample], card: Card) -> str:
    source = model.interpreter.get_input_details()[0]

    def prepared(pixels: Pixels) -> Any:
        if source["dtype"] == np.uint8:
            return pixels
        scale, zero = source["quantization"]
        codes = np.rint((pixels / 255 - card.mean) / card.std / scale) + zero
        return codes.clip(-128, 127).astype(np.int8)

    photos = read_photos((sample.path for sample in samples), card)
    answers = [model(prepared(pixels)).argmax() for pixels in photos]
    return f"{np.equal(answers, label_indices(samples, card.labels)).mean():.1%}"


if __name__ == "__main__":
    typer.run(main)
