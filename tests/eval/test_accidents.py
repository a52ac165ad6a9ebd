"""Each long command is killed and runs out of disk. `test_apk.py` does the same to `apk`."""

import shutil

import pytest

from accidents import suffer
from leafbit.data.dataset import find_dataset
from leafbit_train.checkpoint import load_checkpoint

BRIEF = "--size", 32, "--epochs", 2


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("[!.]*") if is_result(path)}


def is_result(path):
    return path.is_file() and not path.parent.name.endswith(".partial")


@pytest.mark.parametrize("name", ["train", "run", "binarize", "study"])
def test_training_keeps_its_last_epoch_and_resumes(leafbit, photos, recipe, tmp_path, name):
    out = tmp_path / "out"
    if name == "binarize":
        leafbit("train", photos, "--model", "chapter-float", *BRIEF, "--out", tmp_path / "float")
    arguments = {
        "train": (photos, "--recipe", recipe, *BRIEF),
        "run": (photos, "--recipe", recipe, "--target", "litert"),
        "binarize": (tmp_path / "float", photos, "--epochs", 2),
        "study": ("splits", photos, *BRIEF),
    }
    command = name, *arguments[name], "--out", out
    for _ in suffer(3, *command):  # The third file is the second epoch's checkpoint.
        (checkpoint,) = (path for path in files(out) if path.suffix == ".safetensors")
        assert len(load_checkpoint(checkpoint).history) == 1
    again = leafbit(*command)
    assert (again.status, "Resuming after epoch 1" in again.err) == (0, True), again.err
    assert not list(out.rglob("*.partial"))


@pytest.mark.parametrize("name", ["export", "eval", "demo"])
def test_earlier_results_stay_as_they_were(leafbit, run, photos, tmp_path, name):
    out = tmp_path / "out"
    arguments = {
        "export": (run,),
        "eval": (run / "tiny-int8.tflite", "--data", photos, "--target", "litert"),
        "demo": (),
    }
    command = name, *arguments[name], "--out", out
    assert leafbit(*command).status == 0
    earlier = files(out)
    for _ in suffer(2, *command):
        assert files(out) == earlier
    assert leafbit(*command).status == 0
    assert sorted(out.iterdir()) == sorted(earlier)


def test_half_a_download_is_never_taken_for_the_set(leafbit, server, photos, tmp_path):
    shutil.make_archive(tmp_path / "set", "zip", photos.parent)
    out = tmp_path / "out"
    command = "data", "fetch", "plantdoc", "--url", f"{server}/set.zip", "--out", out
    for _ in suffer(9, *command):
        assert not out.exists()
    assert leafbit(*command).status == 0
    assert len(find_dataset(out).train) == len(find_dataset(photos).train)
