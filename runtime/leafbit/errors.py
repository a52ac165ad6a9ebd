"""Mistakes that a user can put right."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec


class LeafbitError(Exception):
    """Its message is one line that names the cause and the remedy."""


def listed(names: Iterable[object], limit: int = 8) -> str:
    """`names` for a message, cut short when there are many."""
    items = [str(name) for name in names]
    return ", ".join(items[:limit]) + (f" and {len(items) - limit} more" if items[limit:] else "")


def choose[T](kind: str, name: str, registry: Mapping[str, T]) -> T:
    if name not in registry:
        raise LeafbitError(f"There is no {kind} {name!r}. Choose from: {', '.join(registry)}.")
    return registry[name]


def check_format(what: str, found: object, newest: int) -> None:
    if found not in range(1, newest + 1):
        raise LeafbitError(
            f"{what} has format {found}, and this leafbit reads up to format {newest}. "
            "Upgrade leafbit."
        )


def require_extra(purpose: str, package: str, extra: str) -> None:
    if not find_spec(package):
        raise LeafbitError(
            f"{purpose} needs {package}. In leafbit's source folder, run: pip install '.[{extra}]'"
        )
