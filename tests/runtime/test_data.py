import json
import random
import shutil
import zipfile

import pytest

import made
from leafbit import LeafbitError
from leafbit.data.archives import unpack
from leafbit.data.dataset import Dataset, Sample, find_dataset, label_indices
from leafbit.data.splits import with_split


def summary(dataset):
    return [sorted((s.label, s.digest) for s in split) for split in vars(dataset).values()]


def test_a_wrapped_zip_with_litter_reads_like_the_clean_folder(photos, tmp_path):
    folder = shutil.copytree(photos, tmp_path / "wrap" / "My leaves")
    (folder / "val").rename(folder / "Valid")
    (folder / "train").rename(folder / "TRAIN")
    shutil.copytree(folder, tmp_path / "wrap" / "__MACOSX")
    for litter in (".DS_Store", "Thumbs.db", "._0.png"):
        (folder / "TRAIN" / made.LABELS[0] / litter).write_text("litter")
    (folder / "TRAIN" / made.LABELS[0] / "loop").symlink_to(folder)
    clean = summary(find_dataset(photos))
    assert summary(find_dataset(tmp_path / "wrap")) == clean
    (folder / "TRAIN" / made.LABELS[0] / "loop").unlink()
    shutil.make_archive(tmp_path / "leaves", "zip", tmp_path / "wrap")
    assert summary(find_dataset(tmp_path / "leaves.zip")) == clean


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("utf-8", 'path,label\nx/a.png,"Pepper, é"\n'),
        ("utf-8", "path;label\nx/a.png;Pepper,\xa0é"),
        ("utf-8-sig", "Label;Path\r\nPepper, é;x\\a.png\r\n;\r\n"),
        ("utf-16", "path\tlabel\tnotes\r\nx/a.png\tPepper, é \t\r\n"),
        ("utf-8", 'sep=,\rpath, label\rx/a.png, "Pepper, e\u0301"'),
    ],
)
def test_a_csv_as_spreadsheets_save_it(tmp_path, encoding, text):
    (tmp_path / "x").mkdir()
    (tmp_path / "x" / "a.png").touch()
    (tmp_path / "list.csv").write_bytes(text.encode(encoding))
    assert find_dataset(tmp_path / "list.csv").train == [Sample(tmp_path / "x/a.png", "Pepper, é")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("path,label\nlist.csv,é".encode("cp1252"), "UTF-8"),
        (b"file,class\nlist.csv,a", "path,label"),
        (b"path,label\nlist.csv,Pepper, bell", "too many cells"),
        (b"path,label\nlist.csv,", "no label"),
        (b"path,label\ngone.png,a", "gone.png"),
        (b"", "path,label"),
    ],
)
def test_an_ambiguous_csv_names_the_cause(tmp_path, content, words):
    (tmp_path / "list.csv").write_bytes(content)
    with pytest.raises(LeafbitError, match=words):
        find_dataset(tmp_path / "list.csv")


def test_classes_match_by_name_and_not_by_order(tmp_path):
    samples = [Sample(tmp_path, "healthy"), Sample(tmp_path, "Late_blight")]
    assert label_indices(samples, ["Late_blight", "healthy"]) == [1, 0]
    with pytest.raises(LeafbitError, match="healthy"):
        label_indices(samples, ["Late_blight", "Healthy"])


@pytest.mark.parametrize("seed", range(8))
def test_a_split_parts_no_leaf_or_duplicate_and_loses_nothing(tmp_path, seed):
    chance, samples = random.Random(seed), []
    for number in range(300):
        label = chance.choice("aaabbc")
        (tmp_path / str(number)).write_text(f"{label}{chance.randrange(400)}")
        leaf = chance.choice([None, f"{label}{chance.randrange(60)}"])
        samples.append(Sample(tmp_path / str(number), label, leaf))
    split = with_split(Dataset(samples), "val", seed)
    assert sorted(split.train + split.val, key=samples.index) == samples
    sides = [
        {k for s in side for k in (s.digest, s.leaf) if k} for side in (split.train, split.val)
    ]
    assert not sides[0] & sides[1]
    for label in "abc":
        held, whole = (sum(s.label == label for s in side) for side in (split.val, samples))
        assert 0.1 <= held / whole < 0.3
    assert (
        with_split(Dataset(samples), "val", seed)
        == split
        != with_split(Dataset(samples), "val", 99)
    )


def test_only_the_source_without_a_split_is_split(photos, tmp_path):
    dataset = with_split(find_dataset(photos, made.class_folders(tmp_path, 10, skip=400)), "val")
    assert [sum(s.source == source for s in dataset.val) for source in (0, 1)] == [24, 3]


def test_check_reports_each_kind_of_fault(leafbit, photos, tmp_path):
    assert leafbit("data", "check", photos).status == 0
    data, (a, b, _) = shutil.copytree(photos, tmp_path / "data"), made.LABELS
    shutil.copy(data / "train" / a / "0.png", data / "train" / b / "copy.png")
    shutil.copy(data / "train" / a / "1.png", data / "test" / a / "copy.png")
    (data / "leaves.csv").write_text(f"path,leaf\ntrain/{b}/2.png,7\nval/{b}/2.png,7")
    (data / "train" / "rare").mkdir()
    (data / "train" / "rare" / "empty.jpg").touch()
    result = leafbit("data", "check", data)
    made.refused(result, "4")
    assert f"    32      8      9  {a}" in result.out
    for kind in ("unreadable", "conflicting labels", "duplicates", "imbalance"):
        assert f"\n{kind}: " in result.out
    assert "leak between train and val" in result.out
    assert "leak between train and test" in result.out


def test_an_archive_stays_in_its_folder_and_loses_no_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("../up.jpg", "/root.jpg", "a?.jpg", "a*.jpg", "..\\back.jpg"):
            archive.writestr(name, name)
    unpack(tmp_path / "a.zip", tmp_path / "out")
    found = sorted(str(path.relative_to(tmp_path / "out")) for path in tmp_path.rglob("*.jpg"))
    assert found == ["a_+.jpg", "a_.jpg", "back.jpg", "root.jpg", "up.jpg"]


def test_an_archive_that_expands_too_far_is_refused_unopened(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("zeros.bmp", bytes(2**26 + 1))
    with pytest.raises(LeafbitError, match="limit"):
        unpack(tmp_path / "a.zip", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_fetch_lays_out_both_sets(leafbit, server, tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        for name in ("x___RS_HL 1.JPG", "y___RS_HL 2 copy.JPG", "z___other.JPG"):
            archive.writestr(f"master/raw/color/Apple___healthy/{name}", name)
            archive.writestr(f"master/raw/grayscale/Apple___healthy/{name}", name)
        leaves = {
            "rs_hl 1": ["Pear:::3", "Apple___healthy:::5"],
            "rs_hl 2": ["Apple___healthy:::5"],
        }
        archive.writestr("master/leaf_grouping/leaf-map.json", json.dumps(leaves))
        archive.writestr("master/test/Tomato leaf/a.asp?id=1.jpg", "photo")
    for name in ("plantvillage", "plantdoc"):
        result = leafbit(
            "data", "fetch", name, "--url", f"{server}/set.zip", "--out", tmp_path / name
        )
        assert (result.status, result.out) == (0, f"{tmp_path / name}\n")
        assert "CC BY" in result.err
    first, second, third = find_dataset(tmp_path / "plantvillage").train
    assert first.leaf == second.leaf != third.leaf
    (photo,) = find_dataset(tmp_path / "plantdoc").test
    assert (photo.label, photo.path.name) == ("Tomato___healthy", "a.asp_id=1.jpg")


def test_a_failed_fetch_leaves_nothing(leafbit, server, tmp_path):
    result = leafbit(
        "data", "fetch", "plantdoc", "--url", f"{server}/no.zip", "--out", tmp_path / "a"
    )
    made.refused(result, "404")
    assert not list(tmp_path.iterdir())
