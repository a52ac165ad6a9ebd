"""Lets a card recognise the photos that its model was trained on, in a few kilobytes.

It keeps the start of the smallest file hashes. Those are a random sample of the photos, and all of
them in a small set, so any real overlap shows.
"""

import base64
from collections.abc import Iterable

from leafbit.card import Card

KEY = "training_photo_sketch"
KEPT = 2048
BYTES = 5  # A chance match among 100,000 photos is then a 1 in 5,000 event.


def sketch(digests: Iterable[str], *parents: Card) -> str:
    starts = {digest[: 2 * BYTES] for digest in digests}.union(*map(_known, parents))
    smallest = sorted(starts)[:KEPT]
    return base64.b64encode(bytes.fromhex("".join(smallest))).decode()


def count_seen(card: Card, digests: Iterable[str]) -> int:
    """At least this many of the photos with these hashes were trained on."""
    known = _known(card)
    return sum(digest[: 2 * BYTES] in known for digest in digests)


def _known(card: Card) -> set[str]:
    return set(base64.b64decode(card.provenance.get(KEY, "")).hex(" ", BYTES).split())
