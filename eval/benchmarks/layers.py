"""One binary layer through the delegate, packing included, beside XNNPACK's int8 layer."""

import numpy as np
import typer

from benchmarks.timing import heading, interleaved, row
from leafbit.litert import LiteModel, kernels
from leafbit.machine import cpu_name
from leafbit_export.convolutions import conv
from leafbit_export.flatbuffer import to_flatbuffer
from leafbit_export.graph import Graph, Grid, Op, Tensor, Window, constant
from leafbit_export.precisions import PRECISIONS, rewritten
from leafbit_export.rewrites.take_uint8 import take_uint8

# Side, inputs, outputs, kernel and stride. The kernels were tuned on these.
SHAPES = (
    (12, 64, 64, 3, 1),
    (6, 128, 128, 3, 1),
    (3, 256, 256, 3, 1),
    (14, 256, 256, 3, 1),
    (56, 64, 64, 3, 1),
    (28, 128, 128, 3, 1),
    (7, 512, 512, 3, 1),
    (29, 128, 256, 3, 2),
    (19, 96, 160, 3, 1),
    (14, 512, 128, 1, 1),
    (28, 256, 64, 1, 1),
    (40, 64, 128, 3, 2),
    (10, 320, 320, 3, 1),
    (20, 192, 96, 3, 1),
    (9, 128, 288, 5, 1),
    (8, 768, 384, 1, 1),
    (56, 64, 256, 1, 1),
)


def drawn(seed: int, count: int) -> list[tuple[int, ...]]:
    """Shapes that had no part in the design. Each has 64 to 512 channels, in steps of 32."""
    chance = np.random.default_rng(seed)
    choices = range(5, 41), range(64, 513, 32), range(64, 513, 32), (1, 3, 3, 5), (1, 1, 2)
    return [tuple(int(chance.choice(values)) for values in choices) for _ in range(count)]


def layer(shape: tuple[int, ...], precision: str) -> bytes:
    """A file of one op from int8 to int8: the delegate's, or a plain convolution."""
    side, inputs, outputs, kernel, stride = shape
    window = Window((kernel,) * 2, (stride,) * 2, padding=(kernel // 2,) * 4)
    x = Tensor("x", (1, side, side, inputs), Grid(0.1))
    y = Tensor("y", (1, *window.result(x.shape), outputs), Grid(1.0))
    weights = np.random.default_rng(0).choice([-1, 1], (outputs, kernel, kernel, inputs))
    ops = [Op("STEP", [x, constant(np.zeros(inputs))], x.like("step"))] * (precision == "binary")
    ops.append(conv(ops[0].output if ops else x, weights, 0, y, window))
    rewrites = [rewrite for rewrite in PRECISIONS[precision] if rewrite is not take_uint8]
    return to_flatbuffer(rewritten(Graph(x, ops), rewrites))


def ready(shape: tuple[int, ...], precision: str, kernel: str | None = None) -> LiteModel:
    model = LiteModel(layer(shape, precision), kernel=kernel)
    assert model.nodes() == ["DELEGATE"]
    model(np.random.default_rng(0).integers(-128, 128, model.input_shape[1:], np.int8))
    return model


def main(seed: int = 0, count: int = 8) -> None:
    print(f"{cpu_name()}, one thread, ms\n")
    names = kernels()
    heading("Layer", "XNNPACK int8", *(column for name in names for column in (name, "Speed-up")))
    for shape in [*SHAPES, *drawn(seed, count)]:
        models = {name: ready(shape, "binary", name) for name in names}
        models["int8"] = ready(shape, "int8")
        times = interleaved({name: model.interpreter.invoke for name, model in models.items()})
        ours = (
            cell for n in names for cell in (times[n], f"{times['int8'].ms / times[n].ms:.2f}x")
        )
        row("{0}x{0}, {1} to {2}, {3}x{3}, stride {4}".format(*shape), times["int8"], *ours)


if __name__ == "__main__":
    typer.run(main)
