import json
import shutil

import numpy as np
import pytest
from PIL import Image, ImageFilter

import made
from leafbit import Classifier
from leafbit.data.dataset import find_dataset
from leafbit.data.folders import find_photos
from leafbit.resources import bundled, locate_tflite
from leafbit_eval.harness import evaluate
from leafbit_eval.models import find_models
from leafbit_export.pipeline import export
from leafbit_export.source import load_source
from leafbit_train.recipe import Recipe, load_recipe


def test_the_demo_times_every_file_and_claims_no_accuracy(leafbit, tmp_path):
    result = leafbit("demo", "--out", tmp_path)
    assert result.status == 0
    assert "accuracy was not measured" in result.out
    assert "Top-1" not in result.out + (tmp_path / "report.html").read_text()
    rows = json.loads((tmp_path / "results.json").read_text())["results"]
    assert all(row["top1"] is None and row["p50_ms"] for row in rows)
    assert "leaf-binary-binary.tflite" in [row["model"] for row in rows]


def test_a_run_with_a_bundled_name_is_not_passed_over(leafbit, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(run, "leaf-field")
    made.refused(leafbit("export", "leaf-field", "--out", "out"), "./leaf-field")
    assert load_source("./leaf-field").card.labels == load_source(run).card.labels


def test_sizes():
    assert locate_tflite("leaf-binary").stat().st_size <= 300e3
    assert locate_tflite("leaf-field").stat().st_size <= 6e6
    assert sum(f.stat().st_size for run in bundled().values() for f in run.iterdir()) <= 20e6


@pytest.mark.parametrize("name", bundled())
def test_the_committed_recipe_is_the_one_that_it_was_trained_by(name):
    assert Recipe(**Classifier(name).card.provenance["recipe"]) == load_recipe(name)


def test_leaf_binary_is_accurate_and_alike_on_every_target(real_photos, tmp_path):
    (int8,) = export(load_source("leaf-binary"), tmp_path, ["int8"])
    (tmp_path / "leaf-binary.onnx").unlink()
    test = find_dataset(real_photos / "plantvillage").test
    *others, binary = evaluate(find_models([int8.path, "leaf-binary"]), {"test": test})
    assert [row.target for row in others] == ["litert", "pytorch", "onnxruntime"]
    assert (binary.model.kind, binary.trained_on) == ("binary", 0)
    assert binary.accuracy.top1 >= 0.98
    for row in others:
        assert row.accuracy.top1 == pytest.approx(binary.accuracy.top1, abs=0.005)
        assert np.mean(row.probabilities.argmax(1) == binary.probabilities.argmax(1)) >= 0.99


@pytest.mark.parametrize("name", bundled())
def test_objects_and_unfit_photos_get_no_diagnosis(real_photos, name):
    classifier = Classifier(name)
    objects = [classifier.predict(path).label for path in find_photos(real_photos / "not_leaves")]
    assert objects.count(None) >= 0.95 * len(objects)
    for path in list(find_photos(real_photos / "originals"))[::6]:
        with Image.open(path) as photo:
            blurred, dark = (
                photo.filter(ImageFilter.GaussianBlur(10)),
                photo.point(lambda x: x // 16),
            )
        assert [classifier.predict(spoiled).label for spoiled in (blurred, dark)] == [None, None]
