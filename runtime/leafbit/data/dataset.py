"""Finds labelled photos in class folders, a zip of them, or a CSV."""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from leafbit.data.archives import unpacked
from leafbit.data.folders import contents, find_photos, folders_with_photos
from leafbit.errors import LeafbitError, choose, listed
from leafbit.progress import note
from leafbit.text import read_table

type Box = tuple[float, ...]  # x, y, width and height, as shares of the photo

_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLITS |= {"val": "val", "valid": "val", "validation": "val"}


@dataclass(frozen=True)
class Sample:
    path: Path
    label: str
    leaf: str | None = None  # Photos of one leaf must not be parted by a split.
    boxes: tuple[Box, ...] = ()
    source: int = 0  # Which of the folders or files that were given it came from.

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.path.read_bytes()).hexdigest()


@dataclass(frozen=True)
class Dataset:
    """A source that has no splits is all `train`."""

    train: list[Sample] = field(default_factory=list)
    val: list[Sample] = field(default_factory=list)
    test: list[Sample] = field(default_factory=list)


def find_dataset(*sources: Path) -> Dataset:
    dataset = Dataset()
    for number, source in enumerate(distinct(sources)):
        table = source.suffix.lower() in (".csv", ".tsv", ".txt") and source.is_file()
        for split, sample in _from_table(source) if table else _from_folders(source):
            # macOS spells an accented folder name with other code points than all else does.
            label = unicodedata.normalize("NFC", sample.label)
            getattr(dataset, split).append(replace(sample, label=label, source=number))
    return dataset


def distinct(sources: Iterable[Path]) -> list[Path]:
    """Each source once, in the order that numbers them."""
    return list({source.resolve(): source for source in sources}.values())


def find_unlabelled(source: Path) -> Dataset:
    """As `find_dataset`, but a folder of loose photos will do. Their label is empty."""
    if source.is_dir() and not folders_with_photos(source):
        return Dataset([Sample(path, "") for path in find_photos(source)])
    return find_dataset(source)


def label_indices(samples: Iterable[Sample], labels: Sequence[str]) -> list[int]:
    """Each sample's position in `labels`. Classes match by name, never by folder order."""
    index = {unicodedata.normalize("NFC", label): i for i, label in enumerate(labels)}
    found = [sample.label for sample in samples]
    if unknown := sorted(set(found) - set(index)):
        raise LeafbitError(
            f"The model has no class {listed(unknown)}. Rename or remove those folders."
        )
    return [index[label] for label in found]


def _from_table(table: Path) -> Iterator[tuple[str, Sample]]:
    rows = read_table(table, "path", "label")
    if not rows:
        raise LeafbitError(f"{table} lists no photos. Give a row of path and label for each.")
    if unlabelled := [row["path"] for row in rows if not row["label"]]:
        raise LeafbitError(f"{table} gives no label for {listed(unlabelled, 3)}. Fill them in.")
    if absent := [row["path"] or "''" for row in rows if not _photo(table, row).is_file()]:
        raise LeafbitError(f"{table} names photos that are not beside it: {listed(absent, 3)}.")
    for row in rows:
        split = choose("split", row.get("split", "").lower() or "train", _SPLITS)
        label = " ".join(row["label"].split())  # Pasted text brings no-break spaces.
        yield split, Sample(_photo(table, row), label, _leaf(table, row))


def _from_folders(source: Path) -> Iterator[tuple[str, Sample]]:
    zipped = source.suffix.lower() == ".zip" and source.is_file()
    if not zipped and not source.is_dir():
        problem = "is no folder, zip or CSV" if source.exists() else "does not exist"
        raise LeafbitError(f"{source} {problem}. Give a folder with a subfolder for each class.")
    root = _unwrap(unpacked(source) if zipped else source)
    leaves, boxes = _read_leaves(root / "leaves.csv"), _read_boxes(root / "boxes.csv")
    for split, folder in _split_folders(root):
        loose, classes = contents(folder)[0], folders_with_photos(folder)
        if not classes:
            raise LeafbitError(
                f"{source if folder == root else folder} has no class folders with photos. "
                "Put each class in a folder of its own."
            )
        if loose:
            note(f"Left out, as they are in no class folder: {listed(loose, 3)}")
        for child in classes:
            for path in find_photos(child):
                yield split, Sample(path, child.name, leaves.get(path), boxes.get(path, ()))


def _unwrap(folder: Path) -> Path:
    """Steps into a lone wrapping folder, such as unzipping makes."""
    match folders_with_photos(folder):
        case [only] if only.name.lower() not in _SPLITS and not contents(only)[0]:
            return _unwrap(only)
    return folder


def _split_folders(root: Path) -> list[tuple[str, Path]]:
    folders = folders_with_photos(root)
    others = [folder.name for folder in folders if folder.name.lower() not in _SPLITS]
    if len(others) == len(folders):
        return [("train", root)]
    if others:
        raise LeafbitError(
            f"{root} holds both splits and other folders of photos ({listed(others)}). "
            "Move those into train, val or test."
        )
    return [(_SPLITS[folder.name.lower()], folder) for folder in folders]


def _read_leaves(table: Path) -> dict[Path, str | None]:
    return {_photo(table, row): _leaf(table, row) for row in _rows_beside(table, "leaf")}


def _read_boxes(table: Path) -> dict[Path, tuple[Box, ...]]:
    columns = "x", "y", "width", "height"
    boxes: defaultdict[Path, tuple[Box, ...]] = defaultdict(tuple)
    for row in _rows_beside(table, *columns):
        try:
            box = tuple(float(row[column].replace(",", ".")) for column in columns)
        except ValueError:
            box = ()
        if not box or not all(-1 <= share <= 2 for share in box):
            raise LeafbitError(f"{table} must give the box of {row['path']} as shares, 0 to 1.")
        boxes[_photo(table, row)] += (box,)
    return boxes


def _rows_beside(table: Path, *columns: str) -> list[dict[str, str]]:
    """The rows of a table that says more about the photos round it, if there is one."""
    rows = read_table(table, "path", *columns) if table.exists() else []
    if rows and not any(_photo(table, row).is_file() for row in rows):
        raise LeafbitError(f"{table} names no photo that exists. Give paths from its own folder.")
    return rows


def _photo(table: Path, row: dict[str, str]) -> Path:
    return table.parent / row["path"].replace("\\", "/")


def _leaf(table: Path, row: dict[str, str]) -> str | None:
    return f"{table}:{row['leaf']}" if row.get("leaf") else None
