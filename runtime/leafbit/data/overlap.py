"""Recognises the photos that a model was trained on, by the start of their files' hashes.

A checkpoint lists them all. A card keeps the smallest, in a few kilobytes. Those are a random
sample of the photos, and all of them in a small set, so any real overlap shows.
"""

import base64
from collections.abc import Callable, Iterable

from leafbit.card import Card

KEY = "training_photo_sketch"
KEPT = 2048
BYTES = 5  # A chance match among 100,000 photos is then a 1 in 5,000 event.


def listing(digests: Iterable[str], *earlier: str, most: int | None = None) -> str:
    """These photos and those of the `earlier` listings."""
    starts = {digest[: 2 * BYTES] for digest in digests}.union(*map(_starts, earlier))
    return base64.b64encode(bytes.fromhex("".join(sorted(starts)[:most]))).decode()


def sketch(digests: Iterable[str], *parents: Card) -> str:
    return listing(digests, *map(_sketch_of, parents), most=KEPT)


def whole_sketch(card: Card) -> str:
    """Its sketch if that lists every photo, and otherwise nothing."""
    return _sketch_of(card) if len(_starts(_sketch_of(card))) < KEPT else ""


def recogniser(photos: str) -> Callable[[str], bool]:
    """Tells whether a hash is in that listing."""
    starts = _starts(photos)
    return lambda digest: digest[: 2 * BYTES] in starts


def count_seen(card: Card, digests: Iterable[str]) -> int:
    """At least this many of the photos with these hashes were trained on."""
    return sum(map(recogniser(_sketch_of(card)), digests))


def _sketch_of(card: Card) -> str:
    return str(card.provenance.get(KEY, ""))


def _starts(photos: str) -> set[str]:
    return set(base64.b64decode(photos).hex(" ", BYTES).split())
