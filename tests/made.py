"""Photos, cards and models that are made for the tests."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from PIL import Image

from leafbit.card import Card
from leafbit_export.pictures import grainy_leaves

ROOT = Path(__file__).parents[1]
TINTS = {
    "Apple___healthy": (0.6, 1.3, 0.6),
    "Tomato___Late_blight": (1.4, 0.7, 0.6),
    "Tomato___healthy": (0.6, 0.7, 1.4),
}
LABELS = list(TINTS)
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
DESCRIPTION = "--mean", "0.485,0.456,0.406", "--std", "0.229,0.224,0.225"


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def card(labels=LABELS, size=32, **settings):
    return Card.for_labels(labels, height=size, width=size, mean=MEAN, std=STD, **settings)


def class_folders(folder, each, tints=TINTS, skip=0):
    """Drawn leaves whose class is their tint."""
    leaves = iter(grainy_leaves(skip + each * len(tints), 40, 48)[skip:])
    for label, tint in tints.items():
        (folder / label).mkdir(parents=True)
        for number in range(each):
            pixels = (next(leaves) * np.array(tint)).clip(0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / label / f"{number}.png")
    return folder


def oriented(image, orientation, path):
    """Saves `image` as a camera would have that was held in one of EXIF's eight ways."""
    turns = None, "FLIP_LEFT_RIGHT", "ROTATE_180", "FLIP_TOP_BOTTOM", "TRANSPOSE", "ROTATE_90"
    turn = (*turns, "TRANSVERSE", "ROTATE_270")[orientation - 1]
    exif = Image.Exif()
    exif[0x0112] = orientation
    turned = image.transpose(Image.Transpose[turn]) if turn else image
    turned.save(path, exif=exif.tobytes(), quality=95)  # From bytes, HEIF gets its own tags too.
    return path


def normalized(pixels):
    import torch

    from leafbit_train.inference import normalize

    return normalize(torch.tensor(np.array(pixels)), card(size=pixels[0].shape[1])).contiguous()


def settled(network, size=32):
    """`network` with batch norms that fit drawn leaves, so that its answers depend on all of it."""
    import torch

    for module in network.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            torch.nn.init.uniform_(module.weight, 0.2, 1.0)
            torch.nn.init.uniform_(module.bias, 0.0, 0.5)
            module.momentum = None
    with torch.no_grad():
        network.train()(normalized(grainy_leaves(8, size, size)))
    return network.eval()


def onnx_file(network, path, size=32, dynamo=False, **options):
    """Saves `network` with a label file beside it, and returns `leafbit export`'s arguments."""
    import torch

    with warnings.catch_warnings(action="ignore"):
        example = (torch.zeros(1, 3, size, size),)
        torch.onnx.export(network.eval(), example, path, dynamo=dynamo, verbose=False, **options)
    labels = path.with_name("labels.txt")
    labels.write_text("\n".join(LABELS))
    return path, "--labels", labels, *DESCRIPTION


def source(path):
    from leafbit_export.source import Description, load_source

    return load_source(path, Description(path.with_name("labels.txt"), MEAN, STD))


def refused(result, *words):
    """Checks that a command failed with one line that has the `words`."""
    lines = [line for line in result.err.splitlines() if line.startswith("leafbit:")]
    assert result.status != 0
    assert len(lines) == 1, result.err
    assert "Traceback" not in result.err
    assert all(word in lines[0] for word in words), lines[0]


def needs(present, what):
    return pytest.mark.skipif(not present, reason=f"needs {what}")
