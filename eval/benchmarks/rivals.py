"""leaf-binary beside ordinary networks that learned the same photos, each in its fastest form."""

import tempfile
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from matplotlib.figure import Figure
from torch import nn

from benchmarks.runtimes import Form, forms
from benchmarks.timing import heading, interleaved, row
from leafbit.card import Card
from leafbit.data.dataset import Sample, find_dataset, label_indices
from leafbit.machine import cpu_name
from leafbit.photos import read_photos
from leafbit_export.source import Source, load_source
from leafbit_train.layers import ConvNorm, Sign, fixed
from leafbit_train.networks import build_network
from leafbit_train.onnx_file import to_onnx
from leafbit_train.quantizers import Int8

OURS, TWIN = "leaf-binary", "plain-twin"


def plain_twin(card: Card, folder: Path) -> Source:
    """Our network with ordinary convolutions. It is timed but not trained."""
    network = build_network(card.provenance["recipe"]["model"], len(card.labels))
    for parent in list(network.modules()):
        for name, child in list(parent._modules.items()):  # A grid may be there twice.
            if isinstance(child, ConvNorm):
                setattr(parent, name, nn.Sequential(child.conv, child.norm))
            elif isinstance(child, nn.Linear):
                child.reset_parameters()
            elif isinstance(child, Int8 | Sign):
                setattr(parent, name, nn.Identity())
    (folder / f"{TWIN}.onnx").write_bytes(to_onnx(fixed(network), card))
    return load_source(folder / f"{TWIN}.onnx")


def top1(rivals: dict[str, Form], card: Card, test: list[Sample]) -> float:
    """That of the best form. A form that is far from it has been converted wrongly."""
    photos = read_photos((sample.path for sample in test), card)
    answers = [[(f.answer(p) * card.is_class).argmax() for f in rivals.values()] for p in photos]
    scores = (np.transpose(answers) == label_indices(test, card.labels)).mean(1)
    for name, score in zip(rivals, scores, strict=True):
        assert "fp32" not in name or score > scores.max() - 0.01, name
    return float(scores.max())


def main(
    data: Path,
    runs: Annotated[list[Path], typer.Argument(help="Folders from `leafbit train`.")],
    picture: Path = Path("rivals.png"),
) -> None:
    dataset, ours = find_dataset(data), load_source(OURS)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        trained = [ours, *map(load_source, runs)]
        timed = [*trained, plain_twin(ours.card, folder)]
        networks = {s.name: dict(forms(s, dataset, folder / s.name)) for s in timed}
    scores = {s.name: top1(networks[s.name], s.card, dataset.test) for s in trained}
    (photo,) = read_photos([dataset.test[0].path], ours.card)
    for form in networks[TWIN].values():  # It is not scored, and a form repeats its last photo.
        form.answer(photo)
    every = {f"{n}/{kind}": f.repeat for n, kinds in networks.items() for kind, f in kinds.items()}
    times = interleaved(every, 0.3)
    fastest = {n: min(times[f"{n}/{kind}"].ms for kind in kinds) for n, kinds in networks.items()}

    print(f"{cpu_name()}, one thread, ms\n")
    heading("", *networks)
    row("Top-1", *(f"{scores[name]:.2%}" if name in scores else "" for name in networks))
    for kind in dict.fromkeys(kind for kinds in networks.values() for kind in kinds):
        row(kind, *(times.get(f"{name}/{kind}", "") for name in networks))
    row("Fastest, over ours", *(f"{ms / fastest[OURS]:.1f}x" for ms in fastest.values()))
    plot(scores, fastest).savefig(picture)


def plot(scores: dict[str, float], times: dict[str, float]) -> Figure:
    figure = Figure((7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, score in scores.items():
        point = times[name], 100 * score
        axes.plot(*point, "o", color="tab:green" if name == OURS else "tab:gray")
        axes.annotate(name, point, (0, 7), textcoords="offset points", ha="center")
    axes.axhspan(100 * scores[OURS] - 0.5, 100 * scores[OURS] + 0.5, color="tab:green", alpha=0.1)
    axes.margins(0.2)
    axes.set(xlim=0, xlabel="Latency in the fastest runtime, ms", ylabel="Top-1, %")
    axes.set_title("The band is within half a point of leaf-binary", size=10)
    axes.grid(alpha=0.3)
    return figure


if __name__ == "__main__":
    typer.run(main)
