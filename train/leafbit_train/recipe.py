"""Every setting of a training run, and the TOML files that hold them."""

import math
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from leafbit.errors import LeafbitError, listed
from leafbit.text import read_text

RECIPES = Path(__file__).with_name("recipes")

# From the first value up to, but not including, the second.
_RANGES = {
    "size": (32, 1025),
    "epochs": (1, math.inf),
    "batch_size": (2, math.inf),
    "lr": (0, math.inf),
    "mu": (-math.inf, math.inf),
    "lam": (0, 1),
    "weight_decay": (0, math.inf),
    "label_smoothing": (0, 1),
    "seed": (0, 2**31),
}


@dataclass(frozen=True)
class Recipe:
    model: str = "binary-small"
    size: int = 96
    epochs: int = 30
    batch_size: int = 64
    optimizer: str = "dm"
    lr: float = 1.0
    mu: float = 0.9
    lam: float = 0.99
    weight_decay: float = 2e-4
    label_smoothing: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        for field in fields(self):
            value, kind = getattr(self, field.name), type(field.default)
            if type(value) is not kind and (type(value), kind) != (int, float):
                raise LeafbitError(f"{field.name} must be of type {kind.__name__}, not {value!r}.")
        for name, (low, high) in _RANGES.items():
            if not low <= (value := getattr(self, name)) < high:
                raise LeafbitError(f"{name} must be in [{low}, {high}), not {value}.")


def load_recipe(name: str | None, **overrides: Any) -> Recipe:
    """The defaults, under a bundled recipe or a file, under each override that is not None."""
    settings = _read(name) if name else {}
    return Recipe(
        **settings | {key: value for key, value in overrides.items() if value is not None}
    )


def _read(name: str) -> dict[str, Any]:
    bundled = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    path = bundled.get(name, Path(name))
    if not path.is_file():
        raise LeafbitError(f"There is no recipe {name}. Give a file or one of: {listed(bundled)}.")
    try:
        settings = tomllib.loads(read_text(path))
    except ValueError as error:
        raise LeafbitError(f"{path} is not TOML: {error}.") from error
    known = [field.name for field in fields(Recipe)]
    if unknown := [key for key in settings if key not in known]:
        raise LeafbitError(f"{path} sets {listed(unknown)}. Settings are: {', '.join(known)}.")
    return settings
