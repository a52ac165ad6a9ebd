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

# Trained this briefly, they amplify any difference in rounding.
FAMILIES = (
    "resnet18",
    "densenet121",
    "efficientnet_b0",
    "mobilenetv3_small_100",
    "mobilenetv4_conv_small",
)
STEPS = 40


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
def family_files(tmp_path_factory, photos):
    """Networks that are trained briefly on the tinted leaves."""
    folder, dataset = tmp_path_factory.mktemp("families"), find_dataset(photos)
    images = made.normalized(list(read_photos((s.path for s in dataset.train), made.card())))
    truth = torch.tensor(label_indices(dataset.train, made.LABELS))
    for name in FAMILIES:
        torch.manual_seed(0)
        network = timm.create_model(name, num_classes=3)
        optimizer = torch.optim.Adam(network.parameters())
        for _ in range(STEPS):
            batch = torch.randperm(len(images))[:32]
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(network(images[batch]), truth[batch]).backward()
            optimizer.step()
        torch.optim.swa_utils.update_bn([images], network)
        made.onnx_file(network, folder / f"{name}.onnx")
        source = made.source(folder / f"{name}.onnx")
        export(source, folder, ["fp32", "fp16", "int8"], dataset)
    return sorted(folder.glob("*.tflite"))


def check_agreement(files, samples, target):
    rows = evaluate(find_models(files), {"test": samples}, ["litert", target])
    assert [row.error for row in rows] == [None] * 2 * len(files)
    for ours, theirs in zip(rows[::2], rows[1::2], strict=True):
        same = ours.probabilities.argmax(1) == theirs.probabilities.argmax(1)
        print(ours.model.name, theirs.speed.runtime, same.mean())
        assert same.mean() >= 0.99, ours.model.name
    return rows[1::2]


@pytest.mark.parametrize("target", ["tensorflow", "tflite-runtime"])
def test_bundled_models_agree(bundled_files, samples, target):
    """On every test photo, since a few hundred cannot tell 99.3% from 98.7%."""
    check_agreement(bundled_files, samples, target)


@pytest.mark.parametrize("target", ["tensorflow", "tflite-runtime"])
def test_float_families_agree(family_files, photos, target):
    dataset = find_dataset(photos)
    check_agreement(family_files, dataset.train + dataset.val + dataset.test, target)


def test_arm64_gives_the_same_answers_and_no_times(bundled_files, samples):
    files = [path for path in bundled_files if path.name.endswith("binary.tflite")]
    (row,) = check_agreement(files, samples[:200], "litert-arm64")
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
