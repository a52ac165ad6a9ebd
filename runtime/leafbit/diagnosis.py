"""The rules that turn probabilities into an answer, or into a reason for giving none.

The app has the same rules in `Diagnosis.java`, and a test holds the two equal.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from leafbit.card import Card
from leafbit.errors import LeafbitError, choose
from leafbit.litert import Probabilities
from leafbit.looks import Looks

TOP = 3

REASONS = {
    "dark": "the photo is too dark; take it in daylight",
    "blank": "the photo shows almost nothing; fill the frame with one leaf",
    "blurred": "the photo is blurred; hold still and focus on the leaf",
    "no leaf": "this does not look like a leaf that the model knows",
    "other crop": "this does not look like {crop}",
    "one class": "the model knows only {name}, so it cannot tell that from anything else in {crop}",
    "mixed": "the photos point to different diagnoses; look at each on its own",
    "unsure": "no class reaches {confidence:.0%}; try a closer photo of one leaf",
}


class Reading(NamedTuple):
    """What the model and the measures make of one photo."""

    probabilities: Probabilities
    looks: Looks


@dataclass(frozen=True)
class Candidate:
    label: str
    name: str
    probability: float


@dataclass(frozen=True)
class Diagnosis:
    """When the model declines, `label` and `name` are None and `reason` says why."""

    photo: str | None
    label: str | None
    name: str | None
    confidence: float
    reason: str | None
    top: tuple[Candidate, ...]
    caveat: str | None = None  # What an answer does not rule out.


def diagnose(
    readings: Sequence[Reading], card: Card, crop: str | None = None, photo: str | None = None
) -> Diagnosis:
    """One diagnosis from the photos of one plant.

    Their probabilities are averaged, since errors on one plant are far from independent. Naming
    the crop drops the other classes but raises no probability, so neither makes confidence up.
    """
    crop = known_crop(crop, card)
    classes = [i for i, real in enumerate(card.is_class) if real and crop in (None, card.crops[i])]
    faults = [_fault(reading, card) for reading in readings]
    usable = [r.probabilities for r, fault in zip(readings, faults, strict=True) if not fault]
    rows = np.array(usable or [reading.probabilities for reading in readings], np.float64)
    mean: list[float] = (rows.sum(0) / len(rows)).tolist()
    ranking = sorted(classes, key=lambda index: -mean[index])[:TOP]
    top = tuple(Candidate(card.labels[index], card.names[index], mean[index]) for index in ranking)
    best, its_crop = top[0], card.crops[ranking[0]]
    alone = its_crop is not None and card.crops.count(its_crop) == 1

    def say(cause: str) -> str:
        facts = {"crop": its_crop, "name": best.name, "confidence": card.rule.confidence}
        return f"{cause}: {REASONS[cause].format_map(facts)}"

    if not usable:
        cause = faults[0]
    elif crop and sum(mean[index] for index in classes) < 0.5:
        cause = "other crop"
    elif crop and alone:
        cause = "one class"
    elif len(rows) > 1 and len({row.argmax() for row in rows if _sure(row.max(), card)}) > 1:
        cause = "mixed"  # Healthy leaves must not outvote a diseased one.
    else:
        cause = None if _sure(best.probability, card) else "unsure"
    if cause:
        return Diagnosis(photo, None, None, best.probability, say(cause), top)
    caveat = say("one class") if alone else None
    return Diagnosis(photo, best.label, best.name, best.probability, None, top, caveat)


def known_crop(crop: str | None, card: Card) -> str | None:
    """`crop` as the card spells it."""
    if crop is None:
        return None
    crops = {name: name for name in card.crops if name}
    if not crops:
        raise LeafbitError("This model's labels name no crops, so leave the crop out.")
    return choose("crop", crop.strip().casefold(), crops)


def _fault(reading: Reading, card: Card) -> str | None:
    leaf = card.is_class[reading.probabilities.argmax()]
    return reading.looks.fault(card.rule) or (None if leaf else "no leaf")


def _sure(probability: float, card: Card) -> bool:
    return probability >= card.rule.confidence
