"""Writes a finished graph as a TFLite flatbuffer."""

import math
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from leafbit.litert import BINARY_OP
from leafbit_export.graph import OPEN, Graph, Interval, Op, Tensor

ACTIVATIONS: dict[Interval, str] = {
    OPEN: "NONE",
    (0, math.inf): "RELU",
    (0, 6): "RELU6",
    (-1, 1): "RELU_N1_TO_1",
}
ALIGNMENT = 16

_OPTIONS = {
    "ADD": "AddOptions",
    "CONCATENATION": "ConcatenationOptions",
    "CONV_2D": "Conv2DOptions",
    "DEPTHWISE_CONV_2D": "DepthwiseConv2DOptions",
    "DIV": "DivOptions",
    "GELU": "GeluOptions",
    "LEAKY_RELU": "LeakyReluOptions",
    "MAX_POOL_2D": "Pool2DOptions",
    "MEAN": "ReducerOptions",
    "MUL": "MulOptions",
    "REDUCE_MAX": "ReducerOptions",
    "REDUCE_MIN": "ReducerOptions",
    "SOFTMAX": "SoftmaxOptions",
    "SUB": "SubOptions",
}


class _Buffer(schema.BufferT):  # type: ignore[misc]
    def Pack(self, builder: flatbuffers.Builder) -> Any:
        builder.Prep(ALIGNMENT, self.data.size)  # The schema asks for it; its Python code forgets.
        return super().Pack(builder)


def to_flatbuffer(graph: Graph, metadata: bytes = b"") -> bytes:
    tensors = list(dict.fromkeys(t for op in graph.ops for t in (*op.inputs, op.output)))
    number = {tensor: index for index, tensor in enumerate(tensors)}
    buffers = [schema.BufferT()]

    def store(content: Any) -> int:
        buffers.append(_Buffer(np.frombuffer(content, np.uint8)))
        return len(buffers) - 1

    # Runtimes want one version of each op in a file, so it is the highest that any use needs.
    versions: dict[str, int] = {}
    for op in graph.ops:
        versions[op.kind] = max(versions.get(op.kind, 1), _version(op))
    operators = [
        schema.OperatorT(
            list(versions).index(op.kind),
            [number[tensor] for tensor in op.inputs],
            [number[op.output]],
            *_options(op),
        )
        for op in graph.ops
    ]
    names = {graph.input: "image", graph.output: "probabilities"}
    described = [
        schema.TensorT(
            list(tensor.shape),
            getattr(schema.TensorType, _dtype(tensor).name.upper()),
            0 if tensor.data is None else store(np.ascontiguousarray(tensor.data).data),
            names.get(tensor, tensor.name or None),
            _quantization(tensor),
        )
        for tensor in tensors
    ]
    source, result = ([schema.TensorMapT(name, number[t])] for t, name in names.items())
    model = schema.ModelT(
        version=3,
        operatorCodes=[_code(kind, version) for kind, version in versions.items()],
        subgraphs=[
            schema.SubGraphT(described, [number[graph.input]], [number[graph.output]], operators)
        ],
        description="leafbit",
        buffers=buffers,
        metadata=[schema.MetadataT("TFLITE_METADATA", store(metadata))] if metadata else None,
        signatureDefs=[schema.SignatureDefT(source, result, "serving_default")],
    )
    builder = flatbuffers.Builder(sum(buffer.data.size for buffer in buffers[1:]) + 2**20)
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(memoryview(builder.Bytes)[builder.Head() :])


def _dtype(tensor: Tensor) -> np.dtype[Any]:
    if tensor.data is not None:
        return tensor.data.dtype
    return np.dtype(np.uint8 if tensor.unsigned else np.int8 if tensor.grid else np.float32)


def _quantization(tensor: Tensor) -> Any:
    if tensor.grid:
        zero_point = tensor.grid.zero_point + (128 if tensor.unsigned else 0)
        return schema.QuantizationParametersT(scale=[tensor.grid.scale], zeroPoint=[zero_point])
    if tensor.scales is None or tensor.values.dtype.kind == "f":
        return None
    return schema.QuantizationParametersT(
        scale=tensor.scales,
        zeroPoint=np.zeros(len(tensor.scales), np.int64),
        # Depthwise weights have their output channels last, and a first axis of one.
        quantizedDimension=0 if tensor.shape[0] == len(tensor.scales) else 3,
    )


def _options(op: Op) -> tuple[int, Any]:
    if op.kind not in _OPTIONS:
        return 0, None
    window, options = op.window, getattr(schema, f"{_OPTIONS[op.kind]}T")()
    offered = {
        "fusedActivationFunction": getattr(schema.ActivationFunctionType, ACTIVATIONS[op.clamp]),
        "padding": schema.Padding.SAME if any(window.padding) else schema.Padding.VALID,
        "keepDims": True,
        **dict(zip(("strideH", "strideW"), window.stride, strict=True)),
        **dict(zip(("filterHeight", "filterWidth"), window.kernel, strict=True)),
        **dict(zip(("dilationHFactor", "dilationWFactor"), window.dilation, strict=True)),
        **op.options,
    }
    for name in vars(options).keys() & offered:
        setattr(options, name, offered[name])
    return getattr(schema.BuiltinOptions, _OPTIONS[op.kind]), options


def _version(op: Op) -> int:
    """The lowest version of the op that has what this use needs."""
    source = _dtype(op.inputs[0])
    if op.kind == "CONV_2D" and op.inputs[0].channels != op.inputs[1].channels:
        return 6  # groups
    if op.kind.endswith("CONV_2D") and source == np.int8:
        return 3
    if op.kind == "DEPTHWISE_CONV_2D" and op.window.dilation != (1, 1):
        return 2
    if op.kind == "MUL" and op.output.grid:
        product = math.prod(x.grid.scale for x in op.inputs if x.grid)
        return 3 if product >= op.output.grid.scale else 2
    if source == np.float16:
        return 3
    return 2 if source == np.int8 and op.kind not in ("RESHAPE", BINARY_OP) else 1


def _code(kind: str, version: int) -> Any:
    custom = kind if kind == BINARY_OP else None
    code = getattr(schema.BuiltinOperator, "CUSTOM" if custom else kind)
    return schema.OperatorCodeT(min(code, 127), custom, version, code)  # The old field is a byte.
