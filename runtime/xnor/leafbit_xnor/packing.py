"""What a convolution does to its image first: a binary one packs it, and an int8 one pools it."""

from itertools import product

import halide as hl

from leafbit_xnor.pipelines import Kernel, buffer, pipeline
from leafbit_xnor.schedules import WORD, Schedule


def pack(schedule: Schedule) -> Kernel:
    """Compares each channel with its threshold, and packs eight channels to a byte."""
    image, thresholds = _operands()
    c, byte, vector, word, x, y = hl.vars("c byte vector word x y")
    below, gathered, bits = hl.funcs("below gathered bits")

    inputs = image.dim(0).extent()
    # With whole bytes and a word or more, the last word can shift inwards and read no further.
    whole = hl.max(inputs % 8, WORD - inputs) == 0
    value = hl.select(whole, image[c, x, y], image[hl.min(hl.likely(c), inputs - 1), x, y])
    below[c, x, y] = hl.min(value, thresholds[c, 1]) < thresholds[c, 0]
    if schedule.masks:
        bits[byte, x, y] = hl.concat_bits([below[8 * byte + bit, x, y] for bit in range(8)])
        below.compute_at(bits, vector).store_in(hl.MemoryType.Register).vectorize(c)
    else:
        bit = hl.RDom([(0, 8)])
        flag = hl.u8(1) << hl.u8(bit.x)
        gathered[byte, x, y] = hl.u8(0)
        gathered[byte, x, y] += hl.select(below[8 * byte + bit.x, x, y], flag, hl.u8(0))
        bits[byte, x, y] = gathered[byte, x, y]
        gathered.compute_at(bits, vector).store_in(hl.MemoryType.Register).vectorize(byte)
        gathered.update().atomic().reorder(bit.x, byte).vectorize(bit.x).vectorize(byte)

    def in_runs(stage: hl.Stage, channels: int, tail: hl.TailStrategy) -> None:
        at_once = min(channels, schedule.vector_bits // 8) if schedule.masks else channels
        stage.split(byte, word, byte, channels // 8, tail).split(byte, vector, byte, at_once // 8)
        stage.reorder(byte, vector, x, word, y).vectorize(byte).unroll(vector)

    # Up to four vectors of a row at a time, so that a large image is read once and in long runs.
    usual = bits.specialize(whole)
    for channels in (n * WORD for n in (8, 4) if n * WORD <= 4 * schedule.vector_bits // 8):
        in_runs(usual.specialize(inputs % channels == 0), channels, hl.TailStrategy.RoundUp)
    in_runs(usual.specialize(inputs >= 2 * WORD), 2 * WORD, hl.TailStrategy.ShiftInwards)
    in_runs(usual, WORD, hl.TailStrategy.ShiftInwards)
    in_runs(bits, WORD, hl.TailStrategy.RoundUp)
    return pipeline(bits, image, thresholds)


def pool(schedule: Schedule) -> Kernel:
    """The largest of each 2x2 pixels, plus 128: VNNI multiplies unsigned bytes by signed ones.

    An odd axis ends in a window of one. An image that is not pooled comes as one long pixel of no
    width. A photo has no height either: it is unsigned already, and is only widened.
    """
    image, thresholds = _operands()
    c, x, y = hl.vars("c x y")
    pooled = hl.Func(hl.UInt(schedule.element_bits), 3, "pooled")
    whole, photo = (image.dim(axis).extent() == 0 for axis in (1, 2))

    def window(axis: int, place: hl.Var) -> list[hl.Expr]:
        return [2 * place, hl.min(2 * place + 1, image.dim(axis).max())]

    largest = hl.max(*(image[c, *corner] for corner in product(window(1, x), window(2, y))))
    value = hl.u8(hl.select(whole, image[c, x, y], largest)) ^ hl.u8(hl.select(photo, 0, 128))
    pooled[c, x, y] = hl.cast(pooled.type(), value)
    pooled.specialize(whole).vectorize(c, WORD, hl.TailStrategy.GuardWithIf)
    pooled.vectorize(c, WORD, hl.TailStrategy.RoundUp)
    return pipeline(pooled, image, thresholds)


def _operands() -> tuple[hl.ImageParam, hl.ImageParam]:
    """The image is by channel, x and y. `layer.c` says how two bytes hold each threshold."""
    return buffer(hl.Int(8), 3, "image"), buffer(hl.Int(8), 2, "thresholds")
