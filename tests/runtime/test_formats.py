"""Files as each version of each format wrote them. Their weights repeat, so they pack small."""

import lzma
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch

import made
from leafbit import Classifier, LeafbitError
from leafbit.litert import LiteModel
from leafbit_export.pipeline import export
from leafbit_export.source import load_source
from leafbit_train import DM
from leafbit_train.checkpoint import FORMAT, load_checkpoint, save_checkpoint
from leafbit_train.inference import predictor

PIXELS = (np.arange(32 * 32 * 3) * 7 % 256).astype(np.uint8).reshape(32, 32, 3)
EXPECTED = pytest.approx([0.3102, 0.3988, 0.2911], abs=1e-3)


def stored(name, folder, version=1):
    packed = Path(__file__).with_name(f"format-{version}") / f"{name}.xz"
    (folder / name).write_bytes(lzma.decompress(packed.read_bytes()))
    return folder / name


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_checkpoint(tmp_path, version):
    checkpoint = load_checkpoint(stored("checkpoint.safetensors", tmp_path, version))
    assert predictor(checkpoint.shipped(), checkpoint.card, 1)(PIXELS) == EXPECTED


def test_pools_round_as_they_did_in_training(tmp_path):
    pixels = (np.arange(56 * 56 * 3) // 40).astype(np.uint8).reshape(56, 56, 3)
    for version, expected in (3, [0.3385, 0.2876, 0.3739]), (4, [0.3648, 0.3153, 0.3199]):
        path = stored("checkpoint.safetensors", tmp_path, version)
        save_checkpoint(path, load_checkpoint(path))  # as a resumed run does
        checkpoint = load_checkpoint(path)
        answer = predictor(checkpoint.shipped(), checkpoint.card, 1)(pixels)
        assert answer == pytest.approx(expected, abs=1e-3)


def test_momentum_goes_on_from_either_format(tmp_path):
    second = load_checkpoint(stored("checkpoint.safetensors", tmp_path, 2)).optimizer
    for state in {0: {"momentum": torch.tensor([2.0])}}, second:
        weight = torch.nn.Parameter(torch.zeros(1))
        optimizer, weight.grad = DM([weight], lr=1, mu=0.9, lam=0.5), torch.ones(1)
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
        optimizer.step()
        assert weight.item() == pytest.approx(-0.1 - 0.9 * 1.5)


def test_an_onnx_file(tmp_path):
    (file,) = export(load_source(stored("model.onnx", tmp_path)), tmp_path, ["int8"])
    assert Classifier(file.path).model(PIXELS) == EXPECTED


def test_a_binary_file(tmp_path):
    classifier = Classifier(stored("model-binary.tflite", tmp_path))
    assert classifier.model(PIXELS) == EXPECTED
    assert (classifier.card.crops, classifier.card.rule.confidence) == (("a", "a", None), 0.75)


def test_a_binary_op_with_a_mix(tmp_path):
    model = LiteModel(stored("mixed-op.tflite", tmp_path, 2).read_bytes())
    codes = model(np.arange(-96, 96, 6, dtype=np.int8).reshape(1, 1, 32))
    assert codes.ravel()[:8].tolist() == [-6, 5, -1, -58, 64, 1, 6, 8]


def test_a_newer_checkpoint_is_refused_with_advice(tmp_path):
    path = stored("checkpoint.safetensors", tmp_path)
    path.write_bytes(path.read_bytes().replace(b'format\\": 1', b'format\\": 9', 1))
    with pytest.raises(LeafbitError, match="Upgrade"):
        load_checkpoint(path)


def test_a_flipped_bit_in_an_onnx_graph_gives_no_traceback(leafbit, tmp_path):
    whole = stored("model.onnx", tmp_path).read_bytes()
    nodes = sum(node.ByteSize() for node in onnx.load_from_string(whole).graph.node)
    chance, refusals = np.random.default_rng(0), 0
    for _ in range(40):
        damaged = bytearray(whole)
        damaged[chance.integers(nodes)] ^= 1 << chance.integers(8)
        (tmp_path / "model.onnx").write_bytes(damaged)
        result = leafbit("export", tmp_path / "model.onnx", "--out", tmp_path / "out")
        if result.status:  # A flip in a name that nothing refers to does no harm.
            made.refused(result)
            refusals += 1
    assert refusals > 20
