"""The binary convolution in plain NumPy: what every kernel must equal, bit for bit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray


def binary_conv(
    x: NDArray[np.int8],  # [height, width, inputs]
    thresholds: NDArray[np.int16],  # [inputs]
    weights: NDArray[Any],  # +1 and -1, [outputs, kernel height, kernel width, inputs]
    bias: NDArray[np.int32],  # [outputs]
    scale: NDArray[np.float32],  # [outputs]
    shortcut: NDArray[np.int8] | int,  # shaped like the result, or else the result's zero point
    stride: tuple[int, int],
    padding: tuple[int, int, int, int],  # top, left, bottom, right
    limits: tuple[int, int],
    mix: Sequence[int] = (1, 1, 0, 0, 0, -128, 127),
) -> NDArray[np.int8]:
    top, left, bottom, right = padding
    signs = np.where(x >= thresholds, 1, -1)
    signs = np.pad(signs, [(top, bottom), (left, right), (0, 0)], constant_values=1)
    windows = sliding_window_view(signs, weights.shape[1:3], (0, 1))[:: stride[0], :: stride[1]]
    dot = np.einsum("yxcij,oijc->yxo", windows, weights.astype(np.int64))
    branch = np.rint((255 * dot + bias).astype(np.float32) * scale).clip(*limits)
    branch_gain, shortcut_gain, offset, shift, zero, floor, ceiling = mix
    total = branch.astype(int) * branch_gain + np.asarray(shortcut, int) * shortcut_gain + offset
    result: NDArray[np.int8] = ((total >> shift) + zero).clip(floor, ceiling).astype(np.int8)
    return result
