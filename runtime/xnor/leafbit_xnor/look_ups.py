"""Counts differing bits by table, for AVX2, which has no vector popcount.

PSHUFB looks 32 bytes up in a table of 16. Each index is a nibble of one filter. A nibble from each
of two pixels chooses the table, whose bytes hold both pixels' counts, in four bits each. That makes
256 products an instruction. So a 16-bit lane, which is two filters, has four counts:

    x = n0 + 16 n1 + 256 n2 + 4096 n3

Three such `x` can be summed before a count passes 15. Each sum is added to one counter, and after a
shift by four bits to another. Their bytes wrap, and are left holding

    plain:    n0 + 16 n1,  n2 + 16 n3
    shifted:  n1 + 16 n2,  n3

While no count has passed 255, these give `n3`, then `n2`, `n1` and `n0`.
"""

from collections.abc import Callable

import halide as hl
import numpy as np

from leafbit_xnor.schedules import WORD, Schedule

# Halide has no operation for PSHUFB, nor one that adds a lane's bytes apart. `generate.py` renames
# these stand-ins in the kernel's assembly, where nothing else uses them.
STAND_INS = {"vpsubusw": "vpshufb", "vpaddusw": "vpaddb"}
_look_up, _add_bytes = hl.saturating_sub, hl.saturating_add

LANES = 16  # in a vector
NIBBLES = WORD // 4
GROUP = 15 // 4  # The look-ups that four bits can sum.
RUN = 255 // WORD  # The words that a byte can.

_DIFFERING = np.bitwise_count(np.arange(16)[:, None] ^ np.arange(16))
# By the second pixel's nibble and the first's. Each half of a vector has a copy of the table.
_BOTH = np.tile(16 * _DIFFERING[:, None] + _DIFFERING, 2)
_TABLES = hl.Buffer(_BOTH.ravel().view(np.uint16), "tables")


def indices(word_of: Callable[[hl.Expr], hl.Expr], counter: hl.Var) -> hl.Expr:
    """A vector for each nibble of a word. Its low bytes are 16 filters, and its high the next."""
    shift, lane = hl.u32(counter // LANES * 4), counter % LANES
    low, high = (word_of(c) >> shift & 15 for c in (lane, lane + LANES))
    return low | high << 8


def looked_up(
    total: hl.Type, schedule: Schedule, c: hl.Var, p: hl.Var, *operands: hl.ImageParam
) -> hl.Func:
    """As `sums.differences`, from `bits` that have a byte for each nibble."""
    bits, origins, offsets, weights = operands
    n, lane, vector, pair, group, word, run = hl.vars("n lane vector pair group word run")
    tile, words = (lane, vector, pair), offsets.dim(0).extent()
    chosen, grouped, counted, differing = hl.funcs("chosen grouped counted differing")

    places = (NIBBLES * (origins[2 * pair + i] + offsets[word]) + n for i in (0, 1))
    first, second = (bits[hl.unsafe_promise_clamped(x, 0, bits.dim(0).max())] for x in places)
    chosen[n, pair, word] = hl.u16(first) * LANES + hl.u16(second) * (16 * LANES)

    def count(nibble: hl.Expr) -> hl.Expr:
        nibble = hl.min(nibble, NIBBLES - 1)
        table = hl.unsafe_promise_clamped(hl.i32(chosen[nibble, pair, word]), 0, 255 * LANES)
        return _look_up(_TABLES[table + lane], weights[nibble * LANES + lane, word, vector])

    rest, part = hl.RDom([(1, GROUP - 1)]), (*tile, group, word)
    rest.where(GROUP * group + rest.x < NIBBLES)
    grouped[part] = count(GROUP * group)
    grouped[part] = _add_bytes(grouped[part], count(GROUP * group + rest.x))

    step, here = hl.RDom([(0, -(-NIBBLES // GROUP)), (0, RUN)]), (*tile, run)
    step.where(run * RUN + step.y < words)
    x = grouped[*tile, step.x, run * RUN + step.y]
    counted[here] = hl.u16(0), hl.u16(0)
    counted[here] = _add_bytes(counted[here][0], x), _add_bytes(counted[here][1], x >> 4)

    runs = hl.RDom([(0, (words + RUN - 1) // RUN)])
    plain, shifted = (counted[c % LANES, c // (2 * LANES), p // 2, runs.x][i] for i in (0, 1))
    counts = [shifted >> 8]
    for byte in plain >> 8, shifted, plain:
        counts.insert(0, (byte - 16 * counts[0]) & 255)
    differing[c, p] = hl.cast(total, 0)
    differing[c, p] += hl.cast(total, hl.mux(c // LANES % 2 * 2 + p % 2, counts))

    chosen.compute_at(differing, runs.x).bound_storage(word, RUN).vectorize(n).unroll(pair)
    grouped.compute_at(counted, step.x).update().reorder(lane, pair, vector, rest.x).unroll(rest.x)
    counted.compute_at(differing, runs.x).update().reorder(*tile, step.x, step.y).unroll(step.x)
    for stage in chosen, grouped, counted:
        stage.store_in(hl.MemoryType.Stack).bound_extent(pair, schedule.pixels // 2)
    for stage in grouped, counted:
        stage.bound(lane, 0, LANES).bound_extent(vector, schedule.channels // (2 * LANES))
        for definition in stage, stage.update():
            definition.vectorize(lane).unroll(vector).unroll(pair)
    differing.update().reorder(c, p, runs.x).vectorize(c, LANES).unroll(c).unroll(p)
    return differing
