"""Every setting of a training run, and the TOML files that hold them."""

import math
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from leafbit.errors import LeafbitError, listed
from leafbit.text import read_text

RECIPES = Path(__file__).with_name("recipes")

# From the first value up to the second.
_RANGES = {
    "size": (32, 1024),
    "early_size": (32, 1024),
    "epochs": (0, 10**6),
    "batch_size": (2, 10**6),
    "lr": (0, 10**30),
    "taper": (0, 1),
    "mu": (-(10**6), 10**6),
    "lam": (0, 0.99999),
    "weight_decay": (0, 1),
    "label_smoothing": (0, 1),
    "step_every": (0, 10**6),
    "quantized_share": (0, 1),
    "averaged_share": (0, 1),
    "not_leaf_share": (0, 1),
    "paste": (0, 1),
    "cutmix": (0, 1),
    "retouch": (0, 1),
    "answer_accuracy": (0, 1),
    "seed": (0, 2**31),
}


@dataclass(frozen=True)
class Recipe:
    """docs/training.md explains each setting. The defaults fine-tune a small float network."""

    model: str = "mobilenetv3_large_100.ra_in1k"
    pretrained: bool = True
    layers: str = "float"
    quantized_share: float = 0.25
    size: int = 160
    early_size: int = 0  # 0 is `size`.
    epochs: int = 0  # 0 chooses by the number of photos.
    batch_size: int = 32
    optimizer: str = "dm"
    lr: float = 0.7
    taper: float = 0.1
    mu: float = 0.9
    lam: float = 0.9
    step_every: int = 0  # 0 is a cosine.
    averaged_share: float = 0.0
    weight_decay: float = 2e-4
    label_smoothing: float = 0.1
    augment: str = "light"
    weights: tuple[float, ...] = ()
    paste: float = 0.5
    cutmix: float = 0.0
    retouch: float = 0.0
    not_leaf_share: float = 0.05
    answer_accuracy: float = 0.9
    seed: int = 0

    def __post_init__(self) -> None:
        if isinstance(self.weights, list):
            object.__setattr__(self, "weights", tuple(self.weights))
        for field in fields(self):
            value, kind = getattr(self, field.name), type(field.default)
            if type(value) is not kind and (type(value), kind) != (int, float):
                wanted = "list" if kind is tuple else kind.__name__
                raise LeafbitError(f"{field.name} must be of type {wanted}, not {value!r}.")
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if value != getattr(Recipe, name) and not low <= value <= high:
                raise LeafbitError(f"{name} must be from {low} to {high:g}, not {value}.")
        if not all(isinstance(w, int | float) and 0 < w < math.inf for w in self.weights):
            raise LeafbitError(f"weights must be numbers above 0, not {listed(self.weights)}.")


def load_recipe(name: str | None, **overrides: Any) -> Recipe:
    """In rising order: the defaults, the model's own recipe, `name`, and each override."""
    given = given_settings(name, **overrides)
    own = str(given.get("model"))
    return Recipe(**(_read(own) if own in _bundled() else {}) | given)


def given_settings(name: str | None, **overrides: Any) -> dict[str, Any]:
    flags = {key: value for key, value in overrides.items() if value is not None}
    return (_read(name) if name else {}) | flags


def _read(name: str) -> dict[str, Any]:
    path = _bundled().get(name, Path(name))
    if not path.is_file():
        raise LeafbitError(f"There is no recipe {name}. Give a file or: {listed(_bundled())}.")
    try:
        settings = tomllib.loads(read_text(path))
    except ValueError as error:
        raise LeafbitError(f"{path} is not TOML: {error}.") from error
    known = [field.name for field in fields(Recipe)]
    if unknown := [key for key in settings if key not in known]:
        raise LeafbitError(f"{path} sets {listed(unknown)}. Settings are: {', '.join(known)}.")
    return settings


def _bundled() -> dict[str, Path]:
    return {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
