"""Instructions that Halide has no operation for.

Each is written as a stand-in that the convolution has no other use for, and `generate.py` renames
that in its assembly.
"""

import halide as hl

look_up = hl.saturating_sub  # PSHUFB, on 16-bit lanes: the table, and then the indices.
add_bytes = hl.saturating_add  # A 16-bit lane's bytes are added apart.
nearest = hl.i32  # Ties go to even. Any float beyond an int32 gives the lowest one.

_INSTRUCTIONS = {"psubusw": "pshufb", "paddusw": "paddb", "cvttps2dq": "cvtps2dq"}


def renamed(assembly: str) -> str:
    for stand_in, instruction in _INSTRUCTIONS.items():
        assembly = assembly.replace(stand_in, instruction)
    return assembly
