"""Finds the photos in folders."""

import os
from collections.abc import Iterator
from pathlib import Path

_SUFFIXES = {".avif", ".bmp", ".gif", ".heic", ".heif", ".jfif", ".jpe", ".jpeg", ".jpg", ".png"}
_SUFFIXES |= {".ppm", ".tif", ".tiff", ".webp"}


def find_photos(folder: Path) -> Iterator[Path]:
    """Every photo below `folder`, in a fixed order."""
    photos, folders = contents(folder)
    yield from photos
    for child in folders:
        yield from find_photos(child)


def folders_with_photos(folder: Path) -> list[Path]:
    return [child for child in contents(folder)[1] if any(find_photos(child))]


def contents(folder: Path) -> tuple[list[Path], list[Path]]:
    """The photos and the folders in `folder`, less what operating systems leave behind."""
    photos, folders = [], []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name == "__MACOSX":
            continue
        if entry.is_dir():
            # A link to a folder above would repeat every photo until the system stops it.
            if not (entry.is_symlink() and folder.resolve().is_relative_to(Path(entry).resolve())):
                folders.append(folder / entry.name)
        elif os.path.splitext(entry.name)[1].lower() in _SUFFIXES:
            photos.append(folder / entry.name)
    return photos, folders
