from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

import made
from leafbit.card import NOT_A_LEAF
from leafbit.data.dataset import find_dataset
from leafbit_train import cache
from leafbit_train.augment import Strength, cut_and_mix, retouch, view
from leafbit_train.checkpoint import Epoch
from leafbit_train.examples import NO_SOURCE, Examples, Training
from leafbit_train.inference import normalize
from leafbit_train.loop import logit_gains
from leafbit_train.recipe import Recipe

CARD = made.card([*made.LABELS, NOT_A_LEAF])


def test_a_view_resizes_as_the_photo_reader_does():
    pixels = np.random.default_rng(0).integers(0, 256, (48, 48, 3), np.uint8)
    window = torch.tensor([[[0.25, 0.5]], [[0.5, 1.0]]])
    found = view(torch.tensor(pixels[None]), window, 16, Strength())[0].transpose(0, 1)
    expected = Image.fromarray(pixels).resize((16, 16), Image.Resampling.BILINEAR, (0, 0, 24, 48))
    np.testing.assert_allclose(found, expected, atol=1.1)  # Pillow rounds after each axis.


def test_an_epoch_mixes_the_sources_by_weight(photos):
    samples = find_dataset(photos / "train", photos / "val").train
    recipe = Recipe(size=32, weights=(0.5, 3), not_leaf_share=0.1)
    examples = Training(samples, CARD, recipe, range(40), None)
    order = examples.draw()
    assert Counter(examples.sources[order].tolist()) == {0: 48, 1: 72, NO_SOURCE: 12}
    assert max(Counter(order.tolist()).values()) == 3


@pytest.mark.parametrize("augment", ["light", "zoom", "field"])
@pytest.mark.parametrize(("epochs", "sides"), [(1, [48]), (2, [32, 48]), (4, [32, 32, 32, 48])])
def test_a_run_ends_at_the_models_own_size(photos, augment, epochs, sides):
    recipe = Recipe(size=48, early_size=32, epochs=epochs, augment=augment)
    examples = Training(find_dataset(photos).train, CARD, recipe, range(0), None)
    for epoch, side in enumerate(sides):
        batch = examples.augmented(examples.draw(epoch)[:2], torch.device("cpu"))
        assert normalize(batch, CARD).shape == (2, 3, side, side)


def test_cutmix_mixes_the_labels_as_it_does_the_pixels():
    torch.manual_seed(0)
    shades = torch.arange(400.0)[:, None]
    photos, labels = cut_and_mix(0.25, shades[..., None, None].expand(-1, 3, 32, 32), shades)
    torch.testing.assert_close(photos.mean((2, 3)), labels.expand(-1, 3))
    assert photos.equal(photos.round())  # Pixels are swapped, and never blended.
    assert 75 < (labels != shades).sum() < 125  # three standard deviations


def test_cutmix_ends_before_the_run_does(photos):
    recipe = Recipe(size=32, epochs=4, cutmix=0.5)
    examples = Training(find_dataset(photos).train, CARD, recipe, range(0), None)
    for epoch, share in enumerate([0.5, 0.5, 0.5, 0]):
        examples.draw(epoch)
        assert examples.cutmix == share


def test_retouching_adds_grain_to_its_share_of_the_photos():
    torch.manual_seed(0)
    photos = retouch(0.25, torch.full((400, 32, 32, 3), 100.0))
    grain = photos.std((1, 2, 3))
    assert 75 < (grain > 0).sum() < 125  # three standard deviations
    assert grain.max() == pytest.approx(4, abs=0.4)
    assert photos.mean() == pytest.approx(100, abs=0.1)


def test_retouching_both_sharpens_and_softens(monkeypatch):
    monkeypatch.setattr("leafbit_train.augment.GRAIN", 0)
    torch.manual_seed(0)
    edge = torch.tensor([100.0, 100, 130, 130])[:, None].expand(200, 4, 4, 3)
    steps = retouch(1, edge).diff(dim=2)[:, :, 1]
    assert (steps.min(), steps.max()) == pytest.approx((26, 39), abs=0.5)


def test_a_run_is_retouched_to_its_end(tmp_path):
    for label, colour in zip(made.LABELS, ["red", "green", "blue"], strict=True):
        (tmp_path / label).mkdir()
        Image.new("RGB", (32, 32), colour).save(tmp_path / label / "flat.png")
    for share in 0, 1:
        recipe = Recipe(size=32, epochs=4, augment="flips", retouch=share)
        examples = Training(find_dataset(tmp_path).train, CARD, recipe, range(0), None)
        batch = examples.augmented(examples.draw(3), torch.device("cpu"))
        assert (batch.std((1, 2)).max() > 0.1) == share
        assert 0 <= batch.min() < batch.max() <= 255


def test_a_source_that_lags_needs_smaller_logits(photos):
    samples = find_dataset(photos / "train", photos / "val").train
    examples = Examples(samples, CARD, 32, range(3))
    assert set(logit_gains([], examples, examples).tolist()) == {1}
    gains = logit_gains([Epoch(1, 1, [0.9, 0.5], 1)], examples, examples)
    found = dict(zip(examples.sources.tolist(), gains.tolist(), strict=True))
    assert found == {0: 1, 1: 2, NO_SOURCE: 1}


def test_a_masked_leaf_gets_another_background(tmp_path):
    for folder, colour in {"lab": "red", "field": "blue", "masks": "black"}.items():
        image = Image.new("RGB", (32, 32), colour)
        if folder == "masks":
            image.paste("white", (8, 8, 24, 24))
        (tmp_path / folder / made.LABELS[0]).mkdir(parents=True)
        image.save(tmp_path / folder / made.LABELS[0] / f"{folder == 'field'}.png")
    samples = find_dataset(tmp_path / "lab", tmp_path / "field").train
    examples = Training(
        samples, CARD, Recipe(size=32, augment="flips", paste=1), range(0), tmp_path / "masks"
    )
    photo = examples.augmented(torch.tensor([0]), torch.device("cpu"))[0].round()
    assert (photo[16, 16].tolist(), photo[1, 1].tolist()) == ([255, 0, 0], [0, 0, 255])


def test_the_cache_goes_by_content_and_size(tmp_path, monkeypatch):
    samples = find_dataset(made.class_folders(tmp_path, 1, skip=77)).train
    first = np.array(cache.decoded(samples, CARD, 8))
    with monkeypatch.context() as patch:
        patch.delattr(cache, "try_photos")
        assert np.array_equal(cache.decoded(samples, CARD, 8), first)
    assert cache.decoded(samples, CARD, 9).shape == (3, 9, 9, 3)
    Image.new("RGB", (4, 4), "white").save(samples[0].path)
    assert cache.decoded([*map(replace, samples)], CARD, 8)[0].min() == 255
