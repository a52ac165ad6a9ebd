"""Which timm and torchvision networks export, from each of PyTorch's two ONNX exporters.

The weights are random, so this shows the ops and the arithmetic. `accuracy.py` has real weights.
"""

import tempfile
import warnings
from pathlib import Path

import numpy as np
import timm
import torch
import torchvision
import typer
from torch import nn

from benchmarks.timing import heading, row
from leafbit.card import Card
from leafbit.errors import LeafbitError
from leafbit.litert import LiteModel
from leafbit_export.calibration import calibrate
from leafbit_export.lowering import lower
from leafbit_export.pictures import grainy_leaves
from leafbit_export.precisions import SIMPLIFY, build, rewritten
from leafbit_export.repair import candidates
from leafbit_export.rewrites.open_gates import open_gates
from leafbit_export.source import Description, load_source
from leafbit_train.inference import normalize

TIMM = """convnext_atto cspresnet50 darknet17 densenet121 dla34 dpn68 ecaresnet26t efficientnet_b0
efficientnet_lite0 ese_vovnet19b_dw fbnetc_100 gernet_s ghostnet_100 hardcorenas_a hgnetv2_b0
lcnet_100 legacy_xception mixnet_s mobilenetv1_100 mobilenetv2_100 mobilenetv3_small_100
mobilenetv4_conv_small mobileone_s0 regnety_002 repghostnet_050 repvgg_a0 res2net50_26w_4s
resnest14d resnet18 resnet50 resnetv2_18 rexnet_100 selecsls42 semnasnet_100 skresnet18 starnet_s050
tf_efficientnet_lite0 tf_efficientnetv2_b0 tinynet_e"""
TORCHVISION = """googlenet mnasnet0_5 mobilenet_v3_large regnet_x_400mf resnext50_32x4d
shufflenet_v2_x0_5 squeezenet1_1"""
NAMES = [f"timm/{name}" for name in TIMM.split()] + [
    f"torchvision/{n}" for n in TORCHVISION.split()
]
CARD = Card.for_labels(
    list("0123456789"), height=96, width=96, mean=(0.485, 0.456, 0.406), std=(0.229, 0.224, 0.225)
)


def main(only: str = "") -> None:
    """Prints the largest error in an fp32 probability, and XNNPACK's partitions in int8."""
    warnings.simplefilter("ignore")
    heading("Network", "Error, TorchScript exporter", "Error, dynamo exporter", "int8 partitions")
    for name in (name for name in NAMES if any(part in name for part in only.split(","))):
        network = _network(name)
        try:
            (legacy, _), (dynamo, parts) = _check(network, False), _check(network, True)
            row(name, f"{legacy:.0e}", f"{dynamo:.0e}", parts)
        except LeafbitError as error:
            row(name, "refused", error, "")


def _network(name: str) -> nn.Module:
    """With batch norms and a classifier under which its answers depend on all of it."""
    torch.manual_seed(0)
    library, model = name.split("/")
    create = timm.create_model if library == "timm" else torchvision.models.get_model
    network: nn.Module = create(model, num_classes=len(CARD.labels))
    for module in network.modules():
        if isinstance(module, nn.BatchNorm2d):
            nn.init.uniform_(module.weight, 0.2, 1.0)
            nn.init.uniform_(module.bias, 0.0, 0.5)
            module.momentum = None
    with torch.no_grad():
        network.train()(normalize(torch.tensor(np.array(grainy_leaves(8, 96, 96))), CARD))
    return network.eval()


def _check(network: nn.Module, dynamo: bool) -> tuple[float, str]:
    leaves = grainy_leaves(4, CARD.height, CARD.width)
    images = normalize(torch.tensor(np.array(leaves)), CARD).contiguous()
    with tempfile.TemporaryDirectory() as folder:
        path, labels = Path(folder, "model.onnx"), Path(folder, "labels.txt")
        labels.write_text("\n".join(CARD.labels))
        torch.onnx.export(network, (images[:1],), path, dynamo=dynamo, verbose=False)
        source = load_source(path, Description(labels, CARD.mean, CARD.std))
    graph = rewritten(lower(source.model, CARD), SIMPLIFY)
    model = LiteModel(build(graph, "fp32"))
    with torch.no_grad():
        error = np.abs([model(leaf) for leaf in leaves] - network(images).softmax(1).numpy()).max()
    graph = rewritten(graph, [open_gates])
    int8 = next(candidates(graph, calibrate(graph, leaves, 1))).graph
    nodes = LiteModel(build(int8, "int8")).nodes()
    outside = sorted(set(nodes) - {"DELEGATE"})
    return error, f"{nodes.count('DELEGATE')}" + f", round {', '.join(outside)}" * bool(outside)


if __name__ == "__main__":
    typer.run(main)
