import numpy as np
import pytest

from leafbit_export.convolutions import conv
from leafbit_export.graph import Graph, Grid, Op, Tensor, Window
from leafbit_export.ties import untie_activations, untie_weights


def rounded_twice(sums, multiplier):
    """TFLite's own kernels: to the multiplier's power of two, then the rest, with ties upwards."""
    mantissa, exponent = np.frexp(multiplier)
    return np.floor(np.floor(sums * mantissa + 0.5) * 2.0**exponent + 0.5)


@pytest.mark.parametrize("zero_point", [-128, 0])
def test_rounding_once_and_twice_give_the_same_codes(zero_point):
    x = Tensor("x", (1, 1, 1, 1), Grid(0.03125))
    y = Tensor("y", (1, 1, 1, 100), Grid(0.0625, zero_point))
    op = conv(x, np.geomspace(0.2, 20, 100).reshape(-1, 1, 1, 1), 0, y, Window())
    scales, multiple = untie_weights(op)
    assert (scales * (127 // multiple * multiple) >= op.inputs[1].values.ravel()).all()
    for multiplier in scales / 2:
        low, high = (int((code - zero_point) / multiplier / multiple) for code in (-128, 127))
        sums = multiple * np.arange(low, high)
        once = np.rint(sums.astype(np.float32) * multiplier)
        np.testing.assert_array_equal(rounded_twice(sums, float(multiplier)), once)


@pytest.mark.parametrize("branch", [0.05, 1e-9])
def test_no_sum_lies_next_to_a_half(branch):
    a, b, y = (Tensor("", (1,), Grid(scale)) for scale in (0.1, branch, 0.2))
    untie_activations(Graph(a, [Op("ADD", [a, b], y)]), [[a], [b], [y]])
    codes = np.arange(-255, 256)
    sums = (codes[:, None] * a.grid.scale + codes * b.grid.scale) / y.grid.scale
    assert np.abs(sums % 1 - 0.5).min() > 1 / 4000
    assert b.grid.scale >= 0.99 * branch
