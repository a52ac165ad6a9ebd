"""Counts differing bits by table, for x86 up to early AVX-512, which has no vector popcount.

PSHUFB looks a vector's bytes up in a table of 16. Each index is a nibble of one filter. A nibble
from each of two pixels chooses the table, whose bytes hold both pixels' counts, in four bits each.
That makes eight products a byte. So a 16-bit lane, which is two filters, has four counts:

    x = n0 + 16 n1 + 256 n2 + 4096 n3

Three such `x` can be summed before a count passes 15. Each sum is added to one counter, and after a
shift by four bits to another. Their bytes wrap, and are left holding

    plain:    n0 + 16 n1,  n2 + 16 n3
    shifted:  n1 + 16 n2,  n3

While no count has passed 255, these give all four.
"""

from collections.abc import Callable

import halide as hl
import numpy as np

from leafbit_xnor.schedules import WORD, Schedule, Tile
from leafbit_xnor.x86 import add_bytes, look_up

TABLE = 8  # The lanes in a table. A load copies it across the vector.
NIBBLES = WORD // 4
GROUP = 15 // 4  # The look-ups that four bits can sum.
RUN = 255 // WORD  # The words that a byte can.
LONGEST_ROW = 24 * RUN  # Where `total` has 16 bits. Halide keeps up to 16 KB on the stack.

_DIFFERING = np.bitwise_count(np.arange(16)[:, None] ^ np.arange(16))
_BOTH = 16 * _DIFFERING[:, None] + _DIFFERING  # By the second pixel's nibble and the first's.
_TABLES = hl.Buffer(_BOTH.ravel().view(np.uint16), "tables")


def indices(word_of: Callable[[hl.Expr], hl.Expr], counter: hl.Var, schedule: Schedule) -> hl.Expr:
    """A vector for each nibble of a word. Its low bytes hold the first half of the filters."""
    lanes = schedule.vector_bits // 16
    shift, lane = hl.u32(counter // lanes * 4), counter % lanes
    low, high = (word_of(c) >> shift & 15 for c in (lane, lane + lanes))
    return low | high << 8


def looked_up(
    across: hl.Param,
    total: hl.Type,
    schedule: Schedule,
    tile: Tile,
    c: hl.Var,
    p: hl.Var,
    *operands: hl.ImageParam,
) -> hl.Func:
    """As `sums.differences`. Each row of the window, `across` words long, is cut into runs."""
    bits, origins, offsets, weights = operands
    lane, vector, pair, group, word, run, row = hl.vars("lane vector pair group word run row")
    lanes = schedule.vector_bits // 16
    counter, start = (lane, vector, pair), row * across + run * RUN
    grouped, counted, differing = hl.funcs("grouped counted differing")
    offset = offsets[hl.unsafe_promise_clamped(start, 0, offsets.dim(0).max())]
    chosen = _chosen(bits, [origins[2 * pair + i] + offset for i in (0, 1)], pair, run, row)

    def count(nibble: hl.Expr) -> hl.Expr:
        nibble = hl.min(nibble, NIBBLES - 1)
        table = hl.i32(chosen[2 * word + nibble // 4, nibble % 4, pair, run, row])
        table = _TABLES[hl.unsafe_promise_clamped(table, 0, 255 * TABLE) + lane % TABLE]
        return look_up(table, weights[nibble * lanes + lane, start + word, vector])

    rest, part = hl.RDom([(1, GROUP - 1)]), (*counter, group, word, run, row)
    rest.where(GROUP * group + rest.x < NIBBLES)
    grouped[part] = count(GROUP * group)
    grouped[part] = add_bytes(grouped[part], count(GROUP * group + rest.x))

    step, here = hl.RDom([(0, -(-NIBBLES // GROUP)), (0, RUN)]), (*counter, run, row)
    step.where(step.y < hl.max(across - run * RUN, 1))  # It spares a test for an empty run.
    x = grouped[*counter, step.x, step.y, run, row]
    counted[here] = hl.u16(0), hl.u16(0)
    counted[here] = add_bytes(counted[here][0], x), add_bytes(counted[here][1], x >> 4)

    extents = (across + RUN - 1) // RUN, offsets.dim(0).extent() // across
    runs = hl.RDom([(0, hl.max(extent, 1)) for extent in extents])  # Neither is ever empty.
    place = c % lanes, c // (2 * lanes), p // 2
    plain, shifted = (counted[*place, runs.x, runs.y][i] for i in (0, 1))
    n2 = (plain - ((shifted << 4) & 0xF000)) >> 8
    counts = [(plain - (shifted << 4)) & 255, (shifted - (n2 << 4)) & 255, n2, shifted >> 8]
    differing[c, p] = hl.cast(total, 0)
    differing[c, p] += hl.cast(total, hl.mux(c // lanes % 2 * 2 + p % 2, counts))

    # A look-up stalls if its table was chosen only just before, so a row's are chosen at once.
    short = total.bits() == 16
    chosen.compute_at(differing, runs.y if short else runs.x)
    chosen.bound_storage(run, LONGEST_ROW // RUN if short else 1)
    grouped.compute_at(counted, step.x).update().reorder(lane, pair, vector, rest.x).unroll(rest.x)
    counted.compute_at(differing, runs.x).update().reorder(*counter, step.x, step.y).unroll(step.x)
    for stage in chosen, grouped, counted:
        stage.store_in(hl.MemoryType.Stack).bound_extent(pair, tile.pixels // 2)
    for stage in grouped, counted:
        stage.bound(lane, 0, lanes).bound_extent(vector, tile.channels // (2 * lanes))
        for definition in stage, stage.update():
            definition.vectorize(lane).unroll(vector).unroll(pair)
    differing.update().reorder(c, p, runs.x, runs.y).vectorize(c, lanes).unroll(c).unroll(p)
    return differing


def _chosen(bits: hl.ImageParam, starts: list[hl.Expr], pair: hl.Var, *run: hl.Var) -> hl.Func:
    """The place of the table for each `nibble` of each `half` word, in two pixels' runs."""
    half, nibble = hl.vars("half nibble")
    places = (hl.unsafe_promise_clamped(2 * x + half, 0, bits.dim(0).max()) for x in starts)
    first, second = (bits[place] >> hl.u16(4 * nibble) & 15 for place in places)
    chosen = hl.Func("chosen")
    # Of a sum, Halide would know the range, and would then clamp each table's address to it.
    chosen[half, nibble, pair, *run] = first * TABLE ^ second * (16 * TABLE)
    chosen.bound(half, 0, 2 * (RUN + 1)).bound(nibble, 0, 4)
    return chosen.vectorize(half).unroll(nibble).unroll(pair)
