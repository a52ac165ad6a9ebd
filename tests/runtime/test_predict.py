import json
import resource
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pytest
from PIL import Image

import made
from leafbit import Classifier, LeafbitError
from leafbit.card import Card
from leafbit.model_file import CHECKSUM, bundle
from leafbit_export.pictures import drawn_leaf, grainy_leaves


@pytest.fixture
def model(run):
    return run / "tiny-binary.tflite"


@pytest.fixture
def leaf(photos):
    return photos / "test" / made.LABELS[1] / "0.png"


def test_the_command_and_the_class_give_the_same_fields(leafbit, model, leaf):
    printed = json.loads(leafbit("predict", model, leaf, "--json").out)
    assert printed == json.loads(json.dumps(asdict(Classifier(model).predict(leaf))))
    assert (printed["label"], printed["name"]) == (made.LABELS[1], "Tomato: late blight")
    assert printed["top"][0]["probability"] == printed["confidence"]


def test_a_blank_photo_is_declined_with_success(leafbit, model, tmp_path):
    Image.new("RGB", (50, 50), "green").save(tmp_path / "blank.png")
    result = leafbit("predict", model, tmp_path, "--json")
    printed = json.loads(result.out)
    assert (result.status, printed["label"], len(printed["top"])) == (0, None, 3)
    assert printed["reason"].startswith("blank")


def test_photos_of_one_plant_give_one_line(leafbit, model, leaf):
    assert leafbit("predict", model, leaf.parent, "--same-plant").out.startswith(
        "The plant: Tomato: late blight"
    )


def test_explain_saves_a_picture_for_each_photo(leafbit, model, leaf, tmp_path):
    assert leafbit("predict", model, leaf, leaf, "--explain", "--out", tmp_path).status == 0
    assert [Image.open(path).size for path in tmp_path.iterdir()] == [(384, 384)] * 2


def test_one_bad_photo_does_not_stop_the_rest(leafbit, model, leaf, tmp_path):
    (tmp_path / "notes.jpg").write_text("no photo")
    result = leafbit("predict", model, leaf, tmp_path / "notes.jpg", leaf)
    made.refused(result, "notes.jpg")
    assert result.out.count("late blight") == 2


@pytest.mark.parametrize("command", ["predict", "export", "eval"])
def test_a_file_that_is_no_model_gets_one_line(leafbit, command, leaf, photos, tmp_path):
    rest = {"predict": [leaf], "export": ["--out", tmp_path / "out"], "eval": ["--data", photos]}
    made.refused(leafbit(command, leaf, *rest[command]), "0.png", "is not a")
    made.refused(leafbit(command, "nowhere", *rest[command]), "nowhere does not exist")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", ["train", "run"])
def test_a_missing_folder_gets_one_line(leafbit, command, tmp_path):
    made.refused(leafbit(command, tmp_path / "nowhere", "--out", tmp_path / "out"), "nowhere")
    assert not list(tmp_path.iterdir())


def test_a_truncated_or_altered_model_is_refused(model, tmp_path):
    content, path = model.read_bytes(), tmp_path / "model.tflite"
    label = content.rindex(b"Tomato___Late_blight")
    for damaged in (
        content[:-100],
        content[:5000],
        content[:5000] + bytes([content[5000] ^ 1]) + content[5001:],
        content[:label] + b"P" + content[label + 1 :],
    ):
        path.write_bytes(damaged)
        with pytest.raises(LeafbitError, match="again"):
            Classifier(path)


def test_labels_that_do_not_fit_the_output_are_refused_at_load(model, tmp_path):
    content = model.read_bytes()
    assert CHECKSUM.encode() in content
    flatbuffer = content[: content.index(b"PK\3\4\x14")]
    (tmp_path / "model.tflite").write_bytes(bundle(flatbuffer, made.card(["a", "b"]), {}))
    with pytest.raises(LeafbitError, match="labels"):
        Classifier(tmp_path / "model.tflite")


def test_a_newer_card_is_refused_with_advice():
    with pytest.raises(LeafbitError, match="Upgrade"):
        Card.from_json(made.card().to_json().replace('"format": 1', '"format": 2'))


def test_threads_can_share_a_classifier(model):
    classifier, leaves = Classifier(model), grainy_leaves(20, 32, 32) * 20
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(classifier.predict, leaves)) == list(map(classifier.predict, leaves))


def test_memory_is_flat_over_100_000_calls(model):
    def resident():
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1]) * resource.getpagesize()

    classifier, leaf = Classifier(model), grainy_leaves(1, 32, 32)[0]
    classifier.predict(leaf)
    before = resident()
    for _ in range(100_000):
        classifier.predict(leaf)
    assert resident() - before < 2_000_000  # 20 bytes a call


@pytest.mark.parametrize("scale", [1, 3])
def test_an_array_in_any_order_is_read_as_its_image(model, scale):
    classifier = Classifier(model)
    pixels = drawn_leaf(1, scale * classifier.card.height, scale * classifier.card.width)
    from_bgr = pixels[:, :, ::-1].copy()[:, :, ::-1]
    assert classifier.predict(from_bgr) == classifier.predict(Image.fromarray(pixels))


def test_a_wrong_array_is_refused(model):
    with pytest.raises(LeafbitError, match="uint8"):
        Classifier(model).predict(np.zeros((8, 8, 3)))


def test_predict_loads_neither_torch_nor_onnx(model, leaf):
    script = "import sys, leafbit.cli; leafbit.cli.main(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, "predict", model, leaf])
    assert not {b"torch", b"onnx", b"matplotlib"} & set(loaded.split())
