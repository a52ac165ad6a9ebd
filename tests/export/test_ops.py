"""Each op through both of PyTorch's exporters, in float and in int8."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional as f

import made
from leafbit.litert import LiteModel
from leafbit_export.calibration import calibrate
from leafbit_export.handlers import HANDLERS
from leafbit_export.lowering import lower
from leafbit_export.pictures import grainy_leaves
from leafbit_export.precisions import SIMPLIFY, build, rewritten
from leafbit_export.repair import candidates
from leafbit_export.rewrites.open_gates import open_gates

SIZE = 13
LEAVES = grainy_leaves(12, SIZE, SIZE)


class Call(nn.Module):
    def __init__(self, function, *modules):
        super().__init__()
        self.function, self.parts = function, nn.ModuleList(modules)

    def forward(self, x):
        return self.function(x, *self.parts)


def shuffle(x):
    return x.view(1, 2, 4, SIZE, SIZE).transpose(1, 2).reshape(1, 8, SIZE, SIZE)


CASES = {
    "strided": lambda: nn.Conv2d(8, 5, 3, 2, 1),
    "stem": lambda: nn.Sequential(nn.Conv2d(8, 3, 2), nn.Conv2d(3, 5, 7, 2, 3)),
    "patches": lambda: nn.Sequential(nn.Conv2d(8, 3, 2), nn.Conv2d(3, 5, 4, 4)),
    "even kernel": lambda: nn.Conv2d(8, 5, (2, 4), (1, 3), (1, 0)),
    "dilated": lambda: nn.Conv2d(8, 5, 3, padding=2, dilation=2),
    "grouped": lambda: nn.Conv2d(8, 6, 3, groups=2),
    "depthwise": lambda: nn.Conv2d(8, 16, 5, 2, 2, groups=8),
    "batch norm": lambda: nn.Sequential(
        nn.ReLU(), nn.BatchNorm2d(8), nn.Conv2d(8, 4, 3, padding=1)
    ),
    "relu6": nn.ReLU6,
    "clip": lambda: nn.Hardtanh(-0.3, 0.6),
    "hard swish": nn.Hardswish,
    "hard sigmoid": nn.Hardsigmoid,
    "swish": nn.SiLU,
    "gelu": nn.GELU,
    "elu": nn.ELU,
    "tanh": nn.Tanh,
    "leaky": lambda: nn.LeakyReLU(0.2),
    "prelu": lambda: nn.PReLU(8),
    "max pool": lambda: nn.MaxPool2d(3, 2, 1),
    "max pool, padded": lambda: nn.Sequential(
        nn.ConstantPad2d((0, 1, 0, 1), -np.inf), nn.MaxPool2d(2, 1)
    ),
    "max pool, ceil": lambda: nn.MaxPool2d(2, 2, ceil_mode=True),
    "average pool": lambda: nn.AvgPool2d(3, 2, 1),
    "average pool, ceil": lambda: nn.AvgPool2d(2, 2, ceil_mode=True),
    "average pool, inner": lambda: nn.AvgPool2d(3, 1, 1, count_include_pad=False),
    "global average": lambda: nn.AdaptiveAvgPool2d(1),
    "global max": lambda: Call(lambda x: x.amax((2, 3))),
    "pad": lambda: nn.Sequential(nn.ConstantPad2d((1, 0, 2, -1), 0.5), nn.Conv2d(8, 4, 3)),
    "shortcut": lambda: Call(lambda x, conv: f.relu(x + conv(x)), nn.Conv2d(8, 8, 1)),
    "difference": lambda: Call(lambda x, conv: (1 - x - conv(x)) / 3, nn.Conv2d(8, 8, 1)),
    "squeeze and excite": lambda: Call(
        lambda x, linear: x * linear(x.mean((2, 3))).sigmoid()[:, :, None, None], nn.Linear(8, 8)
    ),
    "wide concatenation": lambda: Call(
        lambda x: torch.cat([x * k for k in (1, 2, 0.1, -1, 3, 1.5)], 1)
    ),
    "split": lambda: Call(lambda x: torch.cat([x[:, 5:].relu(), x[:, :3]], 1)),
    "shuffle": lambda: nn.Sequential(Call(shuffle), nn.Conv2d(8, 4, 1)),
    "subsample": lambda: Call(lambda x: x[:, :, 1::2, ::3].relu()),
    "layer norm": lambda: Call(lambda x, norm: norm(x.permute(0, 2, 3, 1)), nn.LayerNorm(8)),
}


@pytest.mark.parametrize("dynamo", [False, True])
@pytest.mark.parametrize("name", CASES)
def test_op(name, dynamo, tmp_path):
    torch.manual_seed(0)
    body = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), CASES[name](), nn.Flatten()).eval()
    images = made.normalized(LEAVES)
    network = nn.Sequential(body, nn.Linear(body(images[:1]).shape[1], 3))
    made.onnx_file(network, tmp_path / "net.onnx", SIZE, dynamo)
    source = made.source(tmp_path / "net.onnx")
    expected = torch.cat([network(image[None]) for image in images]).softmax(1).detach()
    graph = rewritten(lower(source.model, source.card), SIMPLIFY)

    def error(content):
        model = LiteModel(content)
        assert "TRANSPOSE" not in [op["op_name"] for op in model.interpreter._get_ops_details()]
        return np.abs(np.array([model(leaf) for leaf in LEAVES]) - expected.numpy()).max()

    assert error(build(graph, "fp32")) < 1e-5
    assert error(build(graph, "fp16")) < 1e-3  # Weights keep 11 bits.
    graph = rewritten(graph, [open_gates])
    assert error(build(next(candidates(graph, calibrate(graph, LEAVES, 1))).graph, "int8")) < 0.02


def test_the_manual_lists_every_op():
    manual = (made.ROOT / "docs" / "export.md").read_text()
    assert [op for op in HANDLERS if op not in manual] == []
