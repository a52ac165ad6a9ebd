import numpy as np
import pytest
from PIL import Image, ImageFilter

import made
from leafbit import LeafbitError
from leafbit.card import NOT_A_LEAF, Rule
from leafbit.diagnosis import Reading, diagnose
from leafbit.looks import Looks, looks
from leafbit_export.pictures import grainy_leaves

CARD = made.card([*made.LABELS, NOT_A_LEAF], rule=Rule(confidence=0.7, sharpness=0.2))
APPLE, BLIGHT, HEALTHY = made.LABELS
GOOD, DARK = Looks(120, 30, 1), Looks(5, 30, 1)


def outcome(*rows, crop=None, measures=None):
    readings = [
        Reading(np.float32(row), m) for row, m in zip(rows, measures or [GOOD] * 9, strict=False)
    ]
    result = diagnose(readings, CARD, crop)
    assert (result.label is None) == (result.reason is not None)
    assert result.top and NOT_A_LEAF not in [candidate.label for candidate in result.top]
    return result.label or result.reason.partition(":")[0]


@pytest.mark.parametrize(
    ("row", "crop", "expected"),
    [
        ([0, 0.8, 0.2, 0], None, BLIGHT),
        ([0, 0.8, 0.2, 0], " TOMATO", BLIGHT),
        ([0, 0.6, 0.4, 0], None, "unsure"),
        ([0.4, 0.6, 0, 0], "tomato", "unsure"),
        ([0.9, 0.1, 0, 0], "tomato", "other crop"),
        ([0, 0.1, 0, 0.9], "tomato", "no leaf"),
        ([0, 0.1, 0, 0.9], None, "no leaf"),
        ([1, 0, 0, 0], "apple", "one class"),
    ],
)
def test_one_photo(row, crop, expected):
    assert outcome(row, crop=crop) == expected


def test_the_only_class_of_a_crop_comes_with_a_caveat():
    result = diagnose([Reading(np.float32([1, 0, 0, 0]), GOOD)], CARD)
    assert result.label == APPLE
    assert "cannot tell" in result.caveat


def test_photos_of_one_plant():
    sure, unsure, healthy, table = [0, 0.9, 0.1, 0], [0, 0.6, 0.4, 0], [0, 0, 1, 0], [0, 0, 0, 1]
    assert outcome(sure, unsure, table) == BLIGHT
    assert outcome(unsure, unsure, unsure) == "unsure"
    assert outcome(healthy, healthy, healthy, sure) == "mixed"
    assert outcome(healthy, sure, measures=[DARK, GOOD]) == BLIGHT
    assert outcome(healthy, table, measures=[DARK, GOOD]) == "dark"


def test_an_unknown_crop_lists_the_known_ones():
    with pytest.raises(LeafbitError, match="apple, tomato"):
        outcome([1, 0, 0, 0], crop="kale")


def test_dark_blank_and_blurred_photos_are_told_apart():
    leaf = grainy_leaves(4, 96, 96)[3]
    blurred = np.asarray(Image.fromarray(leaf).filter(ImageFilter.GaussianBlur(5)))
    photos = leaf, leaf // 16, np.full_like(leaf, 200), blurred
    assert [looks(p).fault(CARD.rule) for p in photos] == [None, "dark", "blank", "blurred"]


def test_names_and_crops_are_read_from_labels():
    card = made.card(["Pepper,_bell___Bacterial_spot", "Corn_(maize)___Common_rust_", "bean_rust"])
    assert card.names == ("Pepper, bell: bacterial spot", "Corn (maize): common rust", "Bean rust")
    assert card.crops == ("pepper", "corn", None)
