"""The app's own classes under Robolectric, with the APK's runtime and delegate behind them."""

import json
import os
import re
import shutil
import subprocess
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import made
from leafbit import Classifier
from leafbit.card import NOT_A_LEAF, Rule
from leafbit.data.folders import find_photos
from leafbit.diagnosis import REASONS, Reading, diagnose
from leafbit.looks import Looks, looks
from leafbit.photos import read_photo
from leafbit.resources import bundled, locate_tflite
from leafbit_android import code
from leafbit_android.apk import resources
from leafbit_export.pictures import drawn_leaf, grainy_leaves

HERE = Path(__file__).parent
SCREENSHOTS = made.ROOT / "build" / "screenshots"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A Maven project with the app's classes compiled in it, and the tests' libraries."""
    folder = tmp_path_factory.mktemp("project")
    shutil.copy(HERE / "pom.xml", folder)
    (folder / "target").mkdir()
    resources("org.leafbit", folder)
    code.dex([*code.JAVA.glob("*.java"), *folder.rglob("R.java")], folder / "target")
    goals = "enforcer:enforce", "dependency:copy-dependencies"
    subprocess.run(["mvn", "-q", "-B", *goals], cwd=folder, check=True)
    for aar in (folder / "target" / "dependency").glob("*.aar"):
        aar.with_suffix(".jar").write_bytes(zipfile.Path(aar, "classes.jar").read_bytes())
    return folder


@pytest.fixture(scope="module")
def junit(project, apk, natives):
    libraries = project / "target" / "dependency"
    jars = [jar for jar in libraries.glob("*.jar") if "instrumented" not in jar.name]
    path = ":".join(map(str, [project / "tests", project / "target" / "classes", *jars]))
    javac = "javac", "--release", "25", "-proc:none", "-nowarn", "-cp", path
    subprocess.run([*javac, "-d", project / "tests", *HERE.glob("*.java")], check=True)
    settings = project / "tests" / "com" / "android" / "tools" / "test_config.properties"
    settings.parent.mkdir(parents=True)
    settings.write_text(
        f"android_merged_manifest={project}/manifest.xml\nandroid_resource_apk={apk}"
    )

    def run(name, folder):
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        options = {
            "robolectric.offline": "true",
            "robolectric.dependency.dir": libraries,
            "robolectric.graphicsMode": "NATIVE",
            "folder": folder,
            "screenshots": SCREENSHOTS,
        }
        java = ["java", "--add-opens=java.base/java.io=ALL-UNNAMED", "-cp", path]
        java += [*(f"-D{key}={value}" for key, value in options.items())]
        command = [*java, "org.junit.runner.JUnitCore", f"org.leafbit.{name}"]
        environment = os.environ | {"LD_LIBRARY_PATH": str(natives)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr[-2000:]

    return run


def test_every_class_and_method_that_it_uses_is_in_android_6(project):
    subprocess.run(["mvn", "-q", "-B", "animal-sniffer:check"], cwd=project, check=True)


def test_the_screens(junit, tmp_path):
    for name, tint in zip(("apple", "blight", "healthy"), made.TINTS.values(), strict=True):
        pixels = (grainy_leaves(4, 200, 240)[3] * np.array(tint)).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(tmp_path / f"{name}.png")
    Image.fromarray(drawn_leaf(3, 200, 240) // 12).save(tmp_path / "dark.png")
    (tmp_path / "text.png").write_text("no photo")
    junit("ScreensTest", tmp_path)


def answers(junit, folder, **questions):
    questions = {"photos": [], "rules": []} | questions
    (folder / "questions.json").write_text(json.dumps(questions, default=str))
    junit("Answers", folder)
    return json.loads((folder / "answers.json").read_text())


def cause(diagnosis):
    return diagnosis.reason and diagnosis.reason.partition(":")[0].upper().replace(" ", "_")


def test_the_rules_are_pythons(junit, tmp_path):
    chance, rule = np.random.default_rng(0), Rule(confidence=0.625, sharpness=0.25)
    card = made.card([*made.LABELS, "Tomato___mites", "plain", NOT_A_LEAF], rule=rule)
    rules, expected = [], []
    for count in chance.integers(1, 4, 3000):
        # Eighths make ties, and values that lie exactly on the thresholds, common.
        rows = chance.multinomial(8, chance.dirichlet([0.15] * 6, count)) / 8
        measures = np.where(chance.random((count, 3)) < 0.1, [15, 2, 0.125], [16, 3, 0.25])
        crop = chance.choice([None, "apple", "tomato"])
        readings = [Reading(np.float32(r), Looks(*m)) for r, m in zip(rows, measures, strict=True)]
        result = diagnose(readings, card, crop)
        rules.append([crop, rows.tolist(), measures.tolist()])
        top = [candidate.label for candidate in result.top]
        expected.append([cause(result), top, pytest.approx(result.confidence), bool(result.caveat)])
    assert len({entry[0] for entry in expected}) == len(REASONS) + 1
    found = answers(junit, tmp_path, card=json.loads(card.to_json()), rules=rules)
    assert found["rules"] == expected


def test_photos_give_pythons_tensor(junit, tmp_path):
    leaf, model = Image.fromarray(drawn_leaf(3, 900, 1400)), locate_tflite("leaf-binary")
    paths = [made.oriented(leaf, turn, tmp_path / f"{turn}.jpg") for turn in range(1, 9)]
    others = {
        "108 megapixels.jpg": (12000, 9000),
        "tall.jpg": (700, 4000),
        "small.png": (50, 31),
        "wide.webp": (1500, 600),
    }
    for name, size in others.items():
        leaf.resize(size, Image.Resampling.NEAREST).save(tmp_path / name)
    leaf.putalpha(Image.linear_gradient("L").resize(leaf.size))
    leaf.save(tmp_path / "alpha.png")
    paths += [tmp_path / name for name in (*others, "alpha.png")]
    card, found = Classifier(model).card, answers(junit, tmp_path, model=model, photos=paths)
    for path, photo in zip(paths, found["photos"], strict=True):
        pixels = np.uint8(photo["pixels"]).reshape(card.height, card.width, 3)
        error = np.abs(pixels.astype(int) - read_photo(path, card))
        # The two sides use different JPEG decoders, and round a photo's edge differently.
        assert error.mean() < 1, path
        assert error.max() <= 16, path
        assert photo["looks"] == pytest.approx(list(looks(pixels)))


@pytest.mark.parametrize("name", bundled())
def test_real_photos_get_pythons_diagnosis(junit, real_photos, tmp_path, name):
    paths, classifier = list(find_photos(real_photos / "originals")), Classifier(name)
    found = answers(junit, tmp_path, model=locate_tflite(name), photos=paths)["photos"]
    same = [a["label"] == classifier.predict(p).label for a, p in zip(found, paths, strict=True)]
    print(f"{name}: {sum(same)} of {len(same)}")
    assert np.mean(same) >= 0.99


def test_every_bundled_class_has_words_in_every_language():
    def names(folder):
        roots = (ElementTree.parse(folder / f"{n}.xml").getroot() for n in ("strings", "advice"))
        return {entry.get("name") for root in roots for entry in root}

    english, *others = map(names, sorted((code.APP / "res").glob("values*")))
    assert others == [english - {"app_name"}] * 4
    card = Classifier("leaf-binary").card
    for label, crop in zip(card.labels[:-1], card.crops, strict=False):
        condition = re.sub(r"[ ,()_-]+", "_", label.partition("___")[2].lower()).rstrip("_")
        assert {f"crop_{crop}", f"about_{condition}"} <= english
