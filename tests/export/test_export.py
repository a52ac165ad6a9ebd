import io
import json
import shutil
import zipfile

import numpy as np
import onnx
import pytest
import torch
from ai_edge_litert import schema_py_generated as schema
from onnxruntime import quantization
from PIL import Image
from torch import nn

import made
from leafbit import Classifier
from leafbit.data.dataset import find_dataset
from leafbit.litert import LiteModel
from leafbit.photos import read_photo
from leafbit_export.pictures import grainy_leaves
from leafbit_export.selection import select
from leafbit_train.checkpoint import load_checkpoint
from leafbit_train.inference import predictor

LEAVES = grainy_leaves(8, 32, 32)


def by_tint(spread=1.0, offset=0.0):
    """A classifier of the tinted leaves. Its hidden channels' ranges differ by `spread` squared."""
    first, second, head = nn.Conv2d(3, 3, 1), nn.Conv2d(3, 3, 1), nn.Linear(3, 3)
    sizes = torch.tensor([spread, 1, 1 / spread])
    with torch.no_grad():
        first.weight[:] = sizes.diag()[:, :, None, None]
        first.bias[:] = 3 * sizes
        second.weight[:] = (1 / sizes).diag()[:, :, None, None]
        second.bias[:] = offset
        head.weight[:] = 3 * torch.eye(3)[[1, 0, 2]]
        head.bias[:] = -3 * offset
    return nn.Sequential(first, nn.ReLU(), second, nn.AdaptiveAvgPool2d(1), nn.Flatten(), head)


def probabilities(path):
    model = Classifier(path).model
    return np.array([model(leaf) for leaf in LEAVES])


def test_binary_and_int8_files_equal_the_trained_network(run, photos):
    checkpoint = load_checkpoint(run / "checkpoint.safetensors")
    pytorch = predictor(checkpoint.shipped(), checkpoint.card, 1)
    binary, int8 = (Classifier(run / f"tiny-{kind}.tflite").model for kind in ("binary", "int8"))
    leaves = [read_photo(sample.path, checkpoint.card) for sample in find_dataset(photos).test]
    errors = [np.abs(binary(leaf) - pytorch(leaf)).max() for leaf in leaves]
    assert np.median(errors) < 1e-5  # Now and then, a value at a tie rounds the other way.
    np.testing.assert_allclose([*map(binary, leaves)], [*map(int8, leaves)], atol=1e-6)
    assert int8.nodes() == ["DELEGATE"]
    assert (run / "tiny-binary.tflite").stat().st_size * 4 < (
        run / "tiny-int8.tflite"
    ).stat().st_size


def test_a_file_carries_its_labels_and_its_golden_pair(run):
    path = run / "tiny-binary.tflite"
    with zipfile.ZipFile(path) as archive:
        assert archive.read("labels.txt").decode().split() == [*made.LABELS, "not_a_leaf"]
        pixels = np.asarray(Image.open(io.BytesIO(archive.read("golden.png"))))
        golden = json.loads(archive.read("golden.json"))
    np.testing.assert_allclose(
        LiteModel(path.read_bytes())(pixels), golden["probabilities"], atol=1e-4
    )


def test_the_same_input_gives_the_same_bytes_and_stays_as_it_is(leafbit, photos, tmp_path):
    arguments = made.onnx_file(by_tint(), tmp_path / "net.onnx")
    before = (tmp_path / "net.onnx").read_bytes()
    for out in (tmp_path, tmp_path / "again"):
        assert leafbit("export", *arguments, "--data", photos, "--out", out).status == 0
    assert len({path.read_bytes() for path in tmp_path.rglob("net-int8.tflite")}) == 1
    assert (tmp_path / "net.onnx").read_bytes() == before


@pytest.mark.parametrize("last", [nn.Identity(), nn.Softmax(1), nn.LogSoftmax(1)])
@pytest.mark.parametrize(
    "options",
    [
        {"input_names": ["x"], "dynamic_axes": {"x": {0: "batch"}}, "opset_version": 11},
        {"dynamo": True, "external_data": True},
    ],
)
def test_any_ending_batch_axis_and_weight_file(leafbit, tmp_path, last, options):
    torch.manual_seed(0)
    logits = nn.Sequential(nn.Conv2d(3, 16, 5, 4), nn.Flatten(), nn.Linear(784, 3))
    arguments = made.onnx_file(nn.Sequential(logits, last), tmp_path / "net.onnx", **options)
    assert (
        leafbit("export", *arguments, "--precision", "fp32", "--out", tmp_path / "out").status == 0
    )
    expected = logits(made.normalized(LEAVES)).softmax(1).detach()
    np.testing.assert_allclose(probabilities(tmp_path / "out/net-fp32.tflite"), expected, atol=1e-5)


@pytest.mark.parametrize("activations", ["QInt8", "QUInt8"])
def test_another_quantizers_scales_are_kept(leafbit, tmp_path, activations):
    torch.manual_seed(0)
    layers = nn.Conv2d(3, 8, 3, 2, 1), nn.ReLU(), nn.MaxPool2d(2), nn.Conv2d(8, 8, 3), nn.ReLU()
    network = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, 3))
    _, *flags = made.onnx_file(network, tmp_path / "float.onnx", input_names=["x"])
    feeds = ({"x": image[None].numpy()} for image in made.normalized(LEAVES))
    reader = type("Reader", (), {"get_next": lambda _: next(feeds, None)})()
    kind, path = quantization.QuantType[activations], tmp_path / "net.onnx"
    quantization.quantize_static(
        tmp_path / "float.onnx", path, reader, per_channel=True, activation_type=kind
    )
    assert leafbit("export", path, *flags, "--out", tmp_path / "out").status == 0
    tensors = Classifier(tmp_path / "out/net-int8.tflite").model.interpreter.get_tensor_details()
    ours = {scale for t in tensors for scale in t["quantization_parameters"]["scales"].tolist()}
    scales = [
        t for t in onnx.load(path).graph.initializer if "scale" in t.name and "bias" not in t.name
    ]
    assert ours >= {
        scale for t in scales for scale in onnx.numpy_helper.to_array(t).ravel().tolist()
    }


def test_channels_of_very_unequal_range_survive_int8(leafbit, photos, tmp_path):
    arguments = made.onnx_file(by_tint(spread=40), tmp_path / "net.onnx")
    result = leafbit("export", *arguments, "--data", photos, "--out", tmp_path)
    assert "100.0% of 24 photos, top-1 100.0%" in result.out


def test_a_collapse_is_not_delivered(leafbit, photos, tmp_path):
    arguments = made.onnx_file(by_tint(offset=3000), tmp_path / "net.onnx")
    loose = tmp_path / "loose"
    loose.mkdir()
    for number, photo in enumerate((photos / "train").rglob("*.png")):
        shutil.copy(photo, loose / f"{number}.png")
    for data in (photos, loose):
        result = leafbit("export", *arguments, "--data", data, "--out", tmp_path / "out")
        made.refused(
            result, "Nothing was written", "hurts most after /3/GlobalAveragePool", "--quantize"
        )
    assert not (tmp_path / "out").exists()
    relaxed = "--max-loss", 100, "--min-agreement", 0
    assert leafbit("export", *arguments, "--data", photos, "--out", tmp_path, *relaxed).status == 0


def test_calibration_takes_distinct_photos_of_every_class_and_verification_others(photos, tmp_path):
    data = shutil.copytree(photos / "train", tmp_path / "data")
    for number in range(200):
        shutil.copy(data / made.LABELS[0] / "0.png", data / made.LABELS[0] / f"copy{number}.png")
    chosen = select(find_dataset(data), made.card(), 12)
    assert {path.parent.name for path in chosen.calibration} == set(made.LABELS)
    contents = [path.read_bytes() for path in chosen.calibration + chosen.verification]
    assert len(set(contents)) == len(contents) == 96


class Strange(nn.Module):
    def forward(self, x):
        return x.sin().cumsum(1).mean((2, 3))


@pytest.mark.parametrize(
    ("network", "flags", "words"),
    [
        (Strange(), [], ["CumSum, Sin"]),
        (nn.Sequential(by_tint(), nn.Linear(3, 5)), [], ["5 outputs but 3 labels"]),
        (nn.Sequential(by_tint(), nn.Sigmoid()), [], ["sigmoid"]),
        (by_tint(), [], ["--data"]),
        (by_tint(), ["--precision", "binary"], ["no binary convolution"]),
        (by_tint(), ["--precision", "int4"], ["fp16"]),
        (by_tint(), ["--mean", "124,116,104"], ["0-1 scale"]),
    ],
)
def test_what_cannot_be_exported_is_refused(leafbit, tmp_path, network, flags, words):
    arguments = made.onnx_file(network, tmp_path / "net.onnx")
    made.refused(leafbit("export", *arguments, *flags, "--out", tmp_path / "out"), *words)
    assert not (tmp_path / "out").exists()


def test_a_label_file_from_windows(leafbit, tmp_path):
    arguments = made.onnx_file(by_tint(), tmp_path / "net.onnx")
    (tmp_path / "labels.txt").write_bytes("a \r\né\r\nc\r\n\r\n".encode("utf-16"))
    assert leafbit("export", *arguments, "--precision", "fp16", "--out", tmp_path).status == 0
    assert Classifier(tmp_path / "net-fp16.tflite").card.labels == ("a", "é", "c")


def test_weights_are_not_read_from_outside_the_models_folder(leafbit, tmp_path):
    (tmp_path / "inner").mkdir()
    path, *flags = made.onnx_file(by_tint(), tmp_path / "inner" / "net.onnx")
    model = onnx.load(path)
    weight = model.graph.initializer[0]
    (tmp_path / "private").write_bytes(weight.raw_data)
    onnx.external_data_helper.set_external_data(weight, "../private")
    weight.ClearField("raw_data")
    path.write_bytes(model.SerializeToString())
    made.refused(
        leafbit("export", path, *flags, "--precision", "fp32", "--out", tmp_path), "beside"
    )


def test_ops_have_versions_that_old_runtimes_know(run):
    model = schema.ModelT.InitFromPackedBuf((run / "tiny-int8.tflite").read_bytes())
    assert max(code.version for code in model.operatorCodes) <= 3
