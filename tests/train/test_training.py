import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
import torch

import made
from leafbit import Classifier, LeafbitError
from leafbit.card import NOT_A_LEAF
from leafbit.data import overlap
from leafbit.data.dataset import Dataset, find_dataset
from leafbit_train import training
from leafbit_train.checkpoint import load_checkpoint
from leafbit_train.job import Job
from leafbit_train.place import joined
from leafbit_train.recipe import load_recipe

CHECKPOINT = "checkpoint.safetensors"


def test_a_run_learns_and_leaves_its_files(run):
    checkpoint = load_checkpoint(run / CHECKPOINT)
    assert checkpoint.history[-1].val_top1[0] > 0.9
    assert checkpoint.card.labels == (*made.LABELS, NOT_A_LEAF)
    assert len((run / "log.csv").read_text().splitlines()) == 1 + len(checkpoint.history)
    assert (run / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert str(made.ROOT).encode() not in (run / "model.onnx").read_bytes()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"augment": "zoom", "cutmix": 0.5, "retouch": 0.5, "averaged_share": 1},
        {"model": "chapter-float", "layers": "int8", "quantized_share": 0.7},
    ],
)
def test_a_resumed_run_equals_an_unbroken_one(photos, recipe, tmp_path, monkeypatch, settings):
    job = Job(find_dataset(photos), load_recipe(str(recipe), epochs=3, **settings))

    def kill_after_two(message):
        if message.startswith("Epoch 2"):
            raise KeyboardInterrupt

    with joined() as place:
        whole = training.fit(job, tmp_path / "whole", place)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(training, "note", kill_after_two)
            training.fit(job, tmp_path / "broken", place)
        assert len(load_checkpoint(tmp_path / "broken" / CHECKPOINT).history) == 2
        resumed = training.fit(job, tmp_path / "broken", place)
    torch.testing.assert_close(resumed.weights, whole.weights, rtol=0, atol=0)
    assert resumed.card == whole.card


def test_an_averaged_run_ends_with_the_mean_of_its_last_epochs(
    photos, recipe, tmp_path, monkeypatch
):
    ends = []

    def keep(_path, checkpoint):
        ends.append({name: x.clone() for name, x in checkpoint.network().named_parameters()})

    monkeypatch.setattr(training, "save_checkpoint", keep)
    with joined() as place:
        for share in 0, 0.75:
            settings = load_recipe(str(recipe), epochs=4, averaged_share=share)
            training.fit(Job(find_dataset(photos), settings), tmp_path / str(share), place)
    mean = {name: sum(end[name] for end in ends[1:4]) / 3 for name in ends[0]}
    torch.testing.assert_close(ends[-1], mean)
    assert not all(torch.allclose(mean[name], ends[3][name]) for name in mean)


def test_another_job_does_not_overwrite_a_run(leafbit, run, photos, recipe):
    before = (run / CHECKPOINT).read_bytes()
    made.refused(leafbit("train", photos, "--recipe", recipe, "--out", run, "--lr", 0.2), "lr")
    made.refused(leafbit("train", photos / "train", "--recipe", recipe, "--out", run), "inputs")
    assert (run / CHECKPOINT).read_bytes() == before


def test_a_diverging_loss_stops_with_advice(leafbit, photos, recipe, tmp_path):
    flags = "--recipe", recipe, "--model", "chapter-float", "--lr", 1e20
    made.refused(leafbit("train", photos, *flags, "--out", tmp_path / "run"), "lower lr")


def test_unreadable_photos_are_all_named_before_any_work(leafbit, photos, recipe, tmp_path):
    data = shutil.copytree(photos, tmp_path / "data")
    for name in ("empty.jpg", "text.png"):
        (data / "train" / made.LABELS[0] / name).write_text(name[5:])
    result = leafbit("train", data, "--recipe", recipe, "--out", tmp_path / "run")
    made.refused(result, "empty.jpg", "text.png")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        (["--model", "hf-hub:someone/resnet18"], "no model"),
        (["--model", "abacus"], "binary-small"),
        (["--optimizer", "abacus"], "adam"),
        (["--recipe", "abacus"], "leaf-binary"),
        (["--recipe", "leaf-binary"], "2 sources"),
        (["--size", 3], "size"),
    ],
)
def test_bad_settings_get_one_line(leafbit, photos, tmp_path, flags, word):
    made.refused(leafbit("train", photos, "--out", tmp_path / "run", *flags), word)


def test_flags_override_a_recipe_that_windows_saved(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes('model = "binary-small"\r\nepochs = 7\r\nlr = 2\r\n'.encode("utf-16"))
    assert load_recipe(str(path), lr=0.5) == replace(load_recipe("binary-small"), epochs=7, lr=0.5)


def test_binarize_goes_from_a_float_run_to_a_binary_file(leafbit, photos, recipe, run, tmp_path):
    flags = "--recipe", recipe, "--model", "chapter-float", "--epochs", 4, "--lr", 0.02
    assert leafbit("train", photos, *flags, "--out", tmp_path / "float").status == 0
    binary = tmp_path / "binary"
    assert (
        leafbit(
            "binarize", tmp_path / "float", photos, "--out", binary, "--epochs", 6, "--lr", 0.05
        ).status
        == 0
    )
    assert leafbit("export", binary, "--out", binary).status == 0
    classifier = Classifier(binary / "binary-binary.tflite")
    tests = find_dataset(photos).test
    assert sum(classifier.predict(s.path).top[0].label == s.label for s in tests) > 0.8 * len(tests)
    made.refused(leafbit("binarize", run, photos, "--out", tmp_path / "again"), "float")


@pytest.mark.parametrize("flags", [[], ["--model", "chapter-float", "--quantize", "--lr", 0.02]])
def test_a_quantized_run_is_trained_on_from_its_own_weights(
    leafbit, photos, recipe, tmp_path, flags
):
    first, second = tmp_path / "first", tmp_path / "second"
    assert (
        leafbit("train", photos, "--recipe", recipe, *flags, "--epochs", 2, "--out", first).status
        == 0
    )
    onward = "train", photos, "--from", first, "--out", second
    made.refused(leafbit(*onward, "--model", "binary-tiny"), "holds no binary-tiny")
    assert leafbit(*onward, "--lr", 0).status == 0
    before, after = (load_checkpoint(run / CHECKPOINT).network() for run in (first, second))
    torch.testing.assert_close(dict(after.named_parameters()), dict(before.named_parameters()))


def test_no_photo_that_an_ancestor_learned_is_held_out(photos, recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(overlap, "KEPT", 8)  # As with a set too large for the card to list.
    samples, learned, parent = find_dataset(photos / "train").train, set(), None
    for seed, some in enumerate([samples[::2], samples[::4] + samples[1::2], samples]):
        job = Job(Dataset(some), load_recipe(str(recipe), epochs=1, seed=seed), parent=parent)
        split = job.settled().dataset
        assert {sample.label for sample in split.val} == set(made.LABELS)
        assert learned.isdisjoint(split.val)
        with joined() as place:
            training.fit(job, tmp_path / str(seed), place)
        parent = load_checkpoint(tmp_path / str(seed) / CHECKPOINT)
        learned.update(split.train)


def test_a_parent_that_leaves_nothing_to_hold_out_is_refused(leafbit, photos, run, tmp_path):
    made.refused(leafbit("train", photos / "train", "--from", run, "--out", tmp_path), "val split")


def test_a_parent_with_no_listing_is_known_by_its_card(photos, recipe, tmp_path, monkeypatch):
    monkeypatch.setattr(overlap, "KEPT", 64)
    job = Job(find_dataset(photos / "train"), load_recipe(str(recipe))).settled()
    parent = replace(job.start(tmp_path), trained_on="")
    again = Job(find_dataset(photos / "train"), job.recipe, parent=parent)
    assert again.settled().dataset == job.dataset
    with pytest.raises(LeafbitError, match="val split"):
        replace(again, recipe=replace(job.recipe, seed=1)).settled()


WORKER = """
import hashlib, json, os, sys
from pathlib import Path
from leafbit.data.dataset import find_dataset
from leafbit_train import examples, training
from leafbit_train.job import Job
from leafbit_train.place import joined
from leafbit_train.recipe import load_recipe

photos, recipe, out = map(Path, sys.argv[1:])
validated, pixels = [], examples.Examples.pixels
def watched(self, batch, device):
    validated.extend(batch.tolist() if type(self) is examples.Examples else [])
    return pixels(self, batch, device)
examples.Examples.pixels = watched
with joined() as place:
    job = Job(find_dataset(photos), load_recipe(str(recipe), epochs=1))
    state = training.fit(job, out / f"run{place.rank}", place)
weights = hashlib.sha256(b"".join(t.numpy().tobytes() for t in state.weights.values()))
(out / f"{place.rank}.json").write_text(json.dumps([weights.hexdigest(), validated]))
"""


def test_two_processes_agree_share_validation_and_one_writes(photos, recipe, tmp_path, monkeypatch):
    (tmp_path / "worker.py").write_text(WORKER)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    local = ["--rdzv-backend=c10d", "--rdzv-endpoint=localhost:0", "--local-addr=localhost"]
    subprocess.run(
        [*torchrun, *local, tmp_path / "worker.py", photos, recipe, tmp_path], check=True
    )
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1))
    assert first[0] == second[0]
    assert sorted(first[1] + second[1]) == list(range(len(find_dataset(photos).val)))
    assert [folder.name for folder in tmp_path.glob("run*")] == ["run0"]
