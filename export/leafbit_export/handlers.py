"""How each ONNX op becomes ops of the graph. A handler takes the node's inputs in their order."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view

from leafbit_export.graph import Array, Grid, Op, Shape, Tensor, Window, constant
from leafbit_export.operands import Comparison, Constant, Node, Operand, Weights, fixed
from leafbit_export.views import AS_IS, NHWC, Builder, Unsupported, View, four_axes


def _natural(b: Builder, x: View) -> tuple[Tensor, Shape, Callable[[Tensor], View]]:
    """`x` as a tensor, its order of axes, and the function that views a result in that order."""
    order = x.order()
    return b.tensor(x, order), order, partial(View.of, order=order, rank=x.index.ndim)


def _pointwise(b: Builder, x: View, function: Callable[[Tensor], Tensor]) -> View:
    if x.is_whole:
        return View(function(x.tensor), x.index)
    tensor, _, view = _natural(b, x)
    return view(function(tensor))


def _axis(axis: int, x: View, order: Shape) -> int:
    return order.index(axis % x.index.ndim + 4 - x.index.ndim)


def _per_channel(values: Array, order: Shape, tensor: Tensor) -> Array | None:
    laid_out = four_axes(values).transpose(order)
    fits = laid_out.shape in ((1, 1, 1, 1), (1, 1, 1, tensor.channels))
    return laid_out.ravel() if fits else None


def _window(node: Node, x: Tensor, kernel: Shape) -> Window:
    """The window of a 2-D op, or of a 1-D op as one on a single row."""
    lead = 2 - len(kernel)
    if lead < 0:
        raise Unsupported("has more than two spatial axes")
    given = kernel, *(node.get(key, [1] * len(kernel)) for key in ("strides", "dilations"))
    size, stride, dilation = ((1,) * lead + tuple(values) for values in given)
    window = Window(size, stride, dilation)
    pads = np.pad(np.reshape(node.get("pads", [0, 0] * len(kernel)), (2, -1)), [(0, 0), (lead, 0)])
    if (mode := node.get("auto_pad", b"")).startswith(b"SAME"):
        total = window.overhang(x.shape, -(-np.array(x.shape[1:3]) // window.stride)).clip(0)
        pads = np.array([total // 2, total - total // 2])[:: 1 if mode == b"SAME_UPPER" else -1]
    return replace(window, padding=tuple(pads.ravel().tolist()))


def _with_scales(b: Builder, weights: Constant, output_axis: int) -> None:
    """Gives the last convolution the scales that its weights were stored with."""
    scales = weights.scales if isinstance(weights, Weights) else None
    if scales is not None and scales.size == scales.shape[output_axis]:
        b.ops[-1].inputs[1].scales = np.broadcast_to(scales.ravel(), b.ops[-1].output.channels)


def conv(b: Builder, node: Node, x: View, weights: Constant, bias: Constant | None = None) -> View:
    kernels, flat = fixed(weights), x.index.ndim == 3
    image = b.tensor(replace(x, index=x.index[:, :, None]) if flat else x)
    window = _window(node, image, kernels.shape[2:])
    kernels = (kernels[:, :, None] if flat else kernels).transpose(NHWC)
    y = View.of(b.conv(image, kernels, 0 if bias is None else fixed(bias), window))
    _with_scales(b, weights, 0)
    return replace(y, index=y.index[:, :, 0]) if flat else y


def gemm(b: Builder, node: Node, x: View, weights: Constant, bias: Constant | None = None) -> View:
    matrix = fixed(weights) if node.get("transB") else fixed(weights).T
    if matrix.ndim != 2 or node.get("transA"):
        raise Unsupported("is not a linear layer")
    if x.is_whole and x.index.size == x.shape[-1]:
        # A flattened image stays where it is, and the weights take its order.
        rows = b.reshape(x.tensor, (1, 1, 1, x.index.size))
        matrix = matrix[:, np.argsort(x.index.ravel())]
    else:
        rows = b.tensor(x, AS_IS)
    offsets = 0 if bias is None else node.get("beta", 1) * fixed(bias).ravel()
    y = b.conv(rows, node.get("alpha", 1) * matrix[:, None, None], offsets, Window())
    if node.get("alpha", 1) == 1:
        _with_scales(b, weights, 0 if node.get("transB") else 1)
    return View.of(y, AS_IS, x.index.ndim)


def batch_norm(b: Builder, node: Node, x: View, *parameters: Constant) -> View:
    if node.get("training_mode"):
        raise Unsupported("is in training mode; call model.eval() before exporting to ONNX")
    shape = (-1,) + (1,) * (x.index.ndim - 2)
    weight, bias, mean, variance = (fixed(p).astype(float).reshape(shape) for p in parameters)
    gain = weight / np.sqrt(variance + node.get("epsilon", 1e-5))
    scaled = arithmetic("MUL", b, node, x, gain)
    return arithmetic("ADD", b, node, scaled, bias - gain * mean)


def layer_norm(b: Builder, node: Node, x: View, gain: Array, shift: Array | None = None) -> View:
    if node.get("axis", -1) % x.index.ndim != x.index.ndim - 1:
        raise Unsupported("normalizes more than the last axis")
    source = b.tensor(x, AS_IS)
    first, axis, shape = len(b.ops), constant([3], np.int32), (*source.shape[:3], 1)
    centred = b.op("SUB", source, b.op("MEAN", source, axis, shape=shape))
    variance = b.op("MEAN", b.op("MUL", centred, centred), axis, shape=shape)
    inverse = b.op("RSQRT", b.op("ADD", variance, constant(node.get("epsilon", 1e-5))))
    for op in b.ops[first:]:
        op.output.keep_float = True  # Squares span too many magnitudes for eight bits.
    y = b.op("MUL", centred, inverse)
    y = b.affine(y, fixed(gain), 0 if shift is None else fixed(shift))
    return View.of(y, AS_IS, x.index.ndim)


def arithmetic(kind: str, b: Builder, _: Node, *operands: Operand) -> View:
    shapes = [x.shape if isinstance(x, View) else fixed(x).shape for x in operands]
    shape = np.broadcast_shapes(*shapes)
    views = [x for x in operands if isinstance(x, View)]
    main = max(views, key=lambda view: (view.index.size, view.is_whole))
    order = replace(main, index=main.index[(None,) * (len(shape) - main.index.ndim)]).order()
    first, second = (
        b.tensor(x if x is main else _unexpanded(x), order)
        if isinstance(x, View)
        else constant(four_axes(fixed(x)).transpose(order))
        for x in operands
    )
    view = partial(View.of, order=order, rank=len(shape))
    if len(views) == 1:
        flipped = first.data is not None
        tensor = second if flipped else first
        values = _per_channel(fixed(operands[not flipped]), order, tensor)
        if values is not None and kind == "ADD":
            return view(b.affine(tensor, 1, values))
        if values is not None and kind == "SUB":
            return view(b.affine(tensor, -1, values) if flipped else b.affine(tensor, 1, -values))
        if values is not None and (kind == "MUL" or not flipped):
            return view(b.affine(tensor, values if kind == "MUL" else 1 / values))
    return view(b.op(kind, first, second))


def _unexpanded(x: View) -> View:
    """`x` without the copies that an Expand made, since the op broadcasts by itself."""
    index = x.index
    for axis in range(index.ndim):
        if (index == (first := index.take([0], axis))).all():
            index = first
    return replace(x, index=index)


def unary(kind: str, b: Builder, _: Node, x: View, **options: object) -> View:
    return _pointwise(b, x, lambda tensor: b.op(kind, tensor, shape=(), **options))


def clip(b: Builder, node: Node, x: View, low: Any = None, high: Any = None) -> View:
    low = node.get("min", -math.inf) if low is None else fixed(low).item()
    high = node.get("max", math.inf) if high is None else fixed(high).item()
    return _pointwise(b, x, partial(b.affine, clamp=(low, high)))


def hard_sigmoid(b: Builder, node: Node, x: View) -> View:
    gain, shift = node.get("alpha", 0.2), node.get("beta", 0.5)
    return _pointwise(b, x, partial(b.affine, gain=gain, shift=shift, clamp=(0, 1)))


def elu(b: Builder, node: Node, x: View) -> View:
    if node.get("alpha", 1) != 1:
        raise Unsupported("has an alpha other than 1")
    return unary("ELU", b, node, x)


def prelu(b: Builder, _: Node, x: View, slope: Constant) -> View:
    tensor, order, view = _natural(b, x)
    if (slopes := _per_channel(fixed(slope), order, tensor)) is None:
        raise Unsupported("has more slopes than channels")
    return view(b.op("PRELU", tensor, constant(np.broadcast_to(slopes, (1, 1, tensor.channels)))))


def _pool_window(node: Node, x: Tensor) -> tuple[Window, Shape]:
    """The window, with the padding that `ceil_mode` implies, and the padding as it was given."""
    window = _window(node, x, node["kernel_shape"])
    if window.dilation != (1, 1) or len(node["kernel_shape"]) != 2:
        raise Unsupported("is dilated or not two-dimensional")
    given = window.padding
    if node.get("ceil_mode"):
        # One more step if it is needed to cover the input and it starts inside the input.
        result = np.array(window.result(x.shape))
        uncovered = window.overhang(x.shape, result) < np.add(given[:2], given[2:])
        result += uncovered & (result * window.stride < np.add(x.shape[1:3], given[:2]))
        after = np.maximum(window.overhang(x.shape, result) - given[:2], given[2:])
        window = replace(window, padding=(*given[:2], *after.tolist()))
    return window, given


def max_pool(b: Builder, node: Node, x: View) -> View:
    image = b.tensor(x)
    window = replace(_pool_window(node, image)[0], fill=-math.inf)
    output = b.new((1, *window.result(image.shape), image.channels))
    return View.of(b.add(Op("MAX_POOL_2D", [image], output, window=window)))


def average_pool(b: Builder, node: Node, x: View) -> View:
    """As a depthwise convolution, which XNNPACK takes in int8 where it skips the pool."""
    image = b.tensor(x)
    window, given = _pool_window(node, image)
    if window.kernel == image.shape[1:3] and not any(window.padding):
        return reduce("MEAN", b, node, x, np.array([2, 3]))
    counted = np.pad(
        np.ones(image.shape[1:3]),
        np.reshape(given, (2, 2)).T,
        constant_values=node.get("count_include_pad", 0),
    )
    counted = np.pad(counted, np.subtract(window.padding, given).reshape(2, 2).T)
    windows = sliding_window_view(counted, window.kernel)[:: window.stride[0], :: window.stride[1]]
    counts = windows.sum((2, 3))
    y = b.conv(image, np.full((image.channels, *window.kernel, 1), 1 / counts.max()), 0, window)
    if counts.min() < counts.max():
        y = b.op("MUL", y, constant((counts.max() / counts)[None, :, :, None]))
    return View.of(y)


def reduce(kind: str, b: Builder, node: Node, x: View, axes: Array | None = None) -> View:
    given = node.get("axes") if axes is None else fixed(axes).tolist()
    if not given:
        raise Unsupported("names no axes")
    tensor, order, view = _natural(b, x)
    reduced = sorted(_axis(axis, x, order) for axis in given)
    shape = tuple(1 if axis in reduced else size for axis, size in enumerate(tensor.shape))
    if shape != tensor.shape:
        tensor = b.op(kind, tensor, constant(reduced, np.int32), shape=shape)
    y = view(tensor)
    return y if node.get("keepdims", 1) else replace(y, index=y.index.squeeze(tuple(given)))


def global_pool(kind: str, b: Builder, node: Node, x: View) -> View:
    return reduce(kind, b, node, x, np.arange(2, x.index.ndim))


def concat(b: Builder, node: Node, *parts: Operand) -> View:
    views = [part for part in parts if isinstance(part, View)]
    if len(views) < len(parts):
        raise Unsupported("joins a constant to an image")
    if len(views) == 1:
        return views[0]
    order = views[0].order()
    tensors, axis = [b.tensor(view, order) for view in views], _axis(node["axis"], views[0], order)
    shape = list(tensors[0].shape)
    shape[axis] = sum(tensor.shape[axis] for tensor in tensors)
    joined = b.op("CONCATENATION", *tensors, shape=tuple(shape), axis=axis)
    return View.of(joined, order, views[0].index.ndim)


def pad(
    b: Builder, node: Node, x: View, pads: Any = None, fill: Any = None, axes: Any = None
) -> View:
    amounts = np.zeros((2, x.index.ndim), int)
    given = node["pads"] if pads is None else fixed(pads)
    amounts[:, slice(None) if axes is None else fixed(axes)] = np.reshape(given, (2, -1))
    if not amounts.any():
        return x
    if node.get("mode", b"constant") != b"constant" or x.index.ndim != 4 or amounts[:, :2].any():
        raise Unsupported("does not pad height and width with a constant")
    if amounts.min() < 0:
        height, width = np.add(x.shape[2:], amounts[1, 2:].clip(max=0))
        top, left = (-amounts[0, 2:]).clip(0)
        x, amounts = replace(x, index=x.index[:, :, top:height, left:width]), amounts.clip(0)
    image = b.tensor(x)
    fill = node.get("value", 0.0) if fill is None else fixed(fill).item()
    window = Window(padding=tuple(amounts[:, 2:].ravel().tolist()), fill=fill)
    output = b.new((1, *window.result(image.shape), image.channels))
    return View.of(b.add(Op("PAD", [image], output, window=window)))


def softmax(b: Builder, node: Node, x: View) -> View:
    axis = node.get("axis", -1 if node.opset >= 13 else 1)
    if (x.shape[axis] if node.opset >= 13 else math.prod(x.shape[axis:])) != x.index.size:
        raise Unsupported("is not one softmax over all of its input")
    row = b.tensor(replace(x, index=x.index.ravel()), AS_IS)
    y = b.op("SOFTMAX", b.reshape(row, (1, row.channels)), beta=1.0)
    y.keep_float = True  # In int8 it would split the graph and zero small probabilities.
    return View(y, np.arange(x.index.size).reshape(x.shape))


def compare(true_below: bool, b: Builder, _: Node, x: Any, threshold: Any) -> Comparison:
    threshold = fixed(threshold)
    tensor, order, view = _natural(b, x)
    if (values := _per_channel(threshold, order, tensor)) is None:
        raise Unsupported("has more thresholds than channels")
    thresholds = constant(np.broadcast_to(values, tensor.channels), np.float64)
    return Comparison(view(b.op("STEP", tensor, thresholds)), true_below)


def where(b: Builder, _: Node, test: Any, *choices: Any) -> View:
    levels = [np.unique(fixed(choice)) for choice in choices]
    if not isinstance(test, Comparison) or any(level.size > 1 for level in levels):
        raise Unsupported("does not choose between two numbers by a comparison")
    above, below = levels[::-1] if test.true_below else levels
    return _pointwise(b, test.step, partial(b.affine, gain=above - below, shift=above))


def quantize(b: Builder, node: Node, x: View, scale: Array, zero: Array | None = None) -> View:
    """Rounds onto a grid. The DequantizeLinear that follows then has nothing left to do."""
    stored = onnx.helper.tensor_dtype_to_np_dtype(
        node.get("output_dtype") or onnx.TensorProto.UINT8
    )
    zero = np.zeros((), stored) if zero is None else fixed(zero)
    if fixed(scale).size > 1 or zero.dtype not in (np.int8, np.uint8):
        raise Unsupported("does not round to eight bits with one scale")
    grid = Grid(scale.item(), zero.item() - (128 if zero.dtype == np.uint8 else 0))
    if x.tensor.grid == grid:
        return x

    def rounded(tensor: Tensor) -> Tensor:
        for op in reversed(b.ops):  # Some tools repeat the pair for each consumer.
            if op.options.get("rounds") is tensor and op.output.grid == grid:
                return op.output
        result = b.affine(tensor)
        result.grid, b.ops[-1].options = grid, {"rounds": tensor}
        return result

    return _pointwise(b, x, rounded)


def dequantize(_: Builder, __: Node, x: View, scale: Array, zero: Array | None = None) -> View:
    if not x.tensor.grid or fixed(scale).ravel().tolist() != [x.tensor.grid.scale]:
        raise Unsupported("does not undo a QuantizeLinear")
    return x


def cast(_: Builder, node: Node, x: View) -> View:
    if node["to"] != onnx.TensorProto.FLOAT or not isinstance(x, View):
        raise Unsupported("changes the type of an activation")
    return x


HANDLERS: dict[str, Callable[..., View | Comparison]] = {
    "Add": partial(arithmetic, "ADD"),
    "AveragePool": average_pool,
    "BatchNormalization": batch_norm,
    "Cast": cast,
    "Clip": clip,
    "Concat": concat,
    "Conv": conv,
    "DequantizeLinear": dequantize,
    "Div": partial(arithmetic, "DIV"),
    "Elu": elu,
    "Gelu": lambda b, n, x: unary("GELU", b, n, x, approximate=n.get("approximate") == b"tanh"),
    "Gemm": gemm,
    "GlobalAveragePool": partial(global_pool, "MEAN"),
    "GlobalMaxPool": partial(global_pool, "REDUCE_MAX"),
    "GreaterOrEqual": partial(compare, False),
    "HardSigmoid": hard_sigmoid,
    "HardSwish": partial(unary, "HARD_SWISH"),
    "LayerNormalization": layer_norm,
    "LeakyRelu": lambda b, n, x: unary("LEAKY_RELU", b, n, x, alpha=n.get("alpha", 0.01)),
    "Less": partial(compare, True),
    "MatMul": gemm,
    "MaxPool": max_pool,
    "Mul": partial(arithmetic, "MUL"),
    "PRelu": prelu,
    "Pad": pad,
    "QuantizeLinear": quantize,
    "ReduceMax": partial(reduce, "REDUCE_MAX"),
    "ReduceMean": partial(reduce, "MEAN"),
    "Relu": partial(clip, low=0.0),
    "Sigmoid": partial(unary, "LOGISTIC"),
    "Softmax": softmax,
    "Sub": partial(arithmetic, "SUB"),
    "Tanh": partial(unary, "TANH"),
    "Where": where,
}
