"""Finds labelled photos in class folders."""

import csv
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from leafbit.errors import LeafbitError, listed
from leafbit.progress import note

_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpe", ".jpeg", ".jpg", ".png"}
_SUFFIXES |= {".ppm", ".tif", ".tiff", ".webp"}
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLITS |= {"val": "val", "valid": "val", "validation": "val"}


@dataclass(frozen=True)
class Sample:
    path: Path
    label: str
    leaf: str | None = None  # Photos of one leaf must not be parted by a split.


@dataclass(frozen=True)
class Dataset:
    """A folder that has no splits is all `train`."""

    train: list[Sample] = field(default_factory=list)
    val: list[Sample] = field(default_factory=list)
    test: list[Sample] = field(default_factory=list)


def find_dataset(*sources: Path) -> Dataset:
    dataset = Dataset()
    for source in {source.resolve(): source for source in sources}.values():
        root = _unwrap(source)
        leaves = _read_leaves(root / "leaves.csv")
        for split, folder in _split_folders(root):
            getattr(dataset, split).extend(_samples(folder, leaves))
    return dataset


def find_photos(folder: Path) -> Iterator[Path]:
    """Every photo below `folder`, in a fixed order."""
    photos, folders = _contents(folder)
    yield from photos
    for child in folders:
        yield from find_photos(child)


def has_class_folders(folder: Path) -> bool:
    return bool(_folders_with_photos(folder))


def label_indices(samples: Iterable[Sample], labels: Sequence[str]) -> list[int]:
    """Each sample's position in `labels`. Classes match by name, never by folder order."""
    index = {label: position for position, label in enumerate(labels)}
    found = [sample.label for sample in samples]
    if unknown := sorted(set(found) - set(labels)):
        raise LeafbitError(
            f"The model has no class {listed(unknown)}. Rename or remove those folders."
        )
    return [index[label] for label in found]


def _contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """The photos and the folders in `folder`, less what operating systems leave behind."""
    photos, folders = [], []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name == "__MACOSX":
            continue
        if entry.is_dir():
            folders.append(folder / entry.name)
        elif os.path.splitext(entry.name)[1].lower() in _SUFFIXES:
            photos.append(folder / entry.name)
    return photos, folders


def _folders_with_photos(folder: Path) -> list[Path]:
    return [child for child in _contents(folder)[1] if any(find_photos(child))]


def _unwrap(folder: Path) -> Path:
    """Steps into a lone wrapping folder, such as unzipping makes."""
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise LeafbitError(f"{folder} {problem}. Give a folder with a subfolder for each class.")
    match _folders_with_photos(folder):
        case [only] if only.name.lower() not in _SPLITS and not _contents(only)[0]:
            return _unwrap(only)
    return folder


def _split_folders(root: Path) -> list[tuple[str, Path]]:
    folders = _folders_with_photos(root)
    others = [folder.name for folder in folders if folder.name.lower() not in _SPLITS]
    if len(others) == len(folders):
        return [("train", root)]
    if others:
        raise LeafbitError(
            f"{root} holds both splits and other folders of photos ({listed(others)}). "
            "Move those into train, val or test."
        )
    return [(_SPLITS[folder.name.lower()], folder) for folder in folders]


def _samples(folder: Path, leaves: dict[Path, str]) -> list[Sample]:
    loose, classes = _contents(folder)
    samples = [
        Sample(path, child.name, leaves.get(path))
        for child in classes
        for path in find_photos(child)
    ]
    if not samples:
        raise LeafbitError(
            f"{folder} has no class folders with photos. Put each class in a folder of its own."
        )
    if loose:
        note(f"Left out, as they are in no class folder: {listed(loose, 3)}")
    return samples


def _read_leaves(path: Path) -> dict[Path, str]:
    if not path.exists():
        return {}
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = [row for row in csv.DictReader(file, restval="") if row["path"] and row["leaf"]]
    except (KeyError, UnicodeError, csv.Error) as error:
        raise LeafbitError(
            f"{path} must be comma-separated UTF-8 that starts with the line path,leaf."
        ) from error
    leaves = {
        path.parent / row["path"].strip().replace("\\", "/"): f"{path}:{row['leaf'].strip()}"
        for row in rows
    }
    if leaves and not any(photo.exists() for photo in leaves):
        raise LeafbitError(f"{path} names no photo that exists. Give paths from its own folder.")
    return leaves
