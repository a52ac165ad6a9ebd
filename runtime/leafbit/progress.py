"""Progress and remarks, which go to stderr so that stdout holds only results."""

import sys
from collections.abc import Iterable, Iterator


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def track[T](items: Iterable[T], description: str, total: int | None) -> Iterator[T]:
    """`items`, with a bar and the time left when stderr is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    from rich import console, progress  # Slow to import, and `predict` shows no bar.

    stderr = console.Console(stderr=True)
    yield from progress.track(items, description, total, console=stderr, transient=True)
