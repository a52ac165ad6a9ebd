"""Exported files in other people's runtimes. `make test-compat` installs those."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
import timm
import torch

import made
from leafbit import Classifier
from leafbit.data.dataset import find_dataset, label_indices
from leafbit.data.splits import spread
from leafbit.photos import read_photos
from leafbit.resources import bundled
from leafbit_eval.harness import evaluate
from leafbit_eval.models import find_models
from leafbit_export.pipeline import export
from leafbit_export.source import load_source

FAMILIES = (
    "resnet18",
    "densenet121",
    "efficientnet_b0",
    "mobilenetv3_small_100",
    "mobilenetv4_conv_small",
)
STEPS = 40
# From gains of 1, so short a run leaves a network that any rounding flips, and export refuses it.
FIRST_GAIN = 0.3


@pytest.fixture(scope="module")
def samples(real_photos):
    return spread(find_dataset(real_photos / "plantvillage").test)


@pytest.fixture(scope="module")
def bundled_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundled")
    export(load_source("leaf-binary"), folder, ["fp32", "fp16", "binary"])
    for name in bundled():
        export(load_source(name), folder, ["int8"])
    for source in folder.glob("*.onnx"):
        source.unlink()
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def tinted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tinted")
    made.class_folders(folder / "train", 250)
    made.class_folders(folder / "val", 100, skip=1000)
    return find_dataset(folder)


@pytest.fixture(scope="module")
def family_files(tmp_path_factory, tinted):
    """Networks that are trained briefly on the tinted leaves."""
    folder = tmp_path_factory.mktemp("families")
    images = made.normalized(list(read_photos((s.path for s in tinted.train), made.card())))
    truth = torch.tensor(label_indices(tinted.train, made.LABELS))
    for name in FAMILIES:
        torch.manual_seed(0)
        network = timm.create_model(name, num_classes=3)
        for module in network.modules():
            if isinstance(module, torch.nn.BatchNorm2d):
                torch.nn.init.constant_(module.weight, FIRST_GAIN)
        optimizer = torch.optim.Adam(network.parameters())
        schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
        for _ in range(STEPS):
            batch = torch.randperm(len(images))[:32]
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(network(images[batch]), truth[batch]).backward()
            optimizer.step()
            schedule.step()
        torch.optim.swa_utils.update_bn([images[::3]], network)
        made.onnx_file(network, folder / f"{name}.onnx")
        source = made.source(folder / f"{name}.onnx")
        export(source, folder, ["fp32", "fp16", "int8"], tinted)
    return sorted(folder.glob("*.tflite"))


def check_agreement(files, samples, target):
    rows = evaluate(find_models(files), {"test": samples}, ["litert", target])
    assert [row.error for row in rows] == [None] * 2 * len(files)
    pairs = list(zip(rows[::2], rows[1::2], strict=True))
    for ours, theirs in pairs:
        same = ours.probabilities.argmax(1) == theirs.probabilities.argmax(1)
        print(ours.model.name, theirs.speed.runtime, same.mean())
        assert same.mean() >= 0.99, ours.model.name
    return pairs


@pytest.mark.parametrize("target", ["tensorflow", "tflite-runtime"])
def test_bundled_models_agree(bundled_files, samples, target):
    """On every test photo, since a few hundred cannot tell 99.3% from 98.7%."""
    check_agreement(bundled_files, samples, target)


@pytest.mark.parametrize("target", ["tensorflow", "tflite-runtime"])
def test_float_families_agree(family_files, tinted, target):
    """Easy photos keep their answer through much noise, so their logits are compared too."""
    for ours, theirs in check_agreement(family_files, tinted.val, target):
        equal = np.isclose(ours.probabilities, theirs.probabilities, 1e-3, 1e-12).all(1)
        print(ours.model.name, "equal", equal.mean())
        assert equal.mean() >= 0.9, ours.model.name


def test_arm64_gives_the_same_answers_and_no_times(bundled_files, samples):
    files = [path for path in bundled_files if path.name.endswith("binary.tflite")]
    ((_, row),) = check_agreement(files, samples[:200], "litert-arm64")
    assert (row.speed.kernel, row.speed.p50_ms) == ("neon", None)


def test_mediapipe_reads_the_labels_and_agrees(bundled_files, samples, tmp_path):
    script = Path(__file__).with_name("run_mediapipe.py")
    for path in (path for path in bundled_files if not path.name.endswith("binary.tflite")):
        classifier = Classifier(path)
        pixels = np.array(list(read_photos((s.path for s in samples[:200]), classifier.card)))
        np.save(tmp_path / "pixels.npy", pixels)
        offline = "unshare", "--map-root-user", "--net"  # It would report its use to Google.
        command = [
            *offline,
            made.ROOT / "build/mediapipe/bin/python",
            script,
            path,
            tmp_path / "pixels.npy",
        ]
        theirs = json.loads(
            subprocess.check_output(command, env=os.environ | {"MPLBACKEND": "agg"})
        )
        ours = [classifier.card.labels[classifier.model(photo).argmax()] for photo in pixels]
        assert np.mean(np.array(ours) == theirs) >= 0.99, path.name
