"""How the kernels use each instruction set."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

WORD = 32  # A pixel's channels are padded to a multiple of this, in files and in memory.
MAX_TAPS = 2**20  # bytes in a window


class InstructionSet(NamedTuple):
    name: str  # In `choices.c`, which finds those that a CPU has.
    vector_bits: int
    features: tuple[str, ...]  # Halide's


PLAIN = InstructionSet("PLAIN", 128, ())
SSE41 = InstructionSet("SSE41", 128, ("sse41",))
AVX2 = InstructionSet("AVX2", 256, ("sse41", "avx", "avx2", "fma", "f16c"))
AVX512BW = InstructionSet("AVX512BW", 512, ("avx512_skylake",))
# Halide emits VNNI and VPOPCNTD only for its Zen 4 target, which allows it more. A test holds the
# kernels to the instructions that they are chosen for.
AVX512_VNNI = InstructionSet("AVX512_VNNI", 512, ("avx512_zen4",))
AVX512 = InstructionSet("AVX512", 512, ("avx512_zen4",))


class Tile(NamedTuple):
    channels: int
    pixels: int


@dataclass(frozen=True)
class Schedule:
    """A tile of `channels` by `pixels` counters stays in vector registers.

    A tile of twice the channels by `wide_pixels` loads less for its work. If there is one, it takes
    each pair of tiles, and the narrow one takes only the rest.

    Each lane counts for one output channel, and is as wide as the CPU's vector popcount: 32 bits
    with AVX-512's VPOPCNTD, and 8 with NEON's CNT.

    Other x86 sets have none. They count whole words by `nibbles`, as `look_ups.py` explains.

    An int8 schedule adds a `dot` of several products to each 32-bit counter: four of bytes with
    VNNI, and two of 16-bit values without it, since a product of bytes can then saturate.
    """

    name: str
    needs: InstructionSet
    channels: int
    pixels: int
    wide_pixels: int = 0
    lane_bits: int = 8
    masks: bool = True  # x86 turns a vector of comparisons into bits with one instruction.
    nibbles: bool = False
    dot: int = 0

    @property
    def tile(self) -> Tile:
        return Tile(self.channels, self.pixels)

    @property
    def wide(self) -> Tile | None:
        return Tile(2 * self.channels, self.wide_pixels) if self.wide_pixels else None

    @property
    def vector_bits(self) -> int:
        return self.needs.vector_bits

    @property
    def spread(self) -> int:
        """Bytes in memory for each one of an image, since pairs are wide."""
        return 2 if self.dot == 2 else 1

    @property
    def element_bits(self) -> int:
        """Of the weights and the image, as the inner loop reads them."""
        return 16 if self.nibbles else self.lane_bits * self.spread

    @property
    def counts_in_bytes(self) -> bool:
        return self.nibbles or (self.lane_bits == 8 and not self.dot)

    @property
    def counters(self) -> int:
        """The lanes of a tile's weights for one tap. A lane has two filters' nibbles."""
        return self.channels * (4 if self.nibbles else 1)


_look_ups = partial(Schedule, lane_bits=32, wide_pixels=4, nibbles=True)
_LOOK_UPS_512 = _look_ups("avx512bw", AVX512BW, channels=64, pixels=10)
_VNNI = Schedule("vnni", AVX512_VNNI, channels=32, pixels=9, wide_pixels=5, dot=4)
# For each Halide architecture, fastest first: a binary schedule, and any int8 one to go with it.
_CHOICES: dict[str, dict[str, tuple[Schedule, ...]]] = {
    "x86-64": {
        "avx512": (
            Schedule("avx512", AVX512, channels=32, pixels=10, wide_pixels=5, lane_bits=32),
            _VNNI,
        ),
        "avx512bw_vnni": (_LOOK_UPS_512, _VNNI),
        "avx512bw": (_LOOK_UPS_512, Schedule("wide_pairs", AVX512BW, channels=32, pixels=5, dot=2)),
        "avx2": (
            _look_ups("avx2", AVX2, channels=32, pixels=6),
            Schedule("pairs", AVX2, channels=16, pixels=5, dot=2),
        ),
        "sse4": (
            _look_ups("sse4", SSE41, channels=16, pixels=6),
            Schedule("narrow_pairs", SSE41, channels=8, pixels=5, wide_pixels=2, dot=2),
        ),
        "baseline": (Schedule("baseline", PLAIN, channels=32, pixels=3),),
    },
    "arm-64": {"neon": (Schedule("neon", PLAIN, channels=64, pixels=3, masks=False),)},
    "arm-32": {"neon": (Schedule("neon", PLAIN, channels=32, pixels=2, masks=False),)},
}


def choices_for(target: str) -> dict[str, tuple[Schedule, ...]]:
    """By the names that users give. `target` is Halide's, such as arm-64-android."""
    return _CHOICES[target.rpartition("-")[0]]


def schedules_for(target: str) -> list[Schedule]:
    return list(dict.fromkeys(s for pair in choices_for(target).values() for s in pair))
