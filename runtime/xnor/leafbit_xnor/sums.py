"""The inner loops: a sum over the window of each pixel `p`, for each output channel `c`."""

import operator

import halide as hl

from leafbit_xnor.schedules import MAX_TAPS, WORD, Schedule, Tile


def differences(
    total: hl.Type, schedule: Schedule, tile: Tile, c: hl.Var, p: hl.Var, *operands: hl.ImageParam
) -> hl.Func:
    """The bits in which a window differs from each filter, as a `total` that must hold them."""
    bits, origins, offsets, weights = operands
    # A lane counts for as many words as cannot overflow it, and only then is it widened.
    lanes, words = WORD // schedule.lane_bits, offsets.dim(0).extent()
    longest = (2**schedule.lane_bits - 1) // WORD
    run = hl.Var("run")
    runs = hl.RDom([(0, 1 if longest >= MAX_TAPS else (words + longest - 1) // longest)])
    first = int(lanes == 1)  # Such a counter starts as the first word's count, which saves a sum.
    step = hl.RDom([(0, lanes), (first, longest - first)])
    step.where((word := run * longest + step.y) < words)

    counted, differing = hl.funcs("counted differing")

    def count(word: hl.Expr | int, lane: hl.RVar | int) -> hl.Expr:
        place = hl.unsafe_promise_clamped(origins[p] + offsets[word] + lane, 0, bits.dim(0).max())
        weight = weights[c % schedule.counters, word * lanes + lane, c // schedule.counters]
        return hl.popcount(bits[place] ^ weight)

    # Nothing saturates, but LLVM would regroup plain sums over a word's lanes, and spill.
    add = hl.saturating_add if lanes > 1 else operator.add
    counted[c, p, run] = count(0, 0) if first else hl.cast(weights.type(), 0)
    counted[c, p, run] = add(counted[c, p, run], count(word, step.x))
    differing[c, p] = hl.cast(total, 0)
    differing[c, p] += hl.cast(total, counted[c, p, runs.x])

    in_registers(counted.compute_at(differing, runs.x), tile, schedule.channels)
    counting = counted.update().reorder(c, p, step.x, step.y).unroll(step.x)
    for update in counting, differing.update().reorder(c, p, runs.x):
        update.vectorize(c, schedule.channels).unroll(c).unroll(p)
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
    update.vectorize(step.x).vectorize(c, schedule.vector_bits // 32).unroll(c).unroll(p).unroll(
        step.y
    )
    return multiplied


def in_registers(stage: hl.Func, tile: Tile, lanes: int) -> None:
    """Whole tiles are computed even at the edges, from buffers that are padded for it."""
    c, p = stage.args()[:2]
    stage.store_in(hl.MemoryType.Stack).vectorize(c, lanes).unroll(c).unroll(p)
    stage.bound_extent(c, tile.channels).bound_extent(p, tile.pixels)
