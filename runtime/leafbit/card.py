"""The model card: all that a program needs to know about a model besides its weights."""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from leafbit.errors import LeafbitError, check_format, listed

FORMAT = 1
ONNX_KEY = "leafbit.card"
NOT_A_LEAF = "not_a_leaf"  # The label of the one output that is no diagnosis.


@dataclass(frozen=True)
class Rule:
    """A photo that falls below any of these gets no answer. `looks.py` defines the last three."""

    # Below one half, the model itself holds its best answer more likely wrong than right.
    confidence: float = 0.5
    brightness: float = 16.0
    contrast: float = 3.0
    sharpness: float = 0.0


@dataclass(frozen=True)
class Card:
    labels: tuple[str, ...]
    names: tuple[str, ...]
    crops: tuple[str | None, ...]
    height: int
    width: int
    # The network proper sees (pixel / 255 - mean) / std. A .tflite does that itself.
    mean: tuple[float, ...]
    std: tuple[float, ...]
    resize: str = "stretch"
    rule: Rule = Rule()
    provenance: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if repeated := [label for label, count in Counter(self.labels).items() if count > 1]:
            raise LeafbitError(f"Labels must differ, but these repeat: {listed(repeated)}.")
        if odd := [repr(label) for label in self.labels if not _is_one_line(label)]:
            raise LeafbitError(f"A label must be one line of UTF-8 text. Rename {listed(odd)}.")
        if not len(self.labels) == len(self.names) == len(self.crops):
            raise LeafbitError("A card needs one name and one crop for each label.")
        if len(self.mean) != 3 or not all(0 <= mean <= 1 for mean in self.mean):
            raise LeafbitError(f"The mean must be R,G,B on a 0-1 scale, not {listed(self.mean)}.")
        if len(self.std) != 3 or not all(0 < std < math.inf for std in self.std):
            raise LeafbitError(f"The std must be R,G,B, each above 0, not {listed(self.std)}.")
        if self.resize != "stretch":
            raise LeafbitError(f"The resize rule {self.resize!r} is unknown. Upgrade leafbit.")

    @classmethod
    def for_labels(cls, labels: Sequence[str], **settings: Any) -> Self:
        """A card whose names and crops are read from labels such as `Tomato___Late_blight`."""
        return cls(tuple(labels), tuple(map(_name, labels)), tuple(map(_crop, labels)), **settings)

    @property
    def is_class(self) -> list[bool]:
        """For each output, whether it is a diagnosis."""
        return [label != NOT_A_LEAF for label in self.labels]

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, ensure_ascii=False, sort_keys=True)

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            fields = dict(json.loads(text))
            check_format("The model's card", fields.pop("format"), FORMAT)
            for name in ("labels", "names", "crops", "mean", "std"):
                fields[name] = tuple(fields[name])
            fields["rule"] = Rule(**fields["rule"])
            return cls(**fields)
        except (ValueError, TypeError, KeyError) as error:
            raise LeafbitError(f"The model's card is damaged ({error}). Export again.") from error


def _is_one_line(label: str) -> bool:
    # Surrogates stand for the bytes of a folder name that is not UTF-8.
    return label.splitlines() == [label] and not re.search("[\ud800-\udfff]", label)


def _name(label: str) -> str:
    parts = (" ".join(part.replace("_", " ").split()) for part in label.split("___", 1))
    return ": ".join(parts).capitalize()


def _crop(label: str) -> str | None:
    crop, separator, _ = label.partition("___")
    return re.split(r"[_ ,(]", crop)[0].casefold() or None if separator else None
