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

from functools import partial

import halide as hl

from leafbit_xnor.look_ups import LONGEST_ROW, indices, looked_up
from leafbit_xnor.packing import pack, pool
from leafbit_xnor.pipelines import Kernel, buffer, pipeline
from leafbit_xnor.rescaling import mixed, narrow, nearest, shifted
from leafbit_xnor.schedules import WORD, Schedule, Tile
from leafbit_xnor.sums import differences, in_registers, products


def pipelines(schedule: Schedule) -> dict[str, Kernel]:
    """By their names in `choices.h`."""
    prepare = pool if schedule.dot else pack
    return {"arrange": arrange(schedule), "pack": prepare(schedule), "convolve": convolve(schedule)}


def arrange(schedule: Schedule) -> Kernel:
    """Puts a file's weights in the order in which `convolve` reads them. It runs once, at load."""
    stored = buffer(_weight(schedule).with_bits(schedule.lane_bits), 2, "stored")  # tap, channel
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
    return pipeline(weights, stored)


def convolve(schedule: Schedule) -> Kernel:
    """Sums over each window, rescales, clamps and adds the shortcut.

    Output pixels form one axis, and `origins` says where each one's window starts. The words of a
    window form another, and `offsets` says where each lies in it. So tiles stay full on small
    images, the inner loop is long, and neither the stride nor the kernel's shape costs anything.
    """
    bits = buffer(hl.UInt(schedule.element_bits), 1, "bits")
    origins, offsets = buffer(hl.Int(32), 1, "origins"), buffer(hl.Int(32), 1, "offsets")
    weights = buffer(_weight(schedule), 3, "weights")  # counter, tap, tile
    weights.dim(1).set_stride(schedule.counters)
    bias = buffer(hl.UInt(32), 1, "bias")  # unsigned, so that it may wrap
    scale = buffer(hl.Float(32), 1, "scale")
    shortcut = buffer(hl.Int(8), 2, "shortcut")  # channel, pixel
    mix = buffer(hl.Int(32), 1, "mix")  # Empty unless the shortcut is on another grid.
    low, high = hl.Param(hl.Int(16), "low"), hl.Param(hl.Int(16), "high")
    across = hl.Param(hl.Int(32), "across")  # the words in a row of a window
    c, p, tile_c, tile_p = hl.vars("c p tile_c tile_p")

    out, plain = hl.Func("out"), mix.dim(0).extent() == 0
    bare = shortcut.dim(1).stride() == 0  # The shortcut is only the zero point.

    def rounded(tile: Tile, total: hl.Type) -> hl.Expr:
        window = c, p, bits, origins, offsets, weights
        if schedule.dot:
            summed = products(schedule, *window, bias)
            value = summed[c, p]
        else:
            count = partial(looked_up, across) if schedule.nibbles else differences
            summed = count(total, schedule, tile, *window)
            value = hl.i32(bias[c] - 2 * 255 * hl.u32(summed[c, p]))
        branch = hl.Func("branch")
        branch[c, p] = nearest(hl.f32(value) * scale[c], schedule)
        for stage in [summed] if schedule.dot else [summed, branch]:
            in_registers(stage.compute_at(out, tile_p), tile, tile.channels)
        return hl.i16(branch[c, p])

    # Byte counters are emptied often. Into 16 bits that takes half the work, and they hold the
    # count of any window but a huge one.
    spare = 2**16 // WORD - 1 - offsets.dim(0).extent()
    short = (hl.min(spare, LONGEST_ROW - across) if schedule.nibbles else spare) >= 0
    total = hl.UInt(16 if schedule.counts_in_bytes else 32)
    fills_wide = (shortcut.dim(0).extent() - 1) // schedule.channels % 2 == 1
    branch = rounded(schedule.tile, total)
    if schedule.wide:
        branch = hl.select(fills_wide, rounded(schedule.wide, total), branch)
    if schedule.counts_in_bytes:
        branch = hl.select(short, branch, rounded(schedule.tile, hl.UInt(32)))

    clamped = hl.max(hl.min(branch, high), low)
    alone = shifted(branch, hl.i16(shortcut[0, 0]), low, high, schedule)
    if schedule.dot:
        out[c, p] = alone
    else:
        added = hl.select(bare, alone, narrow(clamped + hl.i16(shortcut[c, p]), schedule))
        out[c, p] = hl.select(plain, added, mixed(clamped, shortcut[c, p], mix))

    def tiled(loops: hl.Stage, tile: Tile, usual: bool = True) -> None:
        loops.tile(c, p, tile_c, tile_p, c, p, *tile, hl.TailStrategy.GuardWithIf)
        loops.reorder(c, p, tile_p, tile_c).vectorize(c).unroll(p)
        if usual and not schedule.dot:
            loops.specialize(plain).specialize(bare)

    # These must nest. Given `short & fills_wide` beside `short`, Halide cannot tell the cases
    # apart. Each then keeps the stages of the others' tiles, and some results are wrong.
    loops = out.specialize(short) if schedule.counts_in_bytes else out
    if schedule.wide:
        tiled(loops.specialize(fills_wide), schedule.wide)
    tiled(loops, schedule.tile)
    if schedule.counts_in_bytes:
        tiled(out, schedule.tile, usual=False)
    rescaling = bias, scale, shortcut, mix, low, high
    return pipeline(out, bits, origins, offsets, weights, *rescaling, across)


def _weight(schedule: Schedule) -> hl.Type:
    return (hl.Int if schedule.dot else hl.UInt)(schedule.element_bits)
