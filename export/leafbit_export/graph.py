"""The graph that lies between ONNX and TFLite. Every activation is [1, height, width, channels].

Rewrites change a graph in place, but never the arrays in it, so copies of a graph can share them.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

type Array = NDArray[Any]
type Shape = tuple[int, ...]
type Interval = tuple[float, float]

OPEN: Interval = (-math.inf, math.inf)


@dataclass(frozen=True)
class Grid:
    """The values `(code - zero_point) * scale` of the int8 codes."""

    scale: float
    zero_point: int = 0

    @classmethod
    def covering(cls, low: float, high: float) -> Self:
        low, high = min(low, 0), max(high, 0)
        scale = float(np.float32((high - low) / 255)) or 1.0
        return cls(scale, round(-128 - low / scale))

    def codes(self, values: ArrayLike) -> Array:
        codes: Array = np.rint(np.divide(values, self.scale)) + self.zero_point
        return codes.clip(-128, 127).astype(np.int8)


@dataclass(eq=False)
class Tensor:
    name: str
    shape: Shape
    grid: Grid | None = None  # Present if the values are rounded to int8.
    data: Array | None = None  # Present in a constant.
    scales: Array | None = None  # In int8 weights and their bias: one for each output channel.
    matters: Interval = OPEN  # Clipping the values to this would not change the network's result.
    keep_float: bool = False
    unsigned: bool = False  # Stored as uint8, with each code 128 higher.

    @property
    def channels(self) -> int:
        return self.shape[-1]

    @property
    def values(self) -> Array:
        assert self.data is not None
        return self.data

    def like(self, suffix: str, shape: Shape | None = None, grid: Grid | None = None) -> Tensor:
        """A new activation that is named after this one."""
        return Tensor(f"{self.name}/{suffix}", shape or self.shape, grid)


def constant(values: ArrayLike, dtype: DTypeLike = np.float32) -> Tensor:
    data = np.asarray(values, dtype)
    return Tensor("", data.shape, data=data)


@dataclass(frozen=True)
class Window:
    """How a convolution or a pool slides over its input."""

    kernel: Shape = (1, 1)
    stride: Shape = (1, 1)
    dilation: Shape = (1, 1)
    padding: Shape = (0, 0, 0, 0)  # top, left, bottom, right
    fill: float = 0.0

    def result(self, shape: Shape) -> Shape:
        """The output's height and width for an input of `shape`."""
        padded = np.add(shape[1:3], self.padding[:2]) + self.padding[2:]
        return tuple(((padded - self._reach()) // self.stride + 1).tolist())

    def overhang(self, shape: Shape, result: Iterable[int]) -> Array:
        """How many more rows and columns than the input has are read to give `result`."""
        overhang: Array = (np.array([*result]) - 1) * self.stride + self._reach() - shape[1:3]
        return overhang

    def _reach(self) -> Array:
        reach: Array = np.subtract(self.kernel, 1) * self.dilation + 1
        return reach


@dataclass(eq=False)
class Op:
    """`kind` is the name of a TFLite op, or one of these, which rewrites replace:

    CONV: inputs, weights [outputs, height, width, inputs / groups] and bias, in any grouping.
    STEP: -1 where the input is below its channel's threshold, and otherwise 0.
    """

    kind: str
    inputs: list[Tensor]
    output: Tensor
    clamp: Interval = OPEN
    window: Window = Window()
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def activations(self) -> list[Tensor]:
        return [tensor for tensor in self.inputs if tensor.data is None]


@dataclass
class Graph:
    """Ops in running order. The last one gives the result."""

    input: Tensor
    ops: list[Op]

    @property
    def output(self) -> Tensor:
        return self.ops[-1].output

    def producers(self) -> dict[Tensor, Op]:
        return {op.output: op for op in self.ops}

    def consumers(self) -> defaultdict[Tensor, list[Op]]:
        consumers = defaultdict(list)
        for op in self.ops:
            for tensor in op.activations:
                consumers[tensor].append(op)
        return consumers

    def expand(self, replacement: Callable[[Op], Iterable[Op]]) -> None:
        self.ops = [new for op in self.ops for new in replacement(op)]

    def prune(self) -> None:
        """Drops the ops that the result does not depend on."""
        needed = {self.output}
        for op in reversed(self.ops):
            if op.output in needed:
                needed.update(op.inputs)
        self.ops = [op for op in self.ops if op.output in needed]

    def copy(self) -> Graph:
        twins = {t: replace(t) for op in self.ops for t in (*op.inputs, op.output)}
        ops = [
            replace(op, inputs=[twins[t] for t in op.inputs], output=twins[op.output])
            for op in self.ops
        ]
        return Graph(twins[self.input], ops)
