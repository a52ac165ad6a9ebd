"""Files that can be made or fetched again."""

from collections.abc import Callable
from pathlib import Path

from leafbit.atomic import drafting


def cache_path(*parts: str) -> Path:
    from platformdirs import user_cache_path  # `predict` needs neither of these.

    return user_cache_path("leafbit").joinpath(*parts)


def cached(kind: str, name: str, make: Callable[[Path], object]) -> Path:
    """A file or folder that `make` writes once, while other processes that want it wait."""
    from filelock import FileLock

    path = cache_path(kind, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if not path.exists():
            with drafting(path) as draft:
                make(draft)
    return path
