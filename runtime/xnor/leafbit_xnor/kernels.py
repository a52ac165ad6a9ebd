"""The binary convolution in Halide: one algorithm, for any of `schedules.py`.

A set bit stands for -1. Padding, which is +1, is then zeroed memory, and so are the spare bits of
a pixel's last word, in activations and weights alike. Over `n` products of signs,

    dot = n - 2 * popcount(activations xor weights)

The result is rounded from `255 * dot + bias`, the very sum that the builtin int8 form of the layer
accumulates, so the two forms give the same codes.

The int8 layers between binary ones have the same outline, with bytes for bits: a max pool takes
the place of packing, and a sum of products that of the count.

The pipelines allocate nothing and check nothing: `layer.c` and `operands.c` see to that.
"""

from dataclasses import replace
from functools import partial
from itertools import product

import halide as hl

from leafbit_xnor.look_ups import LONGEST_ROW, indices, looked_up
from leafbit_xnor.schedules import WORD, Schedule
from leafbit_xnor.sums import differences, in_registers, products

Kernel = tuple[hl.Func, list[hl.ImageParam | hl.Param]]


def pipelines(schedule: Schedule) -> dict[str, Kernel]:
    """By their names in `layer.h`."""
    prepare = pool if schedule.dot else pack
    return {"arrange": arrange(schedule), "pack": prepare(schedule), "convolve": convolve(schedule)}


def arrange(schedule: Schedule) -> Kernel:
    """Puts a file's weights in the order in which `convolve` reads them. It runs once, at load."""
    stored = _buffer(_weight(schedule).with_bits(schedule.lane_bits), 2, "stored")  # tap, channel
    counter, tap, tile = hl.vars("counter tap tile")

    def of_filter(c: hl.Expr, source: hl.Expr = tap) -> hl.Expr:
        return stored[source, hl.min(tile * schedule.channels + c, stored.dim(1).max())]

    if schedule.nibbles:
        lane = indices(of_filter, counter, schedule)
    elif dot := schedule.dot:  # It takes that many bytes of each filter in turn, and not one.
        byte = tap % dot * schedule.counters + counter
        lane = of_filter(byte // dot, tap // dot * dot + byte % dot)
    else:
        lane = of_filter(counter)
    weights = hl.Func("weights")
    weights[counter, tap, tile] = hl.cast(_weight(schedule), lane)
    return _pipeline(weights, stored)


def pack(schedule: Schedule) -> Kernel:
    """Compares each channel with its threshold, and packs eight channels to a byte."""
    image = _buffer(hl.Int(8), 3, "image")  # channel, x, y
    thresholds = _buffer(hl.Int(16), 1, "thresholds")  # the lowest int16 fills the last word
    byte, word, x, y = hl.vars("byte word x y")
    bit, wide = hl.RDom([(0, 8)]), hl.UInt(schedule.gather_bits)

    channel = 8 * byte + bit.x
    value = image[hl.min(hl.likely(channel), image.dim(0).max()), x, y]
    gathered, bits = hl.funcs("gathered bits")
    gathered[byte, x, y] = hl.cast(wide, 0)
    # `value < threshold` in eight bits. A threshold of 128, which all are below, wraps to one that
    # none is. PSADBW's other operand then gives its bit.
    threshold, flag = hl.clamp(thresholds[channel], -128, 128), hl.u8(1) << hl.u8(bit.x)
    below = hl.select(value < hl.i8(hl.u8(threshold)), flag, hl.u8(0))
    always = hl.u8(hl.max(threshold, 0) >> 7) << hl.u8(bit.x)
    gathered[byte, x, y] += hl.cast(wide, hl.absd(below, always))
    bits[byte, x, y] = hl.u8(gathered[byte, x, y])

    # Up to four vectors at a time, so that an image beyond the first cache is read in long runs.
    widths = (n * WORD for n in (8, 4, 2) if n * WORD <= 4 * schedule.vector_bits // 8)
    cases = [(bits.specialize(image.dim(0).extent() % n == 0), n) for n in widths]
    for stage, channels in *cases, (bits, WORD):
        stage.split(byte, word, byte, channels // 8, hl.TailStrategy.RoundUp)
        stage.reorder(byte, x, y, word).vectorize(byte)
    gathered.compute_at(bits, x).store_in(hl.MemoryType.Register).vectorize(byte)
    gathered.update().atomic().reorder(bit.x, byte).vectorize(bit.x).vectorize(byte)
    return _pipeline(bits, image, thresholds)


def pool(schedule: Schedule) -> Kernel:
    """The largest of each 2x2 pixels, plus 128: VNNI multiplies unsigned bytes by signed ones.

    An odd axis ends in a window of one. An image that is not pooled comes as one long pixel of no
    width. A photo has no height either: it is unsigned already, and is only widened.
    """
    image = _buffer(hl.Int(8), 3, "image")  # channel, x, y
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
    return _pipeline(pooled, image, _buffer(hl.Int(16), 1, "thresholds"))


def convolve(schedule: Schedule) -> Kernel:
    """Sums over each window, rescales, clamps and adds the shortcut.

    Output pixels form one axis, and `origins` says where each one's window starts. The words of a
    window form another, and `offsets` says where each lies in it. So tiles stay full on small
    images, the inner loop is long, and neither the stride nor the kernel's shape costs anything.
    """
    bits = _buffer(hl.UInt(schedule.element_bits), 1, "bits")
    origins, offsets = _buffer(hl.Int(32), 1, "origins"), _buffer(hl.Int(32), 1, "offsets")
    weights = _buffer(_weight(schedule), 3, "weights")  # counter, tap, tile
    weights.dim(1).set_stride(schedule.counters)
    bias = _buffer(hl.UInt(32), 1, "bias")  # unsigned, so that it may wrap
    scale = _buffer(hl.Float(32), 1, "scale")
    shortcut = _buffer(hl.Int(8), 2, "shortcut")  # channel, pixel
    mix = _buffer(hl.Int(32), 1, "mix")  # Empty unless the shortcut is on another grid.
    low, high = hl.Param(hl.Float(32), "low"), hl.Param(hl.Float(32), "high")
    across = hl.Param(hl.Int(32), "across")  # the words in a row of a window
    c, p, tile_c, tile_p = hl.vars("c p tile_c tile_p")

    out, plain = hl.Func("out"), mix.dim(0).extent() == 0
    bare = shortcut.dim(1).stride() == 0  # The shortcut is only the zero point.

    def rounded(tile: Schedule, total: hl.Type) -> hl.Expr:
        window = tile, c, p, bits, origins, offsets, weights
        count = partial(looked_up, across) if tile.nibbles else differences
        summed = products(*window, bias) if tile.dot else count(total, *window)
        value = summed[c, p] if tile.dot else hl.i32(bias[c] - 2 * 255 * hl.u32(summed[c, p]))
        branch = hl.Func("branch")
        branch[c, p] = _round(hl.f32(value) * scale[c], low, high)
        for stage in [summed] if tile.dot else [summed, branch]:
            in_registers(stage.compute_at(out, tile_p), tile.channels, tile.pixels)
        return hl.i16(branch[c, p])

    # Byte counters are emptied often. Into 16 bits that takes half the work, and they hold the
    # count of any window but a huge one. A table serves a whole tile, so a wide one loads fewer.
    spare = 2**16 // WORD - 1 - offsets.dim(0).extent()
    short = (hl.min(spare, LONGEST_ROW - across) if schedule.nibbles else spare) >= 0
    wide = replace(schedule, channels=2 * schedule.channels, pixels=4)
    fills_wide = shortcut.dim(0).extent() % wide.channels == 0
    branch = rounded(schedule, hl.UInt(32))
    if schedule.counts_in_bytes:
        usual = rounded(schedule, hl.UInt(16))
        if schedule.nibbles:
            usual = hl.select(fills_wide, rounded(wide, hl.UInt(16)), usual)
        branch = hl.select(short, usual, branch)
    shifted = hl.i8(branch) + shortcut[c, 0]  # `layer.c` narrows the limits to leave it room.
    if schedule.dot:
        out[c, p] = shifted
    else:
        added = hl.select(bare, shifted, hl.i8_sat(branch + hl.i16(shortcut[c, p])))
        out[c, p] = hl.select(plain, added, _mixed(branch, shortcut[c, p], mix))

    def tiled(loops: hl.Stage, tile: Schedule) -> hl.Stage:
        sizes = tile.channels, tile.pixels, hl.TailStrategy.GuardWithIf
        loops.tile(c, p, tile_c, tile_p, c, p, *sizes).reorder(c, p, tile_p, tile_c)
        return loops.vectorize(c).unroll(p)

    # These must nest. Given `short & fills_wide` beside `short`, Halide cannot tell the cases
    # apart. Each then keeps the stages of the others' tiles, and some results are wrong.
    loops = out.specialize(short) if schedule.counts_in_bytes else out
    if schedule.nibbles:
        tiled(loops.specialize(fills_wide), wide).specialize(plain).specialize(bare)
    if schedule.counts_in_bytes:
        tiled(loops, schedule)
    tiled(out, schedule)
    if not schedule.dot:
        loops.specialize(plain).specialize(bare)
    rescaling = bias, scale, shortcut, mix, low, high
    return _pipeline(out, bits, origins, offsets, weights, *rescaling, across)


def _mixed(branch: hl.Expr, shortcut: hl.Expr, mix: hl.ImageParam) -> hl.Expr:
    """The sum of two codes that are on different grids."""
    branch_gain, shortcut_gain, offset, shift, zero, floor, ceiling = (mix[i] for i in range(7))
    weighted = hl.i32(branch) * branch_gain + hl.i32(shortcut) * shortcut_gain + offset
    return hl.i8(hl.max(hl.min((weighted >> hl.u32(shift)) + zero, ceiling), floor))


def _weight(schedule: Schedule) -> hl.Type:
    return (hl.Int if schedule.dot else hl.UInt)(schedule.element_bits)


def _round(x: hl.Expr, low: hl.Expr, high: hl.Expr) -> hl.Expr:
    """To the nearest int16 from `low` to `high`, ties to even.

    Adding 1.5 * 2^23 leaves it in the lowest bits, and positive floats sort as their bits do.
    """
    shift = hl.f32(1.5 * 2**23)
    x, low, high = (hl.reinterpret(hl.Int(32), hl.strict_float(v + shift)) for v in (x, low, high))
    return hl.i16(hl.u32(hl.max(hl.min(x, high), low)))


def _buffer(element: hl.Type, rank: int, name: str) -> hl.ImageParam:
    buffer = hl.ImageParam(element, rank, name)
    for axis in range(rank):
        buffer.dim(axis).set_min(0)
    return buffer


def _pipeline(output: hl.Func, *arguments: hl.ImageParam | hl.Param) -> Kernel:
    for axis in range(output.dimensions()):
        output.output_buffer().dim(axis).set_min(0)
    return output, list(arguments)
