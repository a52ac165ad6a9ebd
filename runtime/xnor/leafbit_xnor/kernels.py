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

import halide as hl

from leafbit_xnor.schedules import WORD, Schedule
from leafbit_xnor.sums import TABLE, differences, in_registers, products

Kernel = tuple[hl.Func, list[hl.ImageParam | hl.Param]]


def pipelines(schedule: Schedule) -> dict[str, Kernel]:
    """By their names in `layer.h`."""
    prepare = pool if schedule.dot else pack
    return {"arrange": arrange(schedule), "pack": prepare(schedule), "convolve": convolve(schedule)}


def arrange(schedule: Schedule) -> Kernel:
    """Puts a file's weights in the order in which `convolve` reads them. It runs once, at load."""
    stored = _buffer(_weight(schedule).with_bits(schedule.lane_bits), 2, "stored")  # tap, channel
    counter, tap, tile = hl.vars("counter tap tile")
    c = counter // (2 * TABLE) * TABLE + counter % TABLE if schedule.nibbles else counter
    source = tap
    if dot := schedule.dot:  # It takes that many bytes of each filter in turn, and not one.
        byte = tap % dot * schedule.counters + counter
        c, source = byte // dot, tap // dot * dot + byte % dot
    lane = stored[source, hl.min(tile * schedule.channels + c, stored.dim(1).max())]
    nibble = lane >> hl.u8(counter // TABLE % 2 * 4) & 15
    weights = hl.Func("weights")
    weights[counter, tap, tile] = nibble if schedule.nibbles else hl.cast(_weight(schedule), lane)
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
    # `value < threshold` in eight bits. No value is below the lowest threshold.
    flag = hl.select(thresholds[channel] > -128, hl.u8(1) << hl.u8(bit.x), hl.u8(0))
    chosen = hl.select(value <= hl.i8_sat(hl.i32(thresholds[channel]) - 1), flag, hl.u8(0))
    gathered[byte, x, y] += hl.cast(wide, hl.absd(chosen, hl.u8(0)))  # as PSADBW has it
    packed = gathered[byte, x, y]
    # For a look-up, the place of the byte's tables. That spares the inner loop a shift.
    bits[byte, x, y] = hl.u16(packed) * (2 * TABLE) if schedule.nibbles else hl.u8(packed)

    in_pairs = bits.specialize(image.dim(0).extent() % (2 * WORD) == 0)
    for stage, channels in (in_pairs, 2 * WORD), (bits, WORD):
        stage.split(byte, word, byte, channels // 8, hl.TailStrategy.RoundUp)
        stage.reorder(byte, x, y, word).vectorize(byte)
    gathered.compute_at(bits, x).store_in(hl.MemoryType.Register).vectorize(byte)
    gathered.update().atomic().reorder(bit.x, byte).vectorize(bit.x).vectorize(byte)
    return _pipeline(bits, image, thresholds)


def pool(schedule: Schedule) -> Kernel:
    """The largest of each 2x2 pixels, plus 128: VNNI multiplies unsigned bytes by signed ones.

    A photo comes as one long pixel that is unsigned already, and is only widened.
    """
    image = _buffer(hl.Int(8), 3, "image")  # channel, x, pair of rows
    c, x, y = hl.vars("c x y")
    width = image.dim(1).extent() // 2
    corners = (image[c, 2 * x + right + down, y] for right in (0, 1) for down in (0, width))
    pooled = hl.Func("pooled")
    value = hl.select(width == 0, hl.u8(image[c, x, y]), hl.u8(hl.max(*corners)) ^ 128)
    pooled[c, x, y] = hl.cast(hl.UInt(8 * schedule.spread), value)
    pooled.specialize(width == 0).vectorize(c, WORD, hl.TailStrategy.GuardWithIf)
    pooled.vectorize(c, WORD, hl.TailStrategy.RoundUp)
    return _pipeline(pooled, image, _buffer(hl.Int(16), 1, "thresholds"))


def convolve(schedule: Schedule) -> Kernel:
    """Sums over each window, rescales, clamps and adds the shortcut.

    Output pixels form one axis, and `origins` says where each one's window starts. The words of a
    window form another, and `offsets` says where each lies in it. So tiles stay full on small
    images, the inner loop is long, and neither the stride nor the kernel's shape costs anything.
    """
    bits = _buffer(hl.UInt(schedule.lane_bits * schedule.spread), 1, "bits")
    origins, offsets = _buffer(hl.Int(32), 1, "origins"), _buffer(hl.Int(32), 1, "offsets")
    weights = _buffer(_weight(schedule), 3, "weights")  # counter, tap, tile
    weights.dim(1).set_stride(schedule.counters)
    bias = _buffer(hl.UInt(32), 1, "bias")  # unsigned, so that it may wrap
    scale = _buffer(hl.Float(32), 1, "scale")
    shortcut = _buffer(hl.Int(8), 2, "shortcut")  # channel, pixel
    mix = _buffer(hl.Int(32), 1, "mix")  # Empty unless the shortcut is on another grid.
    low, high = hl.Param(hl.Float(32), "low"), hl.Param(hl.Float(32), "high")
    c, p, tile_c, tile_p = hl.vars("c p tile_c tile_p")

    window = schedule, c, p, bits, origins, offsets, weights
    sums = [products(*window, bias) if schedule.dot else differences(hl.UInt(32), *window)]
    summed, short = sums[0][c, p], offsets.dim(0).extent() < 2**16 // WORD
    if widens := not schedule.dot and schedule.lane_bits < 16:
        # Byte counters are emptied often. Into 16 bits that takes half the work, and they hold
        # the count of any window but a huge one.
        sums.append(differences(hl.UInt(16), *window))
        summed = hl.select(short, hl.u32(sums[1][c, p]), summed)
    total = summed if schedule.dot else hl.i32(bias[c] - 2 * 255 * summed)
    branch, out = hl.funcs("branch out")
    branch[c, p] = _round(hl.f32(total) * scale[c], low, high)
    plain = mix.dim(0).extent() == 0
    if schedule.dot:  # Its shortcut is only the zero point, for which its limits leave room.
        out[c, p] = hl.i8(branch[c, p]) + shortcut[c, 0]
    else:
        added = hl.i8_sat(branch[c, p] + hl.i16(shortcut[c, p]))
        out[c, p] = hl.select(plain, added, _mixed(branch[c, p], shortcut[c, p], mix))

    out.tile(
        c, p, tile_c, tile_p, c, p, schedule.channels, schedule.pixels, hl.TailStrategy.GuardWithIf
    )
    out.reorder(c, p, tile_p, tile_c).vectorize(c).unroll(p)
    for stage in sums:
        in_registers(stage.compute_at(out, tile_p), schedule.channels, schedule.pixels)
    if not schedule.dot:
        (out.specialize(short) if widens else out).specialize(plain)
        in_registers(branch.compute_at(out, tile_p), schedule.channels, schedule.pixels)
    return _pipeline(out, bits, origins, offsets, weights, bias, scale, shortcut, mix, low, high)


def _mixed(branch: hl.Expr, shortcut: hl.Expr, mix: hl.ImageParam) -> hl.Expr:
    """The sum of two codes that are on different grids."""
    branch_gain, shortcut_gain, offset, shift, zero, floor, ceiling = (mix[i] for i in range(7))
    weighted = hl.i32(branch) * branch_gain + hl.i32(shortcut) * shortcut_gain + offset
    return hl.i8(hl.max(hl.min((weighted >> hl.u32(shift)) + zero, ceiling), floor))


def _weight(schedule: Schedule) -> hl.Type:
    return hl.Int(32 // schedule.dot) if schedule.dot else hl.UInt(schedule.lane_bits)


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
