"""Writes a trained network as standard ONNX, with its scales and its card."""

import logging
import warnings

import torch
from torch import nn

from leafbit.card import ONNX_KEY, Card


def to_onnx(shipped: nn.Module, card: Card) -> bytes:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # It remarks on absent torchvision.
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            shipped,
            (torch.zeros(1, 3, card.height, card.width),),
            input_names=["image"],
            output_names=["probabilities"],
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    # The exporter's notes hold stack traces, and with them the paths of the user's machine.
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        del part.metadata_props[:]
    model.metadata_props.add(key=ONNX_KEY, value=card.to_json())
    content: bytes = model.SerializeToString()
    return content
