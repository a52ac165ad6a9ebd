"""The binary convolution in Halide: one algorithm, and a schedule for each instruction set.

A set bit stands for -1. Padding, which is +1, is then zeroed memory, and so are the spare bits of
a pixel's last word, in activations and weights alike. Over `n` products of signs,

    dot = n - 2 * popcount(activations xor weights)

The result is rounded from `255 * dot + bias`, the very sum that the builtin int8 form of the layer
accumulates, so the two forms give the same codes.

The pipelines allocate nothing and check nothing. `layer.c` owns the memory and checks the shapes.
"""

import operator
from dataclasses import dataclass

import halide as hl
import numpy as np

WORD = 32  # A pixel's channels are padded to a multiple of this, in files and in memory.
MAX_TAPS = 2**20  # bytes in a window

# Halide has no operation for PSHUFB, which looks 16 bytes up in a table of 16. So `_look_up` writes
# one that takes the same operands and that nothing else here uses, and `build.py` renames it.
STAND_IN, LOOK_UP = "vpsubusb", "vpshufb"
TABLE = 16
# For each byte, two tables: the bits in which its low and its high nibble differ from each nibble.
_NIBBLES = np.arange(256)[:, None, None] >> [[0], [4]] & 15
_BITS_SET = np.array([nibble.bit_count() for nibble in range(TABLE)], np.uint8)
_DIFFERENCES = hl.Buffer(_BITS_SET[_NIBBLES ^ np.arange(TABLE)].reshape(256, -1), "differences")

Kernel = tuple[hl.Func, list[hl.ImageParam | hl.Param]]


@dataclass(frozen=True)
class Schedule:
    """A tile of `channels` by `pixels` counters stays in vector registers.

    Each lane counts for one output channel, and is as wide as the CPU's vector popcount: 32 bits
    with AVX-512, and 8 with NEON's CNT.

    AVX2 has none, and counts by `nibbles`: a byte of activations chooses two tables, and the
    weights' nibbles index them. That takes four instructions for 256 products, where XOR and
    popcount take eight. A vector holds the low nibbles of 16 channels, and then their high ones.
    """

    name: str
    features: tuple[str, ...]
    lane_bits: int
    channels: int
    pixels: int
    gather_bits: int = 64  # x86 sums eight bytes into 64 bits with one PSADBW.
    nibbles: bool = False

    @property
    def counters(self) -> int:
        """For one pixel of a tile."""
        return self.channels * (2 if self.nibbles else 1)


_AVX2 = "sse41", "avx", "avx2", "fma", "f16c"
# For each Halide architecture, fastest first. A CPU that runs one runs all that follow it.
SCHEDULES = {
    "x86-64": (
        # Halide emits VPOPCNTD only for its Zen 4 target. `delegate.c` checks what that implies.
        Schedule("avx512", ("avx512_zen4",), lane_bits=32, channels=32, pixels=6),
        Schedule("avx2", _AVX2, lane_bits=8, channels=32, pixels=4, nibbles=True),
        Schedule("baseline", (), lane_bits=8, channels=32, pixels=3),
    ),
    "arm-64": (Schedule("neon", (), lane_bits=8, channels=64, pixels=3, gather_bits=8),),
    "arm-32": (Schedule("neon", (), lane_bits=8, channels=32, pixels=2, gather_bits=8),),
}


def arrange(schedule: Schedule) -> Kernel:
    """Puts a file's weights in the order in which `convolve` reads them. It runs once, at load."""
    stored = _buffer(hl.UInt(schedule.lane_bits), 2, "stored")  # tap, channel
    counter, tap, tile = hl.vars("counter tap tile")
    c = counter // (2 * TABLE) * TABLE + counter % TABLE if schedule.nibbles else counter
    lane = stored[tap, hl.min(tile * schedule.channels + c, stored.dim(1).max())]
    nibble = lane >> hl.u8(counter // TABLE % 2 * 4) & 15
    weights = hl.Func("weights")
    weights[counter, tap, tile] = nibble if schedule.nibbles else lane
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
    bits[byte, x, y] = hl.u8(gathered[byte, x, y])

    in_pairs = bits.specialize(image.dim(0).extent() % (2 * WORD) == 0)
    for stage, channels in (in_pairs, 2 * WORD), (bits, WORD):
        stage.split(byte, word, byte, channels // 8, hl.TailStrategy.RoundUp)
        stage.reorder(byte, x, y, word).vectorize(byte)
    gathered.compute_at(bits, x).store_in(hl.MemoryType.Register).vectorize(byte)
    gathered.update().atomic().reorder(bit.x, byte).vectorize(bit.x).vectorize(byte)
    return _pipeline(bits, image, thresholds)


def convolve(schedule: Schedule) -> Kernel:
    """Counts differing bits, rescales, clamps and adds the shortcut.

    Output pixels form one axis, and `origins` says where each one's window starts. The words of a
    window form another, and `offsets` says where each lies in it. So tiles stay full on small
    images, the inner loop is long, and neither the stride nor the kernel's shape costs anything.
    """
    lane = hl.UInt(schedule.lane_bits)
    bits = _buffer(lane, 1, "bits")
    origins, offsets = _buffer(hl.Int(32), 1, "origins"), _buffer(hl.Int(32), 1, "offsets")
    weights = _buffer(lane, 3, "weights")  # counter, tap, tile
    weights.dim(1).set_stride(schedule.counters)
    bias = _buffer(hl.UInt(32), 1, "bias")  # includes 255 * n; unsigned, so that it may wrap
    scale = _buffer(hl.Float(32), 1, "scale")
    shortcut = _buffer(hl.Int(8), 2, "shortcut")  # channel, pixel
    mix = _buffer(hl.Int(32), 1, "mix")  # Empty unless the shortcut is on another grid.
    low, high = hl.Param(hl.Float(32), "low"), hl.Param(hl.Float(32), "high")
    c, p, run, tile_c, tile_p = hl.vars("c p run tile_c tile_p")

    # A lane counts for as many words as cannot overflow it, and only then is it widened.
    lanes, words = WORD // schedule.lane_bits, offsets.dim(0).extent()
    longest = (2**schedule.lane_bits - 1) // (WORD // 2 if schedule.nibbles else WORD)
    runs = hl.RDom([(0, 1 if longest >= MAX_TAPS else (words + longest - 1) // longest)])
    step = hl.RDom([(0, lanes), (0, longest)])
    step.where((word := run * longest + step.y) < words)

    counted, differing, branch, out = hl.funcs("counted differing branch out")
    place = hl.unsafe_promise_clamped(origins[p] + offsets[word] + step.x, 0, bits.dim(0).max())
    weight = weights[c % schedule.counters, word * lanes + step.x, c // schedule.counters]
    if schedule.nibbles:
        count = _look_up(_DIFFERENCES[c % (2 * TABLE), hl.i32(bits[place])], weight)
    else:
        count = hl.popcount(bits[place] ^ weight)
    # Nothing saturates, but LLVM would regroup plain sums over a word's lanes, and spill.
    add = hl.saturating_add if lanes > 1 else operator.add
    counted[c, p, run] = hl.cast(lane, 0)
    counted[c, p, run] = add(counted[c, p, run], count)
    differing[c, p] = hl.u32(0)
    if schedule.nibbles:
        first = c // TABLE * 2 * TABLE + c % TABLE
        lows, highs = (hl.u16(counted[first + half, p, runs.x]) for half in (0, TABLE))
        differing[c, p] += hl.u32(lows + highs)
    else:
        differing[c, p] += hl.u32(counted[c, p, runs.x])
    total = hl.i32(bias[c] - 2 * 255 * differing[c, p])
    branch[c, p] = _round(hl.f32(total) * scale[c], low, high)
    branch_gain, shortcut_gain, offset, shift, zero, floor, ceiling = (mix[i] for i in range(7))
    weighted = hl.i32(branch[c, p]) * branch_gain + hl.i32(shortcut[c, p]) * shortcut_gain + offset
    mixed = hl.i8(hl.max(hl.min((weighted >> hl.u32(shift)) + zero, ceiling), floor))
    plain = mix.dim(0).extent() == 0
    out[c, p] = hl.select(plain, hl.i8_sat(branch[c, p] + hl.i16(shortcut[c, p])), mixed)

    out.tile(
        c, p, tile_c, tile_p, c, p, schedule.channels, schedule.pixels, hl.TailStrategy.GuardWithIf
    )
    out.reorder(c, p, tile_p, tile_c).vectorize(c).unroll(p)
    out.specialize(plain)
    counted.compute_at(differing, runs.x)
    differing.compute_at(out, tile_p)
    branch.compute_at(out, tile_p)
    for stage in (counted, differing, branch):
        # Whole tiles are computed even at the edges, from buffers that are padded for it.
        stage.store_in(hl.MemoryType.Stack).vectorize(c).unroll(p)
        stage.bound_extent(c, schedule.counters if stage is counted else schedule.channels)
        stage.bound_extent(p, schedule.pixels)
    vector, half = (2 * TABLE, TABLE) if schedule.nibbles else (schedule.channels,) * 2
    counting = counted.update().reorder(c, p, step.x, step.y).unroll(step.x)
    for update, width in (counting, vector), (differing.update().reorder(c, p, runs.x), half):
        update.vectorize(c, width).unroll(c).unroll(p)
    return _pipeline(out, bits, origins, offsets, weights, bias, scale, shortcut, mix, low, high)


def _look_up(tables: hl.Expr, indices: hl.Expr) -> hl.Expr:
    """In each half of a vector, `table[index]`. Until STAND_IN is renamed, it only subtracts."""
    return hl.saturating_sub(tables, indices)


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
