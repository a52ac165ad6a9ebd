import numpy as np
import pytest
import timm
import torch

import made
from leafbit import Classifier
from leafbit.card import Card
from leafbit.litert import BINARY_OP, LiteModel
from leafbit_export.pictures import grainy_leaves
from leafbit_export.pipeline import export
from leafbit_export.source import load_source
from leafbit_train.conversion import convert
from leafbit_train.grids import fit_grids, set_grids
from leafbit_train.inference import normalize
from leafbit_train.layers import fixed
from leafbit_train.networks import CHAPTER, MEAN, PATCH, STD, build_network
from leafbit_train.onnx_file import to_onnx

CARD = Card.for_labels(list("0123456789"), height=64, width=64, mean=MEAN, std=STD)
LEAVES = grainy_leaves(16, 64, 64)
IMAGES = normalize(torch.tensor(np.array(LEAVES)), CARD)
NETWORKS = {
    "resnet": lambda: timm.create_model("resnet10t", num_classes=10),
    "densenet": lambda: timm.models.DenseNet(16, (3, 6), num_classes=10),
    "mobilenet": lambda: timm.create_model("mobilenetv3_small_050", num_classes=10),
}


def converted(name, layers):
    torch.manual_seed(0)
    network = made.settled(convert(NETWORKS[name](), layers, 64), 64)
    set_grids(network, fit_grids(network, [IMAGES]))
    return network


@pytest.mark.parametrize("name", NETWORKS)
def test_conversion_to_int8_keeps_the_function(name):
    torch.manual_seed(0)
    network = made.settled(NETWORKS[name](), 64)
    before = network(IMAGES)
    after = convert(network, "int8", 64).eval()(IMAGES)
    assert (after - before).std() < 0.2 * before.std()  # Rounded weights, in an untrained network.


@pytest.mark.parametrize(
    ("name", "layers"), [("resnet", "binary"), ("densenet", "binary"), ("resnet", "binary-weights")]
)
def test_a_binarized_network_exports_without_photos(name, layers, tmp_path):
    shipped = fixed(converted(name, layers))
    (tmp_path / "net.onnx").write_bytes(to_onnx(shipped, CARD))
    files = export(load_source(tmp_path / "net.onnx"), tmp_path / "out")
    packed = layers == "binary"
    assert [BINARY_OP.encode() in file.content for file in files] == [False, True][: 1 + packed]
    assert LiteModel(files[0].content).nodes() == ["DELEGATE"]
    outputs = [[Classifier(file.path).model(leaf) for leaf in LEAVES] for file in files]
    np.testing.assert_allclose(outputs[0], outputs[-1], atol=1e-6)
    np.testing.assert_allclose(outputs[0], shipped(IMAGES), atol=0.05)
    if packed and name.startswith("resnet"):  # The binary op adds every shortcut itself.
        ops = LiteModel(files[1].content).interpreter._get_ops_details()
        assert "ADD" not in [op["op_name"] for op in ops]


@pytest.mark.parametrize("size", [36, 56, 80])
def test_the_stages_of_a_binary_network_pool_every_pixel(size):
    network = build_network("binary-tiny", 3)
    side = size // PATCH
    for stage in network.stage1, network.stage2, network.stage3:
        corner = torch.zeros(1, 1, side, side)
        corner[..., -1, -1] = 1
        pooled = stage[0](corner)
        assert pooled.max() == 1
        side = pooled.shape[-1]


@pytest.mark.parametrize(
    ("name", "layers"), [("chapter-binary", len(CHAPTER) - 1), ("binary-tiny", 5)]
)
def test_every_binary_layer_runs_on_the_xnor_kernels(name, layers, tmp_path):
    torch.manual_seed(0)
    network = build_network(name, len(CARD.labels))
    torch.nn.init.normal_(network[-1][-1].linear.weight, std=0.05)
    shipped = fixed(made.settled(network, 64))
    (tmp_path / "net.onnx").write_bytes(to_onnx(shipped, CARD))
    (file,) = export(load_source(tmp_path / "net.onnx"), tmp_path / "out", ["binary"])
    model = LiteModel(file.content)
    ops = [op["op_name"] for op in model.interpreter._get_ops_details()]
    assert ops.count(BINARY_OP) == layers
    np.testing.assert_allclose([*map(model, LEAVES)], shipped(IMAGES), atol=0.05)
