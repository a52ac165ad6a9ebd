"""Diagnoses plant diseases from leaf photos, offline."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from leafbit.errors import LeafbitError
from leafbit.resources import delegate_path

if TYPE_CHECKING:
    from leafbit.classifier import Classifier, Diagnosis

__all__ = ["Classifier", "Diagnosis", "LeafbitError", "delegate_path"]


def __getattr__(name: str) -> Any:
    # NumPy, Pillow and LiteRT load on first use, so that `leafbit --help` starts at once.
    if name in __all__:
        return getattr(import_module("leafbit.classifier"), name)
    raise AttributeError(f"module 'leafbit' has no attribute {name!r}")
