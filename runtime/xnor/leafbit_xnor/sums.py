"""The inner loops: a sum over the window of each pixel `p`, for each output channel `c`."""

import operator

import halide as hl
import numpy as np

from leafbit_xnor.schedules import MAX_TAPS, WORD, Schedule

# `generate.py` renames these in the look-up kernel's assembly, where nothing else uses them. Halide
# has no operation for PSHUFB, which looks 16 bytes up in a table of 16. A plain add is faster.
STAND_INS = {"vpsubusb": "vpshufb", "vpaddusb": "vpaddb"}
TABLE = 16
# For each byte, two tables: the bits in which its low and its high nibble differ from each nibble.
_NIBBLES = np.arange(256)[:, None, None] >> [[0], [4]] & 15
_BITS_SET = np.array([nibble.bit_count() for nibble in range(TABLE)], np.uint8)
_DIFFERENCES = hl.Buffer(_BITS_SET[_NIBBLES ^ np.arange(TABLE)].ravel(), "differences")


def differences(
    total: hl.Type, schedule: Schedule, c: hl.Var, p: hl.Var, *operands: hl.ImageParam
) -> hl.Func:
    """The bits in which a window differs from each filter, as a `total` that must hold them."""
    bits, origins, offsets, weights = operands
    # A lane counts for as many words as cannot overflow it, and only then is it widened.
    lanes, words = WORD // schedule.lane_bits, offsets.dim(0).extent()
    longest = (2**schedule.lane_bits - 1) // (WORD // 2 if schedule.nibbles else WORD)
    run = hl.Var("run")
    runs = hl.RDom([(0, 1 if longest >= MAX_TAPS else (words + longest - 1) // longest)])
    step = hl.RDom([(0, lanes), (0, longest)])
    step.where((word := run * longest + step.y) < words)

    counted, differing = hl.funcs("counted differing")
    place = hl.unsafe_promise_clamped(origins[p] + offsets[word] + step.x, 0, bits.dim(0).max())
    weight = weights[c % schedule.counters, word * lanes + step.x, c // schedule.counters]
    if schedule.nibbles:
        tables = hl.unsafe_promise_clamped(hl.i32(bits[place]), 0, 255 * 2 * TABLE)
        count = _look_up(_DIFFERENCES[tables + c % (2 * TABLE)], weight)
    else:
        count = hl.popcount(bits[place] ^ weight)
    # Nothing saturates, but LLVM would regroup plain sums over a word's lanes, and spill.
    add = hl.saturating_add if lanes > 1 else operator.add
    counted[c, p, run] = hl.cast(weights.type(), 0)
    counted[c, p, run] = add(counted[c, p, run], count)
    differing[c, p] = hl.cast(total, 0)
    if schedule.nibbles:
        first = c // TABLE * 2 * TABLE + c % TABLE
        lows, highs = (hl.u16(counted[first + half, p, runs.x]) for half in (0, TABLE))
        differing[c, p] += hl.cast(total, lows + highs)
    else:
        differing[c, p] += hl.cast(total, counted[c, p, runs.x])

    in_registers(counted.compute_at(differing, runs.x), schedule.counters, schedule.pixels)
    vector, half = (2 * TABLE, TABLE) if schedule.nibbles else (schedule.channels,) * 2
    counting = counted.update().reorder(c, p, step.x, step.y).unroll(step.x)
    for update, width in (counting, vector), (differing.update().reorder(c, p, runs.x), half):
        update.vectorize(c, width).unroll(c).unroll(p)
    return differing


def products(schedule: Schedule, c: hl.Var, p: hl.Var, *operands: hl.ImageParam) -> hl.Func:
    """The bias, plus the products of a window's unsigned bytes with each filter's signed ones."""
    pixels, origins, offsets, weights, bias = operands
    dot, width = schedule.dot, schedule.counters
    step = hl.RDom([(0, dot), (0, 4 // dot), (0, offsets.dim(0).extent())])
    place = hl.unsafe_promise_clamped(origins[p] + offsets[step.z], 0, pixels.dim(0).max() - 3)
    pixel = pixels[place + dot * step.y + step.x]
    pixel = hl.i16(pixel) if dot == 2 else pixel  # PMADDWD takes both sides as signed.
    tap, index = 4 * step.z + dot * step.y, dot * (c % width) + step.x
    weight = weights[index % width, tap + index // width, c // width]
    multiplied = hl.Func("multiplied")
    multiplied[c, p] = hl.i32(bias[c])
    multiplied[c, p] += hl.i32(pixel) * hl.i32(weight)
    update = multiplied.update().atomic().reorder(step.x, c, p, step.y, step.z)
    update.vectorize(step.x).vectorize(c, 4 * dot).unroll(c).unroll(p).unroll(step.y)
    return multiplied


def in_registers(stage: hl.Func, channels: int, pixels: int) -> None:
    """Whole tiles are computed even at the edges, from buffers that are padded for it."""
    c, p = stage.args()[:2]
    stage.store_in(hl.MemoryType.Stack).vectorize(c).unroll(p)
    stage.bound_extent(c, channels).bound_extent(p, pixels)


def _look_up(tables: hl.Expr, indices: hl.Expr) -> hl.Expr:
    """In each half of a vector, `table[index]`. Until it is renamed, it only subtracts."""
    return hl.saturating_sub(tables, indices)
