"""ONNX values as views of NHWC tensors, so that no layout change ever runs.

A view lists, for each element of an ONNX value, where that element lies in a tensor. Reshapes,
transposes and slices only rearrange the list. An op that needs a real tensor then asks for one,
which is nearly always the tensor that is already there.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

import numpy as np
from numpy.typing import ArrayLike

from leafbit_export import convolutions
from leafbit_export.graph import OPEN, Array, Interval, Op, Shape, Tensor, Window, constant

NHWC, AS_IS = (0, 2, 3, 1), (0, 1, 2, 3)
MAX_VALUES = 100_000_000  # in one activation


class Unsupported(Exception):
    """A known op, used in a way that cannot be lowered. The message completes "it ..."."""


@dataclass(frozen=True)
class View:
    tensor: Tensor
    index: Array

    @classmethod
    def of(cls, tensor: Tensor, order: Shape = NHWC, rank: int = 4) -> View:
        """All of `tensor`, whose axes are the axes `order` of an ONNX value."""
        index = _positions(tensor.shape).transpose(*np.argsort(order))
        return cls(tensor, index.reshape(index.shape[4 - rank :]))

    @property
    def shape(self) -> Shape:
        return self.index.shape

    @property
    def is_whole(self) -> bool:
        return self.index.size == math.prod(self.tensor.shape)

    def order(self) -> Shape:
        """The order of axes in which this value is cheapest to have as a tensor."""
        index = four_axes(self.index)
        usual = NHWC if self.index.ndim == 4 else AS_IS
        for order in (usual, *permutations(range(4))):
            if np.array_equal(index.transpose(order), _positions(self.tensor.shape)):
                return order
        return usual


class Builder:
    """Collects ops, and names their results after the ONNX node that is being lowered."""

    def __init__(self) -> None:
        self.ops: list[Op] = []
        self.name = "input"
        self._names: set[str] = set()

    def new(self, shape: Shape) -> Tensor:
        if math.prod(shape) > MAX_VALUES:
            raise Unsupported(f"gives over {MAX_VALUES // 10**6} million values, leafbit's limit")
        name = f"{self.name}:{len(self._names)}" if self.name in self._names else self.name
        self._names.add(name)
        return Tensor(name, tuple(shape))

    def add(self, op: Op) -> Tensor:
        self.ops.append(op)
        return op.output

    def op(self, kind: str, *inputs: Tensor, shape: Shape = (), **options: object) -> Tensor:
        shape = shape or np.broadcast_shapes(*(tensor.shape for tensor in inputs))
        return self.add(Op(kind, list(inputs), self.new(shape), options=options))

    def conv(self, x: Tensor, weights: Array, bias: ArrayLike, window: Window) -> Tensor:
        output = self.new((1, *window.result(x.shape), len(weights)))
        return self.add(convolutions.conv(x, weights, bias, output, window))

    def affine(
        self, x: Tensor, gain: ArrayLike = 1, shift: ArrayLike = 0, clamp: Interval = OPEN
    ) -> Tensor:
        return self.add(convolutions.affine(x, self.new(x.shape), gain, shift, clamp))

    def reshape(self, x: Tensor, shape: Shape) -> Tensor:
        return x if x.shape == shape else self.op("RESHAPE", x, _ints(shape), shape=shape)

    def tensor(self, view: View, order: Shape = NHWC) -> Tensor:
        """`view` as a tensor whose axes are its axes `order`."""
        x, index = view.tensor, four_axes(view.index).transpose(order)
        if index.shape[0] != 1:
            raise Unsupported("moves data into the batch axis")
        if view.is_whole and np.array_equal(index, _positions(index.shape)):
            return self.reshape(x, index.shape)

        lines = index[0, :, 0, 0], index[0, 0, :, 0], index[0, 0, 0, :]
        rows, columns, channels = (
            np.unravel_index(line, x.shape)[axis] for axis, line in enumerate(lines, 1)
        )
        steps = [set(np.diff(line).tolist()) or {1} for line in (rows, columns)]
        picked = _positions(x.shape)[np.ix_(np.arange(1), rows, columns, channels)]
        if not np.array_equal(index, picked) or any(len(s) > 1 or min(s) < 1 for s in steps):
            raise Unsupported("takes a value whose pixels have been reordered")

        start = np.array([0, rows[0], columns[0], channels.min()])
        size = tuple(np.array([0, rows[-1], columns[-1], channels.max()]) + 1 - start)
        if size != x.shape:
            x = self.op("SLICE", x, _ints(start), _ints(size), shape=tuple(map(int, size)))
        window = Window(stride=tuple(min(step) for step in steps))
        if not np.array_equal(channels - start[3], range(x.channels)):
            return self.conv(x, np.eye(x.channels)[channels - start[3], None, None], 0, window)
        if window != Window():
            return self.conv(x, np.ones((x.channels, 1, 1, 1)), 0, window)
        return x


def four_axes(array: Array) -> Array:
    if array.ndim > 4:
        raise Unsupported("computes on more than four axes")
    return array.reshape((1,) * (4 - array.ndim) + array.shape)


def _ints(values: ArrayLike) -> Tensor:
    return constant(values, np.int32)


@lru_cache(maxsize=64)
def _positions(shape: Shape) -> Array:
    return np.arange(math.prod(shape), dtype=np.int32).reshape(shape)
