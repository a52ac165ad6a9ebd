"""Trains binary networks with the discount momentum optimizer."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from leafbit_train.dm import DM

__all__ = ["DM"]


def __getattr__(name: str) -> Any:
    # torch loads on first use, so that `leafbit --help` works without it.
    if name == "DM":
        from leafbit_train.dm import DM

        return DM
    raise AttributeError(f"module 'leafbit_train' has no attribute {name!r}")
