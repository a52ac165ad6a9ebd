"""From a window's scaled sum to an int8 code."""

import halide as hl

from leafbit_xnor import x86
from leafbit_xnor.schedules import Schedule


def nearest(x: hl.Expr, schedule: Schedule) -> hl.Expr:
    """The nearest int16, with ties to even.

    For `x86.nearest`, `operands.c` keeps `x` within an int32. The plain kernels take any float:
    adding 1.5 * 2^23 leaves it in the lowest bits, and positive floats sort as their bits do.
    """
    if schedule.needs.features:
        return narrow(x86.nearest(x), schedule)
    shift = hl.f32(1.5 * 2**23)
    x, zero = (hl.reinterpret(hl.Int(32), v) for v in (hl.strict_float(x + shift), shift))
    return hl.i16_sat(hl.saturating_sub(x, zero))


def narrow(x: hl.Expr, schedule: Schedule) -> hl.Expr:
    """To half the bits, saturating.

    Halide does a saturating cast in 256-bit halves. For 512 bits, the limits are hidden from it in
    a stage of their own, and LLVM then finds the cast.
    """
    half = x.type().with_bits(x.type().bits() // 2)
    if schedule.vector_bits < 512:
        return hl.saturating_cast(half, x)
    largest = hl.Func()
    largest[()] = hl.cast(x.type(), half.max())
    largest.compute_root()
    return hl.cast(half, hl.max(hl.min(x, largest[()]), ~largest[()]))


def shifted(
    branch: hl.Expr, zero: hl.Expr, low: hl.Expr, high: hl.Expr, schedule: Schedule
) -> hl.Expr:
    """The clamped `branch`, plus the zero point. Clamping comes last, when there is least of it."""
    branch, low, high = (narrow(hl.saturating_add(x, zero), schedule) for x in (branch, low, high))
    return hl.max(hl.min(branch, high), low)


def mixed(branch: hl.Expr, shortcut: hl.Expr, mix: hl.ImageParam) -> hl.Expr:
    """The sum of two codes that are on different grids."""
    branch_gain, shortcut_gain, offset, shift, zero, floor, ceiling = (mix[i] for i in range(7))
    weighted = hl.i32(branch) * branch_gain + hl.i32(shortcut) * shortcut_gain + offset
    return hl.i8(hl.max(hl.min((weighted >> hl.u32(shift)) + zero, ceiling), floor))
