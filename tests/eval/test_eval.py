import csv
import json
import shutil
import tracemalloc

import pytest

import made
from leafbit import photos as reader
from leafbit.data.dataset import find_dataset
from leafbit_eval import harness
from leafbit_eval.models import find_models
from leafbit_eval.targets import TARGETS


@pytest.fixture
def alone(run, tmp_path):
    """The binary file with no source beside it, so that only LiteRT runs."""
    return shutil.copy(run / "tiny-binary.tflite", tmp_path)


def test_run_goes_from_unsplit_photos_to_a_table_and_a_report(leafbit, photos, recipe, tmp_path):
    result = leafbit("run", photos / "train", "--recipe", recipe, "--out", tmp_path / "a", "--json")
    assert result.status == 0
    rows = json.loads(result.out)["results"]
    assert [(row["model"], row["target"]) for row in rows] == [
        ("a.safetensors", "pytorch"),
        ("a.onnx", "onnxruntime"),
        ("a-int8.tflite", "litert"),
        ("a-binary.tflite", "litert"),
    ]
    for row in rows:
        assert row["top1"] > 0.8
        assert (row["photos"], row["agreement"], row["trained_on"]) == (12, 1, 0)
        assert 0 < row["p50_ms"] <= row["p95_ms"]
        assert row["p50_ms"] < row["photo_to_answer_ms"]
        assert row["peak_bytes"] > row["size_bytes"]
    assert "Ship a-" in (tmp_path / "a" / "report.html").read_text()


def test_each_set_has_its_row_and_training_photos_are_flagged(leafbit, alone, photos):
    result = leafbit("eval", alone, "--data", photos, "--data", photos / "train", "--json")
    rows = json.loads(result.out)["results"]
    assert [(r["data"], r["photos"], r["trained_on"]) for r in rows] == [
        ("leaves", 24, 0),
        ("train", 96, 96),
    ]
    assert "96 of the photos in train were trained on" in result.err


def test_a_class_that_the_model_lacks_is_named(leafbit, alone, tmp_path):
    data = made.class_folders(tmp_path / "data", 1, {"Kale___healthy": (1, 1, 1)} | made.TINTS)
    made.refused(leafbit("eval", alone, "--data", data), "Kale___healthy")


def test_a_target_that_crashes_or_is_absent_leaves_the_others(
    leafbit, alone, photos, tmp_path, monkeypatch
):
    crash = tmp_path / "python"
    crash.write_text("#!/bin/sh\nkill -SEGV $$")
    crash.chmod(0o755)
    monkeypatch.setenv("LEAFBIT_TFLITE_RUNTIME", str(crash))
    monkeypatch.delenv("LEAFBIT_ARM64", raising=False)
    targets = [f"--target={name}" for name in ("tflite-runtime", "litert-arm64", "litert")]
    result = leafbit("eval", alone, "--data", photos, *targets, "--json")
    crashed, absent, ran = json.loads(result.out)["results"]
    assert result.status == 1
    assert "Segmentation fault" in crashed["error"]
    assert "make build/arm64" in absent["error"]
    assert ran["top1"] > 0.9


def test_limits_choose_the_file_or_fail(leafbit, run, alone, photos, tmp_path):
    int8 = shutil.copy(run / "tiny-int8.tflite", tmp_path)
    both = "eval", int8, alone, "--data", photos
    result = leafbit(*both, "--max-size", "300KB", "--min-accuracy", "90%", "--max-latency", 1000)
    assert (result.status, "Ship tiny-binary.tflite" in result.out) == (0, True)
    made.refused(
        leafbit(*both, "--max-size", "0.1MB", "--max-latency", 0), "No file", "takes", "KB"
    )
    made.refused(leafbit(*both, "--max-size", "300"), "unit")


def test_formulas_stay_text_in_the_csv(leafbit, alone, photos, tmp_path):
    model, data = (
        shutil.copy(alone, tmp_path / "=1+1"),
        shutil.copytree(photos, tmp_path / "@SUM(1)"),
    )
    leafbit("eval", model, "--data", data, "--out", tmp_path / "out")
    for name in ("results.csv", "classes.csv"):
        with (tmp_path / "out" / name).open(encoding="utf-8-sig") as file:
            row = next(csv.DictReader(file))
        assert (row["model"], row["data"]) == ("'=1+1", "'@SUM(1)")


def test_each_photo_is_decoded_once_for_all_targets(run, photos, monkeypatch):
    opened, open_image = [], reader.Image.open
    monkeypatch.setattr(reader.Image, "open", lambda path: opened.append(path) or open_image(path))
    samples = find_dataset(photos).test
    results = harness.evaluate(find_models([run]), {"test": samples}, ["litert", "litert-stock"])
    assert len(results) == 4
    assert sorted(opened) == sorted(sample.path for sample in samples)


def test_photos_are_not_held_in_memory(alone, photos):
    def peak(times):
        tracemalloc.start()
        harness.evaluate(find_models([alone]), {"test": find_dataset(photos).train * times})
        result = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return result

    # What remains for each photo is its probabilities and measures, far less than its pixels.
    assert peak(30) - peak(3) < 27 * 96 * (32 * 32 * 3) / 8


def test_the_help_names_every_target(leafbit):
    text = "".join(leafbit("eval", "--help").out.split())
    assert [name for name in TARGETS if name not in text] == []
