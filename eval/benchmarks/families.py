"""Fits pretrained ImageNet networks to leaves, as sources for the export benchmarks.

Only the classifier is fitted, so each network keeps the ranges that make it hard to quantize.
"""

from pathlib import Path
from typing import Any

import numpy as np
import timm
import torch
import typer
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from leafbit.card import Card
from leafbit.data.dataset import find_dataset, label_indices
from leafbit.data.splits import spread
from leafbit.photos import read_photos
from leafbit_train.inference import normalize
from leafbit_train.place import joined

FAMILIES = (
    "mobilenetv3_small_100.lamb_in1k",
    "mobilenetv4_conv_small.e2400_r224_in1k",
    "efficientnet_b0.ra_in1k",
    "mobilenetv2_100.ra_in1k",
    "mobilenetv3_large_100.ra_in1k",
    "resnet18.a1_in1k",
    "densenet121.ra_in1k",
    "resnet50.a1_in1k",
    "efficientnet_lite0.ra_in1k",
)
NAMES = [family.partition(".")[0] for family in FAMILIES]
SIZE = 160
PHOTOS = 1020


def main(data: Path, work: Path) -> None:
    """Writes WORK/NAME.onnx, NAME.safetensors and NAME.json (the card) for each family."""
    samples = spread(find_dataset(data).train)[:PHOTOS]
    labels = sorted({sample.label for sample in samples})
    classes = torch.tensor(label_indices(samples, labels))
    work.mkdir(parents=True, exist_ok=True)
    (work / "labels.txt").write_text("\n".join(labels), encoding="utf-8")
    for family in FAMILIES:
        stem = work / family.partition(".")[0]
        if stem.with_suffix(".onnx").exists():
            continue
        network: Any = timm.create_model(family, pretrained=True, num_classes=0).eval()
        mean, std = (network.pretrained_cfg[key] for key in ("mean", "std"))
        card = Card.for_labels(labels, height=SIZE, width=SIZE, mean=mean, std=std)
        photos = torch.from_numpy(np.stack(list(read_photos((s.path for s in samples), card))))
        with torch.no_grad():
            features = torch.cat([network(normalize(batch, card)) for batch in photos.split(8)])
        network.reset_classifier(len(labels))
        network.get_classifier().load_state_dict(_fit(features, classes))
        save_file(network.state_dict(), stem.with_suffix(".safetensors"))
        stem.with_suffix(".json").write_text(card.to_json(), encoding="utf-8")
        example = (torch.zeros(1, 3, SIZE, SIZE),)
        torch.onnx.export(network.eval(), example, stem.with_suffix(".onnx"), verbose=False)


def fitted(work: Path, name: str) -> tuple[nn.Module, Card]:
    card = Card.from_json((work / f"{name}.json").read_bytes())
    network = timm.create_model(name, num_classes=len(card.labels)).eval()
    network.load_state_dict(load_file(work / f"{name}.safetensors"))
    return network, card


def _fit(features: Tensor, classes: Tensor) -> dict[str, Tensor]:
    """Logistic regression with a weak L2 penalty."""
    centre = features.mean(0)
    size = (features - centre).std()
    linear = nn.Linear(features.shape[1], int(classes.max()) + 1)
    nn.init.zeros_(linear.weight)
    nn.init.zeros_(linear.bias)
    optimizer = torch.optim.LBFGS(linear.parameters(), max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        value = nn.functional.cross_entropy(linear((features - centre) / size), classes)
        value = value + 1e-3 * linear.weight.square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    weight = linear.weight.detach() / size
    return {"weight": weight, "bias": linear.bias.detach() - weight @ centre}


if __name__ == "__main__":
    with joined():
        typer.run(main)
