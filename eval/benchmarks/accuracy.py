"""What each family of `families.py` loses in export, on the test split."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import typer

from benchmarks.families import NAMES, fitted
from benchmarks.timing import heading, row
from leafbit.data.dataset import find_dataset, label_indices
from leafbit.data.splits import spread
from leafbit.litert import LiteModel
from leafbit.photos import read_photos
from leafbit_eval.harness import Result, evaluate
from leafbit_eval.models import find_models
from leafbit_export.pipeline import export
from leafbit_export.source import Description, load_source
from leafbit_train.inference import normalize

COMPARED = 64  # photos on which fp32 is held to PyTorch
PEERS, PEER_PHOTOS = ("tensorflow", "tflite-runtime"), 500


def main(data: Path, work: Path, only: str = "") -> None:
    dataset = find_dataset(data)
    heading(
        "Network",
        "fp32 error",
        "Float top-1",
        "int8 top-1",
        "Agreement",
        "Partitions",
        "MB",
        *PEERS,
    )
    for name in (name for name in NAMES if any(part in name for part in only.split(","))):
        network, card = fitted(work, name)
        description = Description(work / "labels.txt", card.mean, card.std)
        source = load_source(work / f"{name}.onnx", description)
        with tempfile.TemporaryDirectory() as out:
            files = export(source, Path(out), ["fp32"]) + export(source, Path(out), data=dataset)
            alone = [replace(find_models([files[1].path])[-1], source=None)]
            peers = evaluate(alone, {"": spread(dataset.test)[:PEER_PHOTOS]}, ["litert", *PEERS])
        exact, int8 = (LiteModel(file.content) for file in files)
        photos = np.array(list(read_photos((sample.path for sample in dataset.test), card)))
        real, rounded = (np.array([model(photo) for photo in photos]) for model in (exact, int8))
        some = slice(None, None, len(photos) // COMPARED)
        with torch.no_grad():
            expected = network(normalize(torch.tensor(photos[some]), card)).softmax(1).numpy()
        truth, answers = label_indices(dataset.test, card.labels), real.argmax(1)
        shares = answers == truth, rounded.argmax(1) == truth, rounded.argmax(1) == answers
        row(
            name,
            f"{np.abs(real[some] - expected).max():.0e}",
            *(f"{share.mean():.2%}" for share in shares),
            len(int8.nodes()),
            f"{len(files[1].content) / 1e6:.1f}",
            *(_agreement(peers[0], peer) for peer in peers[1:]),
        )


def _agreement(ours: Result, theirs: Result) -> str:
    if ours.probabilities is None or theirs.probabilities is None:
        return str(ours.error or theirs.error)
    return f"{np.mean(ours.probabilities.argmax(1) == theirs.probabilities.argmax(1)):.1%}"


if __name__ == "__main__":
    typer.run(main)
