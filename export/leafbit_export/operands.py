"""What a handler is given: a node's attributes, and inputs that are views or constants."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import onnx

from leafbit_export.graph import Array
from leafbit_export.views import Unsupported, View


class Node(dict[str, Any]):
    """An ONNX node's attributes."""

    def __init__(self, proto: onnx.NodeProto, opset: int) -> None:
        super().__init__({a.name: onnx.helper.get_attribute_value(a) for a in proto.attribute})
        self.opset = opset


@dataclass(frozen=True)
class Weights:
    """A constant that was stored as integers. To NumPy it is its real values."""

    values: Array
    scales: Array | None  # Shaped to multiply the codes. None unless they are symmetric int8.

    @classmethod
    def dequantized(cls, node: Node, codes: Array, scale: Array, zero: Array | None = None) -> Self:
        if node.get("block_size"):
            raise Unsupported("quantizes in blocks")
        shape = [1] * codes.ndim
        if scale.size > 1:
            shape[node.get("axis", 1)] = -1
        real: Any = np.float64 if codes.dtype == np.int32 else np.float32
        steps = codes.astype(real) - (0 if zero is None else zero.astype(real).reshape(shape))
        symmetric = steps.min() >= -128 and steps.max() <= 127
        return cls(steps * scale.reshape(shape), scale.reshape(shape) if symmetric else None)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.asarray(self.values, dtype)


@dataclass(frozen=True)
class Comparison:
    """A value tested against thresholds, which only a Where can take."""

    step: View
    true_below: bool


type Constant = Array | Weights
type Operand = View | Constant


def fixed(value: Any) -> Array:
    if isinstance(value, View | Comparison):
        raise Unsupported("needs a constant where it is given a computed value")
    return np.asarray(value)
