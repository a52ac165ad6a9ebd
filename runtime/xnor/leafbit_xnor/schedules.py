"""How the kernels use each instruction set."""

from dataclasses import dataclass
from typing import NamedTuple

WORD = 32  # A pixel's channels are padded to a multiple of this, in files and in memory.
MAX_TAPS = 2**20  # bytes in a window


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

    AVX2 and AVX-512BW have none. They count whole words by `nibbles`, as `look_ups.py` explains.

    An int8 schedule adds a `dot` of several products to each 32-bit counter: four of bytes with
    VNNI, and two of 16-bit values without it, since a product of bytes can then saturate.
    """

    name: str
    features: tuple[str, ...]
    lane_bits: int
    channels: int
    pixels: int
    wide_pixels: int = 0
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
        return 128 if not self.features else 256 if self.features == _AVX2 else 512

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


_AVX2 = "sse41", "avx", "avx2", "fma", "f16c"
_AVX512BW = ("avx512_skylake",)
# For each Halide architecture, fastest first. A CPU that runs one runs all that follow it.
SCHEDULES = {
    "x86-64": (
        # Halide emits VPOPCNTD only for its Zen 4 target. `delegate.c` checks what that implies.
        Schedule("avx512", ("avx512_zen4",), 32, channels=32, pixels=10, wide_pixels=5),
        Schedule("avx512bw", _AVX512BW, 32, channels=64, pixels=10, wide_pixels=4, nibbles=True),
        Schedule("avx2", _AVX2, 32, channels=32, pixels=6, wide_pixels=4, nibbles=True),
        Schedule("baseline", (), lane_bits=8, channels=32, pixels=3),
    ),
    "arm-64": (Schedule("neon", (), lane_bits=8, channels=64, pixels=3, masks=False),),
    "arm-32": (Schedule("neon", (), lane_bits=8, channels=32, pixels=2, masks=False),),
}
# Each runs beside the schedule of the same rank above. Beside the rest, XNNPACK keeps these layers.
INT8_SCHEDULES = {
    "x86-64": (
        Schedule("vnni", ("avx512_zen4",), 8, channels=32, pixels=9, wide_pixels=5, dot=4),
        Schedule("wide_pairs", _AVX512BW, lane_bits=8, channels=32, pixels=5, dot=2),
        Schedule("pairs", _AVX2, lane_bits=8, channels=16, pixels=5, dot=2),
    )
}


def schedules_for(target: str) -> tuple[tuple[Schedule, ...], tuple[Schedule, ...]]:
    """Binary and int8. `target` is Halide's architecture and system, such as arm-64-android."""
    architecture = target.rpartition("-")[0]
    return SCHEDULES[architecture], INT8_SCHEDULES.get(architecture, ())
